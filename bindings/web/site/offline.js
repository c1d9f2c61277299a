// The service worker: it keeps one version of the site, so that the board works without a network.
// The build puts VERSION and FILES above this.

/* global VERSION, FILES */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = `${scope} ${VERSION}`;
/** The digest of each file by its address. Text has none, since some hosts rewrite it. */
const DIGESTS = new Map(Object.entries(FILES).map(([name, digest]) => [new URL(name, scope).href, digest]));
const URLS = [...DIGESTS.keys()];

/** The larger tables wait until they are asked for. @param {string} url */
const isExtra = (url) => url.endsWith("-5.tables");

/** The books, and the other games' networks, wait until they are used. @param {string} url */
const isEssential = (url) =>
  !isExtra(url) && (!url.startsWith(`${scope}engine/nets/`) || /\/russian\.(net|tables)$/.test(url));

/** Takes each file from the server, or from the browser's cache if the server says it is current. A damaged one is not kept. @param {string[]} urls */
async function keep(urls) {
  const cache = await caches.open(CACHE);
  const add = async (/** @type {string} */ url) => {
    const request = (/** @type {RequestCache} */ mode) =>
      new Request(url, { cache: mode, integrity: DIGESTS.get(url) });
    if (!(await cache.match(url))) await cache.add(request("no-cache")).catch(() => cache.add(request("reload")));
  };
  await Promise.all(urls.map(add));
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

/** @param {string} url @param {Request} request */
async function respond(url, request) {
  const kept = await caches.match(url, { cacheName: CACHE, ignoreVary: true });
  return kept ?? fetch(request).catch(() => new Response(null, { status: 504 }));
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/(index\.html)?([?#].*)?$/, "");
  // The host's other pages may lie within the scope, and are left to the browser.
  if (request.method === "GET" && DIGESTS.has(url)) event.respondWith(respond(url, request));
});
worker.addEventListener("message", (event) => {
  const isWanted = (/** @type {string} */ url) => (event.data === "all" ? !isExtra(url) : event.data.includes(url));
  event.waitUntil(keep(URLS.filter(isWanted)));
});
