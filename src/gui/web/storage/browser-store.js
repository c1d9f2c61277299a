// Where the static site keeps the library: in the browser.

import { refusal } from "../text/refusal.js";
import { Database, answerTo } from "./database.js";

const database = new Database("shashki.library");
/** @type {Promise<unknown> | undefined} */
let persistence;

/** @template T @param {(summaries: IDBObjectStore, bodies: IDBObjectStore) => T | Promise<T>} work */
const change = (work) =>
  database.run("readwrite", work).catch(() => {
    throw refusal("browserCannotKeep");
  });

/** @param {import("./entries.js").Summary} summary @param {unknown} body @param {string | null} expected */
function write(summary, body, expected) {
  // Firefox puts this to the user, so it waits until there is something to lose.
  persistence ??= navigator.storage?.persist?.().catch(() => {});
  return change(async (summaries, bodies) => {
    const found = (await answerTo(summaries.get(summary.key)))?.revision ?? null;
    if (found !== expected) return found;
    summaries.put(summary, summary.key);
    bodies.put(body, summary.key);
    return found;
  });
}

/** @param {string} key */
async function entry(key) {
  const [summary, body] = await database.entry(key);
  if (!summary) throw refusal("gameGone");
  return { revision: summary.revision, body };
}

/** @type {import("./entries.js").Store} */
export const browserStore = {
  list: async () => ({ folder: "", entries: await database.summaries() }),
  read: entry,
  write,
  collection: async (key) => ({ games: (await entry(key)).body, errors: [] }),
  add: (key, games) => write({ kind: "collection", key, changed: Date.now(), revision: key }, games, null),
  remove: (key) => change((...stores) => stores.forEach((store) => store.delete(key))),
};
