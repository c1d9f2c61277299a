// The back end of the static site: the engine in WebAssembly. It takes the place of the server's file.

import { readReply } from "./control/backend.js";
import { DownloadError, answerBoard, provide, provideBook, startEngine, substitute } from "./engine/index.js";
import { browserStore } from "./storage/browser-store.js";
import { refusal } from "./text/refusal.js";

/** Russian's, which serve Vigman's boards too. */
const BUILT_IN_TABLES = { file: "russian.tables", pieces: 4 };
const LARGER_TABLES = { file: "russian-5.tables", pieces: 5, megabytes: 17 };
const RETRY_MILLIS = 10_000;

let hasLargerTables = false;

/** @param {unknown} error @returns {never} */
function coded(error) {
  throw error instanceof DownloadError ? refusal("cannotDownload", error.file) : error;
}

/** The site's service worker, once it is active. Until then the page may be under one of the host's. @returns {Promise<ServiceWorker>} */
const ownWorker = () =>
  new Promise((resolve) => {
    const { serviceWorker } = navigator;
    const isOwn = (/** @type {ServiceWorker} */ worker) =>
      worker.scriptURL === new URL("offline.js", import.meta.url).href;
    const check = (worker = serviceWorker.controller) => worker && isOwn(worker) && resolve(worker);
    serviceWorker.addEventListener("controllerchange", () => check());
    void serviceWorker.ready.then(({ active }) => check(active));
  });

/** Sets the site up to work offline, and keeps the files that wait until they are used. */
async function keepOffline() {
  const { serviceWorker } = navigator;
  // A worker whose files could not all be fetched is dropped.
  const register = () => void serviceWorker.register("offline.js").catch(() => {});
  const retries = setInterval(register, RETRY_MILLIS);
  register();
  const active = await ownWorker();
  clearInterval(retries);
  // An installed board keeps every game. Any other keeps those that were played, before the worker too.
  const keepAll = () => active.postMessage("all");
  addEventListener("appinstalled", keepAll);
  if (matchMedia("(display-mode: standalone)").matches) keepAll();
  const observer = new PerformanceObserver((list) => active.postMessage(list.getEntries().map((entry) => entry.name)));
  observer.observe({ type: "resource", buffered: true });
}

/** @type {import("./control/backend.js").Backend} */
export const backend = {
  lost: "workerLost",
  store: browserStore,
  provide: (variant) => provide(variant).catch(coded),
  provideBook,
  // Without HTTPS there are no service workers, and the site works online only.
  offline: navigator.serviceWorker && keepOffline(),

  async connect(onLine, onClose) {
    const engine = await startEngine({ onLine, onClose });
    return (line) => engine.send(line);
  },

  async request(name, body, watch = {}) {
    let last = "";
    const onLine = (/** @type {string} */ line) =>
      line.startsWith('{"progress"') ? readReply(line, watch) : (last = line);
    await answerBoard(name, body, onLine, watch).catch(coded);
    return readReply(last, watch);
  },

  async tables(variant) {
    if (variant !== "russian" && variant !== "vigman") return { pieces: 0, building: false };
    const offer = hasLargerTables ? undefined : LARGER_TABLES;
    return { pieces: (offer ? BUILT_IN_TABLES : LARGER_TABLES).pieces, building: false, offer };
  },

  async fetchTables() {
    await substitute(BUILT_IN_TABLES.file, LARGER_TABLES.file).catch(coded);
    hasLargerTables = true;
  },
};
