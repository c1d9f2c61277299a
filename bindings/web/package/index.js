// The entry for plain hosting, where the package's files lie beside this one.

import { Instance } from "./instance.js";
import { Session } from "./session.js";

/** Memory that WebAssembly has taken is never given back, so a worker ends after a large request. */
const SMALL_REQUEST = 1 << 20;

/** @type {import("./platform.js").Platform} */
const platform = {
  startWorker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  async read(name) {
    const response = await fetch(new URL(name, import.meta.url));
    if (!response.ok) throw new Error(`status ${response.status}`);
    return response.arrayBuffer();
  },
};

/** @type {Instance | undefined} */
let spare;

/** @type {typeof import("./types.js").startEngine} */
export const startEngine = (listeners) => Session.start(platform, listeners);

/**
 * Answers a request of the project's own board, in a worker. These may change with any version.
 * @param {string} name @param {Blob | string} body
 * @param {{variant?: import("./types.js").Variant, signal?: AbortSignal}} [options] the game whose network it needs
 * @returns {Promise<string>}
 */
export async function answerBoard(name, body, { variant, signal } = {}) {
  const idle = spare;
  spare = undefined;
  const instance = idle ?? (await Instance.start(platform, "board"));
  const cancel = () => instance.close(signal?.reason);
  signal?.addEventListener("abort", cancel);
  const bytes = new Blob([body]);
  try {
    signal?.throwIfAborted();
    if (variant) await instance.load(variant);
    const answer = await instance.call({ request: name, bytes: await bytes.arrayBuffer() });
    if (!variant && bytes.size < SMALL_REQUEST) spare ??= instance;
    return answer;
  } finally {
    signal?.removeEventListener("abort", cancel);
    if (spare !== instance) instance.close();
  }
}
