// Takes over the library that earlier versions kept in the browser: a database, and a log of the saves that
// had not reached it. Both are left as they are, and a slot for each entry says what has become of it.

import { GameDocument } from "../model/document.js";
import { Database } from "./database.js";
import { fingerprint, gameKey, summarise } from "./entries.js";
import { readSlot, slotNames, writeSlot } from "./slots.js";

const LOG = "shashki.unsaved.";
const TAKEN = "shashki.taken.";

/** The key that an entry has now. @param {string} key @returns {string} */
export const renamed = (key) => readSlot("localStorage", TAKEN + key) ?? key;

/** In every step of its history a result was that of the main line. @param {any} body */
export function upgraded(body) {
  const document = new GameDocument(body);
  const [steps, { spent }, { cursor }] = [document.past.length, document, document.game];
  while (document.redo());
  do document.game.heading = { ...document.game.heading, firstNumber: 1, earned: document.game.end() };
  while (document.undo());
  for (let step = 0; step < steps; step += 1) document.redo();
  document.seek(cursor);
  return Object.assign(document, { spent });
}

/** An entry that cannot be moved now is tried again at the next visit. @param {import("./library.js").Library} library @param {(error: unknown) => void} fail */
export async function takeOverLibrary(library, fail) {
  const database = new Database("shashki");
  const saves = slotNames("localStorage", LOG)
    .map((slot) => readSlot("localStorage", slot))
    .filter((save) => save?.summary);
  const replaced = new Set(saves.flatMap((save) => save.replaces));
  const all = [...(await database.summaries().catch(() => [])), ...saves.map((save) => save.summary)];
  const due = all.filter(({ key }) => !replaced.has(key) && renamed(key) === key).sort((a, b) => a.changed - b.changed);

  /** @type {Map<string, Promise<any>>} */
  const bodies = new Map(saves.map((save) => [save.summary.key, save.body]));
  const bodyOf = (/** @type {string} */ key) => {
    if (!bodies.has(key))
      bodies.set(
        key,
        database.entry(key).then(([, body]) => body),
      );
    return bodies.get(key);
  };
  /** @param {any} summary */
  const takeCollection = async ({ key, name }) => {
    const withFen = (/** @type {any} */ game) => ({ ...game, fen: /^\[FEN "(.*)"\]$/m.exec(game.pdn)?.[1] ?? "" });
    return library.addCollection(name, (await bodyOf(key)).map(withFen));
  };
  /** @param {any} summary */
  const takeGame = async ({ key: old, changed, source }) => {
    const [collection, row] = source.split("/");
    const original = source ? (await bodyOf(collection))?.[row] : null;
    const document = upgraded({ ...(await bodyOf(old)), source: original ? fingerprint(original.pdn) : "" });
    // The key follows from the old one, so two tabs that do this at once make one game.
    const key = gameKey(document.game, changed, fingerprint(old));
    await library.store.write(summarise(document, { key, changed, revision: old }), document.stored(), null);
    return key;
  };

  for (const summary of due) {
    const taking = summary.kind === "game" ? takeGame(summary) : takeCollection(summary);
    await taking.then((key) => writeSlot("localStorage", TAKEN + summary.key, key), fail);
  }
  if (due.length > 0) await library.refresh();
}
