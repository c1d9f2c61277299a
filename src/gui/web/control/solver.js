// Proving the position on the board, as `shashki solve` does.

import { Game } from "../model/game.js";
import { fromTree, toTree } from "../model/tree.js";
import { Job } from "./job.js";

/**
 * @typedef {{verdict: "win" | "draw" | "loss" | "unknown", keys: string[],
 *   opinion: {move: string, score: string} | null, game: import("../model/tree.js").GameTree}} Solution
 */

export class Solver {
  /** @type {Solution | null} */
  solution = null;
  /** The place that was asked about. */
  #place = "";
  #job;
  #desk;
  #backend;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("./engine.js").Backend} backend
   * @param {import("./job.js").Listener} listener
   */
  constructor(desk, backend, listener) {
    this.#desk = desk;
    this.#backend = backend;
    this.#job = new Job(listener);
  }

  get busy() {
    return this.#place !== "" && !this.solution;
  }

  toggle() {
    this.#place = this.#place ? "" : this.#desk.place;
  }

  sync() {
    const { game, place, state } = this.#desk;
    if (place !== this.#place || !state) this.#place = "";
    const started = this.#job.want(this.#place || null, async (signal) => {
      const { variant, drawRules, lastPieceLoses } = game.heading;
      const problem = toTree(Game.blank(variant, { fen: state?.fen, drawRules, lastPieceLoses }));
      try {
        const solution = await this.#backend.request("solve", JSON.stringify(problem), signal);
        if (!signal.aborted) this.solution = solution;
      } catch (error) {
        if (!signal.aborted) this.#place = "";
        throw error;
      }
    });
    if (started) this.solution = null;
  }

  /** Opens the proof as a game whose variations are the defences. */
  openProof() {
    if (this.solution) this.#desk.openDraft(fromTree(this.solution.game), this.#desk.document.flipped);
  }
}
