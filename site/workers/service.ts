// The service worker. Each version of the site is one cache, and pages are served from the oldest: the version that
// the user accepted. A newer one is stored beside it and used only after consent. (Leaving the new service worker
// waiting would not do that, as the browser activates it when the last tab closes.)
import type { PageMessage, ServiceMessage } from "../update-messages.ts";

declare const self: ServiceWorkerGlobalScope;
declare const RELEASE: { version: string; files: string[] };

const { scope } = self.registration;
// One origin may host several copies under different paths.
const cachePrefix = `plandiff ${scope} `;
const ownCache = cachePrefix + RELEASE.version;

self.addEventListener("install", (event) => {
  event.waitUntil(storeOwnVersion().then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  event.waitUntil(acceptedCache().then(keepOwnAnd).then(claimPages));
});

self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(serve(event.request));
});

self.addEventListener("message", (event) => {
  event.waitUntil(answer(event.data as PageMessage).then((reply) => reply && event.source?.postMessage(reply)));
});

async function storeOwnVersion(): Promise<void> {
  if (await isComplete(ownCache)) return;
  // The page comes first: while a deployment is under way, the server may still hold another version's.
  const page = await fetch(scope, { cache: "no-cache" });
  const html = await page.text();
  if (!page.ok || !html.includes(RELEASE.version)) throw new Error("the server holds a different version");
  // Deleting puts the cache last in order, should an earlier attempt have left it incomplete.
  await caches.delete(ownCache);
  const cache = await caches.open(ownCache);
  await cache.addAll(RELEASE.files.map((file) => new Request(file, { cache: "no-cache" })));
  await cache.put(scope, new Response(html, { headers: page.headers }));
}

async function isComplete(cacheName: string): Promise<boolean> {
  return (await caches.match(scope, { cacheName })) !== undefined;
}

async function storedVersions(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(cachePrefix));
}

async function acceptedCache(): Promise<string> {
  for (const name of await storedVersions()) if (await isComplete(name)) return name;
  return ownCache;
}

async function keepOwnAnd(kept: string): Promise<void> {
  for (const name of await storedVersions()) if (name !== ownCache && name !== kept) await caches.delete(name);
}

function claimPages(): Promise<void> {
  return self.clients.claim();
}

async function serve(request: Request): Promise<Response> {
  const url = new URL(request.url);
  const address = url.origin + url.pathname;
  const key = address === `${scope}index.html` ? scope : address;
  const stored = await caches.match(key, { cacheName: await acceptedCache(), ignoreVary: true });
  // Some hosts redirect plandiff.html to plandiff, and a browser refuses to navigate to a stored redirect.
  if (stored?.redirected) return new Response(stored.body, { headers: stored.headers });
  return stored ?? fetch(request);
}

async function answer(message: PageMessage): Promise<ServiceMessage | undefined> {
  if (message.kind === "running" && message.version !== RELEASE.version) return "update-ready";
  // A page that already runs this version got it by a forced reload, which is the way out of a broken release.
  await dropOlderVersions();
  return message.kind === "accept" ? "accepted" : undefined;
}

async function dropOlderVersions(): Promise<void> {
  const versions = await storedVersions();
  for (const name of versions.slice(0, Math.max(0, versions.indexOf(ownCache)))) await caches.delete(name);
}
