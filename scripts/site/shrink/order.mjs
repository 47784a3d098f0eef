// gzip can refer back only 32 KB, so a function is cheap to download only if it closely follows others like it.

const WINDOW_BYTES = 28_000;
const FRAGMENT_BYTES = 5;

/** @typedef {{ weight: number, holders: Body[], inWindow: number }} Fragment A run of bytes. */
/** @typedef {{ index: number, size: number, fragments: Fragment[], familiarity: number }} Body */

/**
 * An order for the functions, in which each is the one that has most in common with those just before it.
 * @param {Buffer[]} codes
 * @returns {number[]} Indexes into `codes`.
 */
export function similarityOrder(codes) {
  const waiting = new Set(indexed(codes));
  /** @type {Body[]} */
  const window = [];
  const order = [];
  let windowBytes = 0;
  for (let next = mostFamiliar(waiting); next; next = mostFamiliar(waiting)) {
    waiting.delete(next);
    order.push(next.index);
    window.push(next);
    windowBytes += next.size;
    count(next, 1);
    while (windowBytes > WINDOW_BYTES) {
      const oldest = /** @type {Body} */ (window.shift());
      windowBytes -= oldest.size;
      count(oldest, -1);
    }
  }
  return order;
}

/**
 * @param {Buffer[]} codes
 * @returns {Body[]}
 */
function indexed(codes) {
  /** @type {Map<number, Fragment>} */
  const fragments = new Map();
  const bodies = codes.map((code, index) => {
    /** @type {Body} */
    const body = { index, size: code.length, fragments: [], familiarity: 0 };
    for (let start = 0; start + FRAGMENT_BYTES <= code.length; start++) {
      const bytes = code.readUIntLE(start, FRAGMENT_BYTES);
      const fragment = fragments.get(bytes) ?? { weight: 0, holders: [], inWindow: 0 };
      if (fragment.holders.at(-1) === body) continue;
      fragments.set(bytes, fragment);
      fragment.holders.push(body);
      body.fragments.push(fragment);
    }
    return body;
  });
  // A common fragment will be in the window wherever its holders go.
  for (const fragment of fragments.values()) fragment.weight = 1 / Math.sqrt(fragment.holders.length);
  return bodies;
}

/** @param {Set<Body>} bodies */
function mostFamiliar(bodies) {
  const share = (/** @type {Body} */ body) => body.familiarity / (body.fragments.length || 1);
  /** @type {Body | undefined} */
  let best;
  for (const body of bodies) if (!best || share(body) > share(best)) best = body;
  return best;
}

/**
 * Notes that a body has entered or left the window.
 * @param {Body} body
 * @param {1 | -1} change
 */
function count(body, change) {
  for (const fragment of body.fragments) {
    const wasThere = fragment.inWindow > 0;
    fragment.inWindow += change;
    if (wasThere === fragment.inWindow > 0) continue;
    for (const holder of fragment.holders) holder.familiarity += change * fragment.weight;
  }
}
