// JSDoc cannot write a type that holds itself.
import type { ExtData } from "@msgpack/msgpack";

/** An extension of msgpack is an unknown value. */
export type Value = null | boolean | number | string | ExtData | Value[] | { [name: string]: Value };

/** A type as `providers schema -json` writes it. */
export type JsonType = string | [string, JsonType | JsonType[] | { [name: string]: JsonType }];
