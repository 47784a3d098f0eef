// The page's half of offline use. workers/service.ts explains how versions are kept.
import type { PageMessage, ServiceMessage } from "./update-messages.ts";

/** Installs the service worker, and calls `onReady` once it holds a version other than this page's. */
export function watchForUpdate(onReady: () => void): void {
  // Browsers offer service workers only over HTTPS and on localhost. Elsewhere the site works, but only online.
  if (!BUILD.serviceWorker || !("serviceWorker" in navigator)) return;
  const container = navigator.serviceWorker;
  const sayRunning = () => {
    tell(container.controller, { kind: "running", version: BUILD.version });
  };
  container.addEventListener("controllerchange", sayRunning);
  container.onmessage = ({ data }: MessageEvent<ServiceMessage>) => {
    if (data === "update-ready") onReady();
    else location.reload();
  };
  container
    .register("service-worker.js", { updateViaCache: "none" })
    .then(async (registration) => {
      tell(registration.active, { kind: "running", version: BUILD.version });
      await registration.update();
    })
    // Being offline, or having storage turned off, only means that there is no update to offer.
    .catch(() => undefined);
}

/** Switches to the version that is ready, and reloads this page. */
export function acceptUpdate(): void {
  void navigator.serviceWorker.ready.then((registration) => {
    tell(registration.active, { kind: "accept" });
  });
}

function tell(worker: ServiceWorker | null, message: PageMessage): void {
  worker?.postMessage(message);
}
