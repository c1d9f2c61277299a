// Practice of the exercises that a review found: positions with one right move.

import { Game, ROOT } from "../model/game.js";

export class Practice {
  /** @type {"asked" | "wrong" | "right" | "shown"} */
  stage = "asked";
  index = 0;
  /** The reviewed game. @type {import("../model/document.js").GameDocument | null} */
  #home = null;
  #visit = -1;
  #desk;

  /** @param {import("./desk.js").Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  /** Opening another game ends the practice. */
  get active() {
    return this.#visit === this.#desk.visit;
  }

  get asking() {
    return this.active && (this.stage === "asked" || this.stage === "wrong");
  }

  get exercises() {
    return (this.active && this.#home ? this.#home : this.#desk.document).exercises;
  }

  /** Starts, goes on to the next exercise, or after the last returns to the game. */
  next() {
    [this.#home, this.index] = this.active ? [this.#home, this.index + 1] : [this.#desk.document, 0];
    if (this.index < this.exercises.length) this.#show("asked");
    else this.leave();
  }

  leave() {
    if (this.#home) this.#desk.open(this.#home);
  }

  reveal() {
    this.#show("shown");
  }

  /** Compares positions, since one capture may have several routes. @param {string} move */
  async answer(move) {
    const setup = this.#desk.game.setup(ROOT);
    const after = (/** @type {string} */ text) =>
      this.#desk.stateOf({ ...setup, position: `${setup.position} ${text}` });
    const [given, wanted] = await Promise.all([move, this.exercises[this.index].solution[0]].map(after));
    if (this.asking) this.#show(given.fen === wanted.fen ? "right" : "wrong");
  }

  /** @param {Practice["stage"]} stage */
  #show(stage) {
    if (!this.#home) return;
    const { fen, solution } = this.#home.exercises[this.index];
    const { variant, drawRules, lastPieceLoses } = this.#home.game.heading;
    const game = Game.blank(variant, { fen, drawRules, lastPieceLoses });
    if (stage === "right" || stage === "shown") solution.reduce((parent, move) => game.append(parent, move), ROOT);
    game.cursor = game.continuation()[0] ?? ROOT;
    this.#desk.openDraft(game, fen.startsWith("B"));
    [this.stage, this.#visit] = [stage, this.#desk.visit];
  }
}
