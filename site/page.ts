// The page's entry point: starts the Leptos app.
import startApp from "plandiff:app";
import { compileWorker } from "./analysis-worker.ts";
import { compileAsset } from "./assets.ts";
import { keepHandovers } from "./loading.ts";

keepHandovers();
// Both programs download at once.
void compileWorker();
startApp({ module_or_path: compileAsset(BUILD.appWasm) }).catch((error: unknown) => {
  // A panic has put its own notice there.
  if (document.querySelector(".crash")) return;
  const message = document.createElement("p");
  message.setAttribute("role", "alert");
  message.textContent =
    "plandiff could not start. Reload the page. It needs Chrome or Edge 111, Firefox 121 or Safari 16.4, with " +
    "WebAssembly turned on. " +
    `The browser said: ${String(error)}`;
  document.body.replaceChildren(message);
});
