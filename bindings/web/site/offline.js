// The service worker: it keeps one version of the site, so that the board works without a network.
// The build puts VERSION and FILES above this.

/* global VERSION, FILES */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = `${scope} ${VERSION}`;
const URLS = FILES.map((name) => new URL(name, scope).href);

/** The other games' networks wait until they are played. @param {string} url */
const isEssential = (url) => !url.endsWith(".net") || url.endsWith("/russian.net");

/** Takes the files from the server, or from the browser's cache if the server says they are current. @param {string[]} urls */
async function keep(urls) {
  const cache = await caches.open(CACHE);
  const missing = await Promise.all(urls.map(async (url) => ((await cache.match(url)) ? [] : [url])));
  await cache.addAll(missing.flat().map((url) => new Request(url, { cache: "no-cache" })));
}

async function install() {
  const held = await Promise.all(URLS.map((url) => caches.match(url)));
  await keep(URLS.filter((url, at) => isEssential(url) || held[at]));
}

/** A new version takes over only once the old one's tabs are closed, so no page mixes the two. */
async function activate() {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== CACHE);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const kept = await caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  return kept ?? fetch(request).catch(() => new Response(null, { status: 504 }));
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.url.startsWith(scope))
    event.respondWith(respond(new Request(request.url.replace(/index\.html(?=\?|$)/, ""))));
});
worker.addEventListener("message", (event) => {
  event.waitUntil(keep(URLS.filter((url) => !isEssential(url) && (event.data === "all" || event.data.includes(url)))));
});
