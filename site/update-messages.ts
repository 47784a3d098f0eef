// Pages of every earlier release talk to the newest service worker: add to these messages, never change them.

export type PageMessage = { kind: "running"; version: string } | { kind: "accept" };

export type ServiceMessage = "update-ready" | "accepted";
