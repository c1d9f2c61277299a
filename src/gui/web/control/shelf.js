// The list of games beside the board: the user's own or a collection's, searched and sorted.

import { GameDocument } from "../model/document.js";
import { Game } from "../model/game.js";
import { fromTree } from "../model/tree.js";

/**
 * @typedef {import("../storage/library.js").Row & {key: string, words: string}} Item
 * @typedef {"order" | "white" | "black" | "event" | "date" | "result"} Order
 * @typedef {{text: string, result: string, order: Order}} Query
 */

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** Without case and accents, so that "joao" finds João and "петр" finds Пётр. @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {import("../storage/library.js").Row} row @param {string} key @returns {Item} */
const itemOf = (row, key) => ({ ...row, key, words: folded(`${row.white} ${row.black} ${row.event} ${row.date}`) });

export class Shelf {
  /** The open collection's key, or nothing for the user's own games. */
  source = "";
  /** @type {import("../storage/library.js").Listed[]} */
  collection = [];
  /** @type {Query} */
  query = { text: "", result: "", order: "order" };
  /** @type {{from: unknown, order: string, sorted: Item[], query: Query | null, found: Item[]}} */
  #cache = { from: null, order: "", sorted: [], query: null, found: [] };
  #desk;
  #library;
  #backend;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("../storage/library.js").Library} library
   * @param {import("./engine.js").Backend} backend
   */
  constructor(desk, library, backend) {
    this.#desk = desk;
    this.#library = library;
    this.#backend = backend;
  }

  /** @param {string} source @param {import("../storage/library.js").Listed[]} [games] if they are at hand */
  async show(source, games) {
    const collection = games ?? (source ? await this.#library.collection(source) : []);
    [this.source, this.collection] = [collection.length > 0 ? source : "", collection];
    this.query = { ...this.query, text: "", result: "" };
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
      ? this.collection.map((row, index) => itemOf(row, `${this.source}/${index}`))
      : this.#library.games().map((row) => itemOf(row, row.key));
    if (order === "order") return items;
    return items.sort((a, b) => Number(!a[order]) - Number(!b[order]) || collator.compare(a[order], b[order]));
  }

  /** The key of the item that is on the board. */
  current() {
    const { source, key } = this.#desk.document;
    return this.source ? source : key;
  }

  /** A collection's game opens as the user's own copy, if they have written on it. @param {string} key */
  async open(key) {
    const own = this.#library.games().find((game) => game.key === key || game.source === key);
    if (own) return this.#desk.open(await this.#library.document(own.key));
    const { games, errors } = await this.#backend.request("pdn/read", this.collection[Number(key.split("/")[1])].pdn);
    if (games.length === 0) throw new Error(errors[0]);
    this.#desk.open(new GameDocument({ game: fromTree(games[0]), source: key }));
  }

  /** Deletes a game of the user's, or a whole collection. @param {string} key */
  async remove(key) {
    if (key === this.#desk.document.key) this.#desk.openDraft(Game.blank(this.#desk.game.heading.variant));
    if (key === this.source) await this.show("");
    await this.#library.remove(key);
  }
}
