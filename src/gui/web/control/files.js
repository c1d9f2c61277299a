// Opening and saving FENs and PDN. The browser reads and writes the files; the back end sees bytes.

import { fromTree, toTree } from "../model/tree.js";

/**
 * @typedef {import("../storage/library.js").Listed} Listed
 * @typedef {{games: Listed[], errors: string[], failed: number, assumed: boolean}} Listing
 * @typedef {{variant: string, assumed: boolean, errors: string[], failed: number, collection: boolean}} Opened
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
   * @param {import("./engine.js").Backend} backend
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
    if (file.size > MAX_MEGABYTES << 20) throw new Error(`the file is larger than ${MAX_MEGABYTES} MB`);
    const shown = this.#desk.game.heading.variant;
    const text = file.size < MAX_FEN ? (await textOf(file)).trim() : "";
    let fenError;
    try {
      if (LOOKS_LIKE_FEN.test(text)) {
        await this.#desk.openFen(text, chosen || shown);
        return { variant: chosen || shown, assumed: false, errors: [], failed: 0, collection: false };
      }
    } catch (error) {
      // It may yet be a FEN with a name after it.
      fenError = error;
    }
    const { variant, games, ...report } = await this.#list(file, chosen ? [chosen] : ["russian", shown]);
    if (games.length === 0) throw fenError ?? new Error(report.errors[0] ?? "there is no game in that text");
    const collection = games.length > 1;
    if (collection) {
      const key = await this.#library.addCollection(name, games);
      await this.#shelf.show(key, games);
      await this.#shelf.open(`${key}/0`);
    } else {
      this.#desk.openNew(fromTree((await this.#backend.request("pdn/read", games[0].pdn)).games[0]));
    }
    return { ...report, variant, collection };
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
    for (const { key } of this.#shelf.items()) {
      const own = this.#shelf.source ? this.#library.games().find((game) => game.source === key)?.key : key;
      texts.push(
        own
          ? await this.pdn((await this.#library.document(own)).game)
          : this.#shelf.collection[Number(key.split("/")[1])].pdn,
      );
    }
    return texts.join("");
  }
}
