// What the games of the open collection played in the position on the board, and what the book says of it.

import { ROOT } from "../model/game.js";
import { Job } from "./job.js";

/**
 * @typedef {{games: number, white: number, draws: number, black: number}} Tally
 * @typedef {{game: number, ply: number, white: string, black: string, result: string}} Reached
 * @typedef {{move: string, verdict: import("./engine.js").Verdict, score: {cp?: number, mate?: number} | null}} BookMove
 *   the score is White's
 * @typedef {{moves: BookMove[], failure?: unknown}} BookPage
 * @typedef {Tally & {moves: (Tally & {move: string})[], list: Reached[]}} Findings
 */

const FIRST_NAMED = 30;

export class Explorer {
  /** Null while they are being counted. @type {Findings | null} */
  findings = null;
  /** Null until it has been looked up. @type {BookPage | null} */
  book = null;
  /** How many of the games are asked for by name. */
  #named = FIRST_NAMED;
  /** The collection and position that the findings are for. */
  #subject = "";
  /** @type {WeakMap<object, Blob>} */
  #texts = new WeakMap();
  #job;
  #lookUp;
  #desk;
  #shelf;
  #backend;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("./shelf.js").Shelf} shelf
   * @param {import("./backend.js").Backend} backend
   * @param {import("./job.js").Listener} listener
   */
  constructor(desk, shelf, backend, listener) {
    this.#desk = desk;
    this.#shelf = shelf;
    this.#backend = backend;
    this.#job = new Job(listener);
    this.#lookUp = new Job(listener);
  }

  /** @param {boolean} wanted */
  sync(wanted) {
    const { state } = this.#desk;
    const { source, revision, collection } = this.#shelf;
    const heading = state ? `${state.variant} ${state.fen}\n` : "";
    const started = this.#lookUp.want(wanted && heading ? heading : null, async (signal) => {
      const asking = this.#backend.request("book", heading, { signal, book: state?.variant });
      // Offline it may be out of reach in every position, which a note says better than many notices.
      const book = await asking.then(
        (moves) => ({ moves }),
        (failure) => ({ moves: [], failure }),
      );
      if (!signal.aborted) this.book = book;
    });
    if (started) this.book = null;
    const subject = wanted && source && heading ? source + revision + heading : "";
    if (subject !== this.#subject) [this.#subject, this.#named, this.findings] = [subject, FIRST_NAMED, null];
    this.#job.want(subject ? subject + this.#named : null, async (signal) => {
      const text = this.#texts.get(collection) ?? new Blob([collection.map((game) => game.pdn).join("")]);
      this.#texts.set(collection, text);
      const findings = await this.#backend.request(`explore?${this.#named}`, new Blob([heading, text]), { signal });
      if (!signal.aborted) this.findings = findings;
    });
  }

  nameMore() {
    this.#named *= 4;
  }

  /**
   * Opens a game where it reached the position. If the user's version no longer gets there, that is the
   * game as the collection has it.
   * @param {Reached} reached
   */
  async open({ game: row, ply }) {
    const original = await this.#shelf.original(row);
    const ids = original.continuation().slice(0, ply);
    const document = await this.#shelf.documentOf(this.#shelf.collection[row].pdn);
    const own = document.game.follow(ids.map((id) => original.node(id).text));
    if (own === undefined) this.#desk.openDraft(original);
    else this.#desk.open(document);
    this.#desk.goTo(own ?? ids.at(-1) ?? ROOT);
  }
}
