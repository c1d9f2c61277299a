// Opening and saving FENs and PDN. The browser reads and writes the files; the back end sees bytes.

import { toTree } from "../model/tree.js";
import { Refusal, refusal } from "../text/refusal.js";

/**
 * @typedef {import("../storage/entries.js").Listed} Listed
 * @typedef {object} Report
 * @property {import("../text/refusal.js").Message[]} errors
 * @property {number} failed
 * @property {boolean} assumed whether any game named no variant
 * @property {string | null} encoding if it was guessed
 *
 * @typedef {Report & {games: Listed[]}} Listing
 * @typedef {Report & {variant: string, collection: boolean, original?: string}} Opened
 *   it has the `original` if the user's version of a game was opened in its place
 */

const MAX_MEGABYTES = 32;
const MAX_FEN = 5000;
/** One line with a list of pieces and no move number. It is loose, so that a mistyped FEN gets a FEN's error. */
const LOOKS_LIKE_FEN =
  /^(?!\d+\s*\.|.*[[{])(["']?[WBВ]\s*[:;]|.*[:;]\s*(W|[BВ]K?[a-j]\d|[BВ]\d\d)|[WB]K?[a-j]?\d+,).*$/i;

/** `Blob.text` knows only UTF-8, while this heeds a byte order mark. @param {Blob} file @returns {Promise<string>} */
const textOf = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });

export class Files {
  #desk;
  #library;
  #shelf;
  #backend;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("../storage/library.js").Library} library
   * @param {import("./shelf.js").Shelf} shelf
   * @param {import("./backend.js").Backend} backend
   */
  constructor(desk, library, shelf, backend) {
    this.#desk = desk;
    this.#library = library;
    this.#shelf = shelf;
    this.#backend = backend;
  }

  /**
   * Opens a FEN, a game or a collection.
   * @param {Blob} file
   * @param {string} name
   * @param {string} chosen the variant of games that name none; if empty, Russian or else the one on the board
   * @returns {Promise<Opened>}
   */
  async open(file, name, chosen) {
    if (file.size > MAX_MEGABYTES << 20) throw refusal("tooLarge", MAX_MEGABYTES);
    const shown = this.#desk.game.heading.variant;
    const text = file.size < MAX_FEN ? (await textOf(file)).trim() : "";
    let fenError;
    try {
      if (LOOKS_LIKE_FEN.test(text)) {
        await this.#desk.openFen(text, chosen || shown);
        return { variant: chosen || shown, assumed: false, errors: [], failed: 0, encoding: null, collection: false };
      }
    } catch (error) {
      // It may yet be a FEN with a name after it.
      fenError = error;
    }
    const { variant, games, ...report } = await this.#list(file, chosen ? [chosen] : ["russian", shown]);
    if (games.length === 0) throw fenError ?? (report.errors[0] ? new Refusal(report.errors[0]) : refusal("noGame"));
    const collection = games.length > 1;
    if (collection) {
      const key = await this.#library.addCollection(name, games);
      await this.#shelf.show(key, games);
    }
    const document = await this.#shelf.documentOf(games[0].pdn);
    this.#desk.open(document);
    if (!collection && !document.key) this.#desk.keep();
    const original = !collection && document.past.length > 0 ? games[0].pdn : undefined;
    return { ...report, variant, collection, original };
  }

  /** Reads the file as the variant that leaves the fewest games out. @param {Blob} file @param {string[]} variants */
  async #list(file, variants) {
    /** @param {string} variant @returns {Promise<Listing & {variant: string}>} */
    const read = async (variant) => ({ ...(await this.#backend.request(`pdn/list?${variant}`, file)), variant });
    const first = await read(variants[0]);
    if (first.failed === 0 || new Set(variants).size === 1) return first;
    const second = await read(variants[1]);
    return second.failed < first.failed ? second : first;
  }

  /** @returns {Promise<string>} */
  pdn(game = this.#desk.game) {
    return this.#backend.request("pdn/write", JSON.stringify(toTree(game)));
  }

  /** The games in the list, in its order. */
  async listedPdn() {
    const texts = [];
    const { source: collection, collection: games } = this.#shelf;
    for (const { key, source = "" } of this.#shelf.items()) {
      const own = collection ? this.#library.copyOf(source)?.key : key;
      texts.push(own ? await this.pdn((await this.#library.document(own)).game) : games[Number(key)].pdn);
    }
    return texts.join("");
  }
}
