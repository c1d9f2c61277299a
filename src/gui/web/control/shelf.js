// The list of games beside the board: the user's own or a collection's, searched and sorted.

import { Game } from "../model/game.js";
import { fromTree } from "../model/tree.js";
import { fingerprint } from "../storage/entries.js";
import { Refusal, refusal } from "../text/refusal.js";
import { Job } from "./job.js";

/**
 * @typedef {import("../storage/entries.js").Row & {key: string, words: string, changed?: number, source?: string}} Item
 *   the key of a collection's game is its number
 * @typedef {"order" | "white" | "black" | "event" | "date" | "result"} Order
 * @typedef {{text: string, result: string, order: Order}} Query
 */

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** Without case and accents, so that "joao" finds João and "петр" finds Пётр. @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Omit<Item, "key" | "words">} row @param {string} key @returns {Item} */
const itemOf = (row, key) => ({ ...row, key, words: folded(`${row.white} ${row.black} ${row.event} ${row.date}`) });

export class Shelf {
  /** The open collection's key, or nothing for the user's own games. */
  source = "";
  /** That of the open collection. */
  revision = "";
  /** @type {import("../storage/entries.js").Listed[]} */
  collection = [];
  /** @type {Query} */
  query = { text: "", result: "", order: "order" };
  /** @type {{from: unknown, order: string, sorted: Item[], query: Query | null, found: Item[]}} */
  #cache = { from: null, order: "", sorted: [], query: null, found: [] };
  #desk;
  #library;
  #backend;
  #listener;
  #job;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("../storage/library.js").Library} library
   * @param {import("./backend.js").Backend} backend
   * @param {import("./job.js").Listener} listener
   */
  constructor(desk, library, backend, listener) {
    this.#desk = desk;
    this.#library = library;
    this.#backend = backend;
    this.#listener = listener;
    this.#job = new Job(listener);
  }

  /** @param {string} source @param {import("../storage/entries.js").Listed[]} [games] if they are at hand */
  async show(source, games) {
    await this.#load(source, games);
    this.query = { ...this.query, text: "", result: "" };
  }

  /** @param {string} source @param {import("../storage/entries.js").Listed[]} [games] */
  async #load(source, games) {
    const revision = this.#entry(source)?.revision ?? "";
    const found = games || !source ? { games: games ?? [], errors: [] } : await this.#library.store.collection(source);
    if (source && found.games.length === 0) throw found.errors[0] ? new Refusal(found.errors[0]) : refusal("noGame");
    [this.source, this.revision, this.collection] = [source, revision, found.games];
    if (found.errors[0]) this.#listener.fail(new Refusal(found.errors[0]));
  }

  /** @param {string} source */
  #entry(source) {
    return this.#library.collections().find(({ key }) => key === source);
  }

  /** Follows the open collection's file, if that is changed or deleted. */
  sync() {
    const entry = this.#entry(this.source);
    const isOutdated = this.source !== "" && entry?.revision !== this.revision;
    this.#job.want(isOutdated ? `${entry?.revision}` : null, () => this.#load(entry?.key ?? ""));
  }

  /** The games that match the query: the same array for as long as nothing changes. */
  items() {
    const { query } = this;
    const from = this.source ? this.collection : this.#library.entries;
    if (from !== this.#cache.from || query.order !== this.#cache.order) {
      this.#cache = { from, order: query.order, sorted: this.#sorted(query.order), query: null, found: [] };
    }
    if (query !== this.#cache.query) {
      const wanted = folded(query.text).split(/\s+/);
      const matches = (/** @type {Item} */ item) =>
        (!query.result || item.result === query.result) && wanted.every((part) => item.words.includes(part));
      this.#cache = { ...this.#cache, query, found: this.#cache.sorted.filter(matches) };
    }
    return this.#cache.found;
  }

  /** @param {Order} order */
  #sorted(order) {
    const items = this.source
      ? this.collection.map((row, index) => itemOf({ ...row, source: fingerprint(row.pdn) }, String(index)))
      : this.#library.games().map((row) => itemOf(row, row.key));
    if (order === "order") return items;
    return items.sort((a, b) => Number(!a[order]) - Number(!b[order]) || collator.compare(a[order], b[order]));
  }

  /** @param {Item} item */
  isOnBoard(item) {
    const { source, key } = this.#desk.document;
    return this.source ? item.source === source : item.key === key;
  }

  /** @param {string} pdn one game, as the back end has listed it */
  async #read(pdn) {
    const { games, errors } = await this.#backend.request("pdn/read", pdn);
    if (games.length === 0) throw new Refusal(errors[0]);
    return fromTree(games[0]);
  }

  /** A game as the open collection has it. @param {number} row */
  original(row) {
    return this.#read(this.collection[row].pdn);
  }

  /** The user's version of a game from a file, if they have written on it. @param {string} pdn */
  documentOf(pdn) {
    return this.#library.ofSource(fingerprint(pdn), async () => ({ game: await this.#read(pdn) }));
  }

  /** Opens a game from a file once more, as a game of its own. @param {string} pdn */
  async openAfresh(pdn) {
    this.#desk.openNew(await this.#read(pdn));
  }

  /** @param {string} key of an item */
  async open(key) {
    this.#desk.open(
      await (this.source ? this.documentOf(this.collection[Number(key)].pdn) : this.#library.document(key)),
    );
  }

  /** Deletes a game of the user's, or a whole collection. @param {string} key */
  async remove(key) {
    if (key === this.#desk.document.key) this.#desk.openDraft(Game.blank(this.#desk.game.heading.variant));
    if (key === this.source) await this.show("");
    await this.#library.remove(key);
  }
}
