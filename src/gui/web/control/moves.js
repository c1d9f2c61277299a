// Takes a person's move, however it is entered, to the part of the page that is waiting for it.

import { addMove } from "../model/commands.js";
import { refusal } from "../text/refusal.js";
import { Entry } from "./entry.js";

export class Moves {
  entry = new Entry([]);
  /** Whether a move only looks at a position, and writes on no game. */
  browsing = false;
  /** What the entry was made for. */
  #key = "";
  #desk;
  #play;
  #practice;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("./play.js").Play} play
   * @param {import("./practice.js").Practice} practice
   */
  constructor(desk, play, practice) {
    this.#desk = desk;
    this.#play = play;
    this.#practice = practice;
  }

  get allowed() {
    return this.#key !== "";
  }

  /** @param {boolean} possible */
  sync(possible) {
    const { state, place, visit } = this.#desk;
    const routes = possible && state && this.#play.allowsMove() ? state.routes : null;
    const key = routes ? `${visit} ${this.#play.match !== null} ${place}` : "";
    if (key !== this.#key) [this.entry, this.#key] = [new Entry(routes ?? []), key];
  }

  /** Puts down the piece in hand. */
  reset() {
    this.entry = new Entry(this.entry.lanes);
  }

  /** @param {string} square @param {boolean} dropped */
  square(square, dropped) {
    const move = this.entry.choose(square);
    return move ? this.make(move, !dropped) : undefined;
  }

  /** @param {string} text */
  async typed(text) {
    const key = this.#key;
    const move = key && (await this.#desk.spell(text));
    if (!move || key !== this.#key) throw refusal(this.#play.justEnded ? "gameIsOver" : "notYourMove");
    await this.make(move);
  }

  /** A move from a list cannot have been meant for a match, so it ends the pause after one. @param {string | undefined} move */
  pick(move, browsing = false) {
    if (move && this.#play.justEnded) {
      this.#play.analyse();
      this.sync(true);
    }
    return this.make(move, true, browsing);
  }

  /** @param {string | undefined} move in the written notation */
  async make(move, slide = true, browsing = this.browsing) {
    if (!move || !this.allowed) return;
    this.#key = "";
    if (this.#practice.asking) await this.#practice.answer(move);
    else if (this.#play.match) this.#play.move(move, slide);
    else if (browsing) this.#desk.browse(move, slide);
    else this.#desk.change(addMove(move), { slide });
  }
}
