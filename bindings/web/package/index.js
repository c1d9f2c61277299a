import { Instance } from "./instance.js";
import { Session } from "./session.js";

/** Memory that WebAssembly has taken is never given back, so a worker ends after a large request. */
const SMALL_REQUEST = 1 << 20;

/** @type {Instance | undefined} */
let spare;

/** @type {typeof import("./types.js").startEngine} */
export const startEngine = async (listeners) => new Session(await Instance.start("engine"), listeners);

/** @type {typeof import("./types.js").answerBoard} */
export async function answerBoard(name, body, { variant, signal } = {}) {
  const idle = spare;
  spare = undefined;
  const instance = idle ?? (await Instance.start("board"));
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
