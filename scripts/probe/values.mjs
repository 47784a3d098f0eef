// The objects of a resource: its configuration, its state, and what a provider plans.
import { isDeepStrictEqual } from "node:util";

import { ExtData, decode, encode } from "@msgpack/msgpack";

/** @import { Field } from "./schema.mjs" */
/** @typedef {import("./recursive.js").Value} Value */
/** @typedef {{ [name: string]: Value }} Attributes */
/** @typedef {Map<string, Value>} Settings Arguments by dotted path. A block has one element, and stands as `{}`. */

export const UNKNOWN = new ExtData(0, new Uint8Array(1));

/** @type {(value: Value) => Uint8Array} */
export const pack = (value) => encode(value);

/** @type {(bytes: Uint8Array) => Value} */
export const unpack = (bytes) => /** @type {Value} */ (decode(bytes));

/** @type {(value: Value | undefined) => value is ExtData} */
export const isUnknown = (value) => value instanceof ExtData;

/** @type {(value: Value | undefined) => value is Attributes} */
export const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isUnknown(value);

/** @type {(value: Value) => boolean} */
export const isEmpty = (value) =>
  value === null || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0);

/**
 * A value of the field that holds only `element`.
 * @param {Field} field
 * @param {Value} element
 * @returns {Value}
 */
export function holding({ nesting }, element) {
  return nesting === "single" ? element : nesting === "map" ? { key: element } : [element];
}

/**
 * The objects in the value of a field.
 * @param {Field} field
 * @param {Value | undefined} value
 */
export function objectsIn({ nesting }, value) {
  const isCollection = nesting !== "single" && (Array.isArray(value) || isObject(value));
  return (isCollection ? Object.values(value) : [value]).filter(isObject);
}

/**
 * The configuration as the engine sends it, with every field there.
 * @param {Field[]} fields
 * @param {Settings} settings
 * @returns {Attributes}
 */
export function configuration(fields, settings) {
  return mapFields(fields, (field) => {
    const value = settings.get(field.path);
    if (value === undefined) return field.isBlock && field.nesting !== "single" ? [] : null;
    return field.holds === "object" ? holding(field, configuration(field.fields, settings)) : value;
  });
}

/**
 * The configuration, with the state's values where it leaves one to the provider. The engine proposes this as the plan.
 * @param {Field[]} fields
 * @param {Value | undefined} prior
 * @param {Attributes} config
 * @returns {Attributes}
 */
export function proposal(fields, prior, config) {
  return mapFields(fields, (field) => {
    const [old = null, value = null] = [isObject(prior) ? prior[field.name] : null, config[field.name]];
    if (value === null) return field.computed ? old : null;
    const [object] = field.holds === "object" ? objectsIn(field, value) : [];
    if (!object) return value;
    const [oldObject] = objectsIn(field, old);
    const merged = proposal(field.fields, oldObject, object);
    // An element of a set that was edited is a new element.
    return holding(field, field.nesting === "set" && !isDeepStrictEqual(merged, oldObject) ? object : merged);
  });
}

/**
 * A planned object as it might be after apply.
 * @param {Field[]} fields
 * @param {Attributes} planned
 * @param {(field: Field) => Value} invent Gives a single value for an unknown one.
 * @returns {Attributes}
 */
export function applied(fields, planned, invent) {
  return mapFields(fields, (field) => {
    const value = planned[field.name] ?? null;
    if (isUnknown(value)) return field.nesting === "single" ? invent(field) : field.nesting === "map" ? {} : [];
    if (field.holds !== "object" || value === null) return value;
    const objects = objectsIn(field, value).map((object) => applied(field.fields, object, invent));
    return Array.isArray(value) ? objects : holding(field, objects[0] ?? null);
  });
}

/**
 * Whether `late` is what `early` promised, in any order. This only picks what the real engine is asked to judge.
 * @param {Value | undefined} early
 * @param {Value | undefined} late
 * @returns {boolean}
 */
export function keepsPromise(early, late) {
  if (isUnknown(early)) return true;
  if (Array.isArray(early) && Array.isArray(late)) {
    return early.length === late.length && early.every((item) => late.some((other) => keepsPromise(item, other)));
  }
  if (isObject(early) && isObject(late)) {
    return Object.keys({ ...early, ...late }).every((name) => keepsPromise(early[name], late[name]));
  }
  return early === late;
}

/**
 * @param {Field[]} fields
 * @param {(field: Field) => Value} valueOf
 * @returns {Attributes}
 */
function mapFields(fields, valueOf) {
  return Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
}
