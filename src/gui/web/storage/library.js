// The user's games and collections.
//
// Each save goes under a new key and removes the one that it grew from. So two tabs that edit one game
// end with a game each, and need no lock. The database is asynchronous and a tab may close at any time,
// so a save first goes into a write-ahead log in localStorage, which the next page replays.

import { GameDocument } from "../model/document.js";
import { readBody, readSummaries, replace } from "./database.js";
import { readSlot, slotNames, writeSlot } from "./slots.js";

/**
 * @typedef {{white: string, black: string, event: string, date: string, result: string, variant: string,
 *   plies: number}} Row what a list shows of a game
 * @typedef {Row & {kind: "game", key: string, changed: number, source: string}} GameSummary
 * @typedef {{kind: "collection", key: string, changed: number, name: string}} CollectionSummary
 * @typedef {Row & {pdn: string}} Listed a game of a collection
 * @typedef {{summary: GameSummary, body: import("../model/document.js").Stored, replaces: string[]}} Save
 */

const LOG = "shashki.unsaved.";

const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @param {GameDocument} document @param {string} key @returns {GameSummary} */
function summarise({ game, source }, key) {
  const [white, black, event, date] = ["White", "Black", "Event", "Date"].map((name) => game.tag(name));
  const { result, variant } = game.heading;
  const plies = game.continuation().length;
  return { kind: "game", key, changed: Date.now(), source, white, black, event, date, result, variant, plies };
}

export class Library {
  /** The latest first. The array is replaced whenever it changes. @type {(GameSummary | CollectionSummary)[]} */
  entries = [];
  /** Saves that the database has not confirmed. @type {Map<string, Save>} */
  #unsaved = new Map();
  /** One object for each game, whoever holds it. @type {Map<string, GameDocument>} */
  #documents = new Map();
  #otherTabs = new BroadcastChannel("shashki.library");
  #writes = 0;
  #listener;

  /** @param {import("../control/job.js").Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#otherTabs.onmessage = () => void this.#refresh();
  }

  async start() {
    const saves = slotNames("localStorage", LOG).map((name) => readSlot("localStorage", name));
    await Promise.all(saves.filter((save) => save?.summary).map((save) => this.#commit(save)));
    await this.#refresh();
  }

  games() {
    return this.entries.filter((entry) => entry.kind === "game");
  }

  collections() {
    return this.entries.filter((entry) => entry.kind === "collection");
  }

  /** Takes in the document that a tab had before it was reloaded. @param {GameDocument} document */
  adopt(document) {
    if (document.key) this.#documents.set(document.key, document);
    return document;
  }

  /** @param {string} key */
  async document(key) {
    const stored = this.#documents.has(key) ? null : (this.#unsaved.get(key)?.body ?? (await readBody(key)));
    const document = this.#documents.get(key) ?? (stored && this.adopt(new GameDocument(stored)));
    if (!document) throw new Error("another tab has changed or deleted that game");
    return /** @type {GameDocument} */ (document);
  }

  /** @param {GameDocument} document */
  save(document) {
    const [old, key] = [document.key, newKey()];
    const replaces = old ? [old, ...(this.#unsaved.get(old)?.replaces ?? [])] : [];
    document.key = key;
    const body = { ...document, past: document.past.slice(), future: document.future.slice() };
    const save = { summary: summarise(document, key), body, replaces };
    // A game too large for the log leaves its last logged save there, until the database has this one.
    if (writeSlot("localStorage", LOG + key, save))
      replaces.forEach((gone) => writeSlot("localStorage", LOG + gone, null));
    if (old) this.#documents.delete(old);
    this.adopt(document);
    this.entries = [save.summary, ...this.entries.filter((entry) => entry.key !== old)];
    void this.#commit(save);
  }

  /** @param {string} name @param {Listed[]} games @returns {Promise<string>} its key */
  async addCollection(name, games) {
    /** @type {CollectionSummary} */
    const summary = { kind: "collection", key: newKey(), changed: Date.now(), name };
    await this.#write([], { summary, body: games });
    await this.#refresh();
    return summary.key;
  }

  /** @param {string} key @returns {Promise<Listed[]>} */
  async collection(key) {
    return (await readBody(key)) ?? [];
  }

  /** @param {string} key */
  async remove(key) {
    const document = this.#documents.get(key);
    if (document) document.key = null;
    this.#documents.delete(key);
    this.#forget(key);
    await this.#write([key]);
    await this.#refresh();
  }

  /** @param {Save} save */
  async #commit(save) {
    for (const key of save.replaces) this.#unsaved.delete(key);
    this.#unsaved.set(save.summary.key, save);
    if (await this.#write(save.replaces, save))
      [save.summary.key, ...save.replaces].forEach((key) => this.#forget(key));
  }

  /** @param {string} key */
  #forget(key) {
    this.#unsaved.delete(key);
    writeSlot("localStorage", LOG + key, null);
  }

  /** @param {string[]} removed @param {{summary: {key: string}, body: unknown}} [added] */
  async #write(removed, added) {
    this.#writes += 1;
    try {
      await replace(removed, added);
      this.#otherTabs.postMessage("changed");
      return true;
    } catch {
      this.#listener.fail(new Error("the browser cannot keep this; save it as PDN"));
      return false;
    }
  }

  /** @returns {Promise<void>} */
  async #refresh() {
    const writes = this.#writes;
    const stored = await readSummaries().catch(() => []);
    if (writes !== this.#writes) return this.#refresh();
    const saves = [...this.#unsaved.values()];
    const outdated = new Set(saves.flatMap((save) => [save.summary.key, ...save.replaces]));
    const entries = [...saves.map((save) => save.summary), ...stored.filter((entry) => !outdated.has(entry.key))];
    this.entries = entries.sort((a, b) => b.changed - a.changed);
    this.#listener.changed();
  }
}
