// Proving the position on the board, as `shashki solve` does.

import { ROOT } from "../model/game.js";
import { fromTree, toTree } from "../model/tree.js";
import { translate } from "../text/language.js";
import { Job } from "./job.js";

/**
 * @typedef {object} Solution
 * @property {"win" | "draw" | "loss" | "unknown"} verdict
 * @property {string[]} keys
 * @property {{move: string, score: {cp?: number, mate?: number} | null, result: string | null} | null} opinion for White
 * @property {"nodes" | "memory" | null} limit what stopped it with questions left
 * @property {number} nodes
 * @property {number} megabytes
 * @property {import("../model/tree.js").GameTree} game its comments are messages in JSON
 */

export class Solver {
  /** The place that was asked about. */
  place = "";
  /** @type {Solution | null} */
  solution = null;
  /** The share of its limit that it has used. */
  progress = 0;
  #job;
  #desk;
  #backend;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("./backend.js").Backend} backend
   * @param {import("./job.js").Listener} listener
   */
  constructor(desk, backend, listener) {
    this.#desk = desk;
    this.#backend = backend;
    this.#job = new Job(listener, () => (this.place = ""));
  }

  get busy() {
    return this.place !== "" && !this.solution;
  }

  toggle() {
    this.place = this.place ? "" : this.#desk.place;
  }

  /** @param {boolean} allowed @param {boolean} online */
  sync(allowed, online) {
    const { game, place, state } = this.#desk;
    if (place !== this.place || !allowed) [this.place, this.solution] = ["", null];
    const started = this.#job.want(this.busy && online && state ? place : null, async (signal) => {
      const problem = JSON.stringify(toTree(game.from(state?.fen ?? "")));
      const watch = {
        signal,
        variant: game.heading.variant,
        onProgress: this.#job.reporter((share) => (this.progress = share)),
      };
      const solution = await this.#backend.request("solve", problem, watch);
      if (!signal.aborted) this.solution = solution;
    });
    if (started) this.progress = 0;
  }

  /** Opens the proof as a game whose variations are the defences. */
  openProof() {
    if (!this.solution) return;
    const game = fromTree(this.solution.game);
    for (const id of game.subtree(ROOT))
      game.update(id, { comments: game.node(id).comments.map((comment) => translate(JSON.parse(comment))) });
    this.#desk.openDraft(game, this.#desk.document.flipped);
  }
}
