// Keeps what is pasted or dropped while the app loads. Left alone, the browser would leave the page for a dropped file.

/** What a paste or a drop hands over. src/web/host.rs mirrors it. */
export interface Handover {
  files: File[];
  folders: FileSystemEntry[];
  text: string;
  dropped: boolean;
}

const kept: Handover[] = [];
const loading = new AbortController();

export function readHandover(event: ClipboardEvent | DragEvent): Handover {
  const dropped = "dataTransfer" in event;
  const transfer = dropped ? event.dataTransfer : event.clipboardData;
  const handover: Handover = { files: [], folders: [], text: transfer?.getData("text/plain") ?? "", dropped };
  for (const item of transfer?.items ?? []) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) handover.folders.push(entry);
    else if (file) handover.files.push(file);
  }
  return handover;
}

export function keepHandovers(): void {
  const options = { signal: loading.signal };
  addEventListener("paste", keep, options);
  addEventListener("drop", keep, options);
  addEventListener("dragover", allowDrop, options);
}

/** Removes the page that is shown while the app loads, and returns what was handed to it. */
export function takeOver(): Handover[] {
  loading.abort();
  document.querySelector("#loading")?.remove();
  return kept.splice(0);
}

function allowDrop(event: DragEvent): void {
  event.preventDefault();
}

function keep(event: ClipboardEvent | DragEvent): void {
  event.preventDefault();
  kept.push(readHandover(event));
  document.querySelector("#loading [role=status]")?.replaceChildren("Got it. It is analysed once plandiff has loaded…");
}
