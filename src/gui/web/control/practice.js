// Exercises: those that a game's review found, or new ones of a chosen level, for as long as the user likes.

import { GameDocument } from "../model/document.js";
import { Game, ROOT } from "../model/game.js";
import { Job } from "./job.js";

/**
 * @typedef {import("../model/document.js").Exercise} Exercise
 * @typedef {"seeking" | "asked" | "goOn" | "wrong" | "right" | "shown"} Stage
 */

export class Practice {
  /** @type {Stage} */
  stage = "asked";
  index = 0;
  /** The moves of the solution that have been played. */
  ply = 0;
  /** That of new exercises, or 0 for those of a review. */
  level = 0;
  /** @type {Exercise[]} */
  exercises = [];
  /** The game to return to. @type {GameDocument | null} */
  #home = null;
  #visit = -1;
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
    this.#job = new Job(listener, () => this.leave());
  }

  /** Opening another game ends the practice. */
  get active() {
    return this.#visit === this.#desk.visit;
  }

  get asking() {
    return this.active && this.stage !== "right" && this.stage !== "shown";
  }

  get seeking() {
    return this.active && this.stage === "seeking";
  }

  /** @returns {Exercise | undefined} */
  get exercise() {
    return this.exercises[this.index];
  }

  get hasNext() {
    return this.active && !this.seeking && (this.level > 0 || this.index + 1 < this.exercises.length);
  }

  startReviewed() {
    this.#start(0, this.#desk.document.exercises);
  }

  /** @param {number} level */
  startGraded(level) {
    this.#start(level, []);
  }

  /** @param {number} level @param {Exercise[]} exercises */
  #start(level, exercises) {
    if (!this.active) this.#home = this.#desk.document;
    [this.level, this.exercises, this.index] = [level, exercises, -1];
    this.next();
  }

  next() {
    [this.index, this.ply] = [this.index + 1, 0];
    this.#show(this.index < this.exercises.length ? "asked" : "seeking");
  }

  leave() {
    const home = this.#home?.deleted ? null : this.#home;
    this.#desk.open(home ?? new GameDocument({ game: Game.blank(this.#desk.game.heading.variant) }));
  }

  reveal() {
    this.#show("shown");
  }

  remembered() {
    const { stage, index, ply, level, exercises } = this;
    return this.active ? { stage, index, ply, level, exercises, home: this.#home?.key } : null;
  }

  /** Goes on with the exercise that is on the board. @param {any} remembered @param {GameDocument | null} home */
  recall({ stage, index, ply, level, exercises }, home) {
    Object.assign(this, { stage, index, ply, level, exercises });
    [this.#home, this.#visit] = [home, this.#desk.visit];
  }

  /** @param {boolean} online */
  sync(online) {
    this.#job.want(online && this.seeking ? String(this.#visit) : null, async (signal) => {
      const { variant } = this.#desk.game.heading;
      const exercise = await this.#backend.request(`exercise?${variant}`, String(this.level), { signal, variant });
      signal.throwIfAborted();
      this.exercises = [...this.exercises, exercise];
      this.#show("asked");
    });
  }

  /** Whether the board shows the position that an answer is wanted in. */
  get allowsMove() {
    const { game } = this.#desk;
    return !this.asking || (!this.seeking && game.cursor === game.end());
  }

  /** Compares positions, since one capture may have several routes. @param {string} move */
  async answer(move) {
    const [setup, visit, { solution, accepted }] = [this.#desk.game.setup(), this.#visit, this.exercises[this.index]];
    const after = async (/** @type {string} */ text) =>
      (await this.#desk.stateOf({ ...setup, position: `${setup.position} ${text}` })).fen;
    const [given, wanted, ...others] = await Promise.all(
      [move, solution[this.ply], ...(accepted?.[this.ply] ?? [])].map(after),
    );
    if (visit !== this.#desk.visit) return;
    if (given !== wanted) return others.includes(given) ? this.#show("right", move) : this.#show("wrong");
    // Without the list of moves that are as good, only the first can be asked for.
    if (!accepted || this.ply + 2 >= solution.length) return this.#show("right");
    this.ply += 2;
    this.#show("goOn");
  }

  /** @param {Stage} stage @param {string} [own] a move that is as good as the solution's */
  #show(stage, own) {
    const { fen, solution } = this.exercise ?? { fen: this.#desk.state?.fen ?? "startpos", solution: [] };
    const [game, isOver] = [this.#desk.game.from(fen), stage === "right" || stage === "shown"];
    const line = [ROOT];
    for (const move of isOver ? solution : solution.slice(0, this.ply))
      line.push(game.append(line[line.length - 1], move));
    game.cursor = own ? game.append(line[this.ply], own) : line[this.ply + Number(isOver)];
    this.#desk.openDraft(game, stage === "seeking" ? this.#desk.document.flipped : fen.startsWith("B"));
    this.#desk.slide = stage === "goOn";
    [this.stage, this.#visit] = [stage, this.#desk.visit];
  }
}
