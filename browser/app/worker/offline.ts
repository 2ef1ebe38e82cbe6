// The service worker. It serves the app from the browser's cache, so a later visit loads nothing.
import { cacheName } from "./cache";

declare const FILES: string[];
declare const VERSION: string;

interface Lasting {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(answer: Promise<Response>): void;
}

const scope = self as unknown as {
  addEventListener(type: string, listener: (event: Lasting) => void): void;
  skipWaiting(): Promise<void>;
};
const addressOf = (name: string) => new URL(name, location.href).href;
const addresses = FILES.map(addressOf);
const pages = cacheName(VERSION);

/** The runtime's files have a cache of their own, which the page fills while it shows progress. */
async function install(): Promise<void> {
  const small = addresses.filter((address) => !address.endsWith(".bin"));
  const requests = small.map((address) => new Request(address, { cache: "no-cache" }));
  await (await caches.open(pages)).addAll(requests);
  await scope.skipWaiting();
}

async function dropOlderVersions(): Promise<void> {
  const ours = (await caches.keys()).filter((name) => name.startsWith(cacheName("")));
  for (const name of ours)
    if (![pages, cacheName("runtime")].includes(name)) await caches.delete(name);
  const runtime = await caches.open(cacheName("runtime"));
  for (const kept of await runtime.keys()) {
    if (!addresses.includes(kept.url)) await runtime.delete(kept);
  }
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(dropOlderVersions()));
scope.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (event.request.method !== "GET" || !addresses.includes(address)) return;
  const kept = caches.match(address, { cacheName: pages, ignoreVary: true });
  event.respondWith(kept.then((found) => found ?? fetch(event.request)));
});
