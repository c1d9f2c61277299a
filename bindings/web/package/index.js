// The entry for plain hosting, where the package's files lie beside this one.

import { Instance, substitutes } from "./instance.js";
import { Session } from "./session.js";

/** Memory that WebAssembly has taken is never given back, so a worker ends after a large request. */
const SMALL_REQUEST = 1 << 20;
/** A download fails if nothing has come for this long. */
const STALL_MILLIS = 20_000;

/** @type {import("./platform.js").Platform} */
const platform = {
  startWorker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  async read(name, afresh) {
    const stall = new AbortController();
    const watch = () => setTimeout(() => stall.abort(), STALL_MILLIS);
    let timer = watch();
    try {
      const response = await fetch(new URL(name, import.meta.url), {
        signal: stall.signal,
        cache: afresh ? "reload" : "default",
      });
      if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
      const reader = response.body.getReader();
      const parts = [];
      for (let part; !(part = await reader.read()).done; timer = watch()) {
        clearTimeout(timer);
        parts.push(part.value);
      }
      return await new Blob(parts).arrayBuffer();
    } finally {
      clearTimeout(timer);
    }
  },
};

/** @type {Instance | undefined} */
let spare;

/** @type {typeof import("./types.js").startEngine} */
export const startEngine = (listeners) => Session.start(platform, listeners);

// The rest serves the project's own board, and may change with any version.

export { DownloadError } from "./instance.js";

/** @param {(instance: Instance) => Promise<void>} load */
async function tryOut(load) {
  const instance = await Instance.start(platform, "engine");
  await load(instance).finally(() => instance.close());
}

/** Downloads and checks a game's files, so that no engine will wait for them. @param {string} variant */
export const provide = (variant) => tryOut((instance) => instance.load(variant));

/** @param {string} variant */
export const provideBook = (variant) => tryOut((instance) => instance.loadBook(variant));

/** Downloads and checks a file that every engine then uses in the place of another. @param {string} name @param {string} better */
export async function substitute(name, better) {
  await tryOut((instance) => instance.supply([better]));
  substitutes.set(name, better);
}

/**
 * Answers a request in a worker.
 * @param {string} name @param {Blob | string} body @param {(line: string) => void} onLine
 * @param {{variant?: string, book?: string, signal?: AbortSignal}} [options] the games whose network and book it needs
 */
export async function answerBoard(name, body, onLine, { variant, book, signal } = {}) {
  const idle = spare;
  spare = undefined;
  const instance = idle ?? (await Instance.start(platform, "board"));
  const cancel = () => instance.close(signal?.reason);
  signal?.addEventListener("abort", cancel);
  const bytes = new Blob([body]);
  try {
    signal?.throwIfAborted();
    if (variant) await instance.load(variant);
    if (book) await instance.loadBook(book);
    await instance.call({ request: name, bytes: await bytes.arrayBuffer() }, onLine);
    if (!variant && bytes.size < SMALL_REQUEST) spare ??= instance;
  } finally {
    signal?.removeEventListener("abort", cancel);
    if (spare !== instance) instance.close();
  }
}
