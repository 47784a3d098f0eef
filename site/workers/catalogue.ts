// Not shipped: the build runs this to get the catalogue out of the worker. See scripts/site/catalogue.mjs.
import { catalogueJson, initSync } from "plandiff:worker";

const context = globalThis as unknown as { module: BufferSource; json: string };

initSync({ module: new WebAssembly.Module(context.module) });
context.json = catalogueJson();
