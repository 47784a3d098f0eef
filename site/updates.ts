// The page's half of offline use. workers/service.ts explains how versions are kept.
import type { PageMessage, ServiceMessage } from "./update-messages.ts";

/** Installs the service worker, and calls `onReady` once it holds a version other than this page's. */
export function watchForUpdate(onReady: () => void): void {
  // Browsers offer service workers only over HTTPS and on localhost. Elsewhere the site works, but only online.
  if (!BUILD.serviceWorker || !("serviceWorker" in navigator)) return;
  const container = navigator.serviceWorker;
  container.onmessage = ({ data }: MessageEvent<ServiceMessage>) => {
    if (data === "update-ready") onReady();
    else location.reload();
  };
  container
    .register("service-worker.js", { updateViaCache: "none" })
    .then(async (registration) => {
      const sayRunning = () => {
        if (registration.installing)
          registration.installing.addEventListener("statechange", sayRunning, { once: true });
        else tellNewest(registration, { kind: "running", version: BUILD.version });
      };
      registration.addEventListener("updatefound", sayRunning);
      await registration.update().finally(sayRunning);
    })
    // Being offline, or having storage turned off, only means that there is no update to offer.
    .catch(() => undefined);
}

/** Switches to the version that is ready, and reloads this page. */
export function acceptUpdate(): void {
  void navigator.serviceWorker.ready.then((registration) => {
    tellNewest(registration, { kind: "accept" });
  });
}

/** A new service worker may wait for minutes until the old one is idle. Either serves whichever version is accepted. */
function tellNewest(registration: ServiceWorkerRegistration, message: PageMessage): void {
  (registration.waiting ?? registration.active)?.postMessage(message);
}
