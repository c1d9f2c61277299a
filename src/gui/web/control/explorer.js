// What the games of the open collection played in the position on the board.

import { Job } from "./job.js";

/**
 * @typedef {{games: number, white: number, draws: number, black: number}} Tally
 * @typedef {{game: number, ply: number, white: string, black: string, result: string}} Reached
 * @typedef {Tally & {moves: (Tally & {move: string})[], list: Reached[]}} Findings
 */

export class Explorer {
  /** Null while they are being counted. @type {Findings | null} */
  findings = null;
  /** @type {WeakMap<object, Blob>} */
  #texts = new WeakMap();
  #job;
  #desk;
  #shelf;
  #backend;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("./shelf.js").Shelf} shelf
   * @param {import("./engine.js").Backend} backend
   * @param {import("./job.js").Listener} listener
   */
  constructor(desk, shelf, backend, listener) {
    this.#desk = desk;
    this.#shelf = shelf;
    this.#backend = backend;
    this.#job = new Job(listener);
  }

  /** @param {boolean} wanted */
  sync(wanted) {
    const { state } = this.#desk;
    const { source, collection } = this.#shelf;
    const heading = state && `${state.variant} ${state.fen}\n`;
    const started = this.#job.want(wanted && source && heading ? source + heading : null, async (signal) => {
      const text = this.#texts.get(collection) ?? new Blob([collection.map((game) => game.pdn).join("")]);
      this.#texts.set(collection, text);
      const findings = await this.#backend.request("explore", new Blob([heading ?? "", text]), signal);
      if (!signal.aborted) this.findings = findings;
    });
    if (started) this.findings = null;
  }

  /** Opens a game where it reached the position. @param {Reached} reached */
  async open({ game, ply }) {
    await this.#shelf.open(`${this.#shelf.source}/${game}`);
    this.#desk.goTo(this.#desk.game.continuation()[ply - 1]);
  }
}
