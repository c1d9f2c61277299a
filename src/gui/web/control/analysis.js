// The engine's view of the position on the board: its lines, the tables' values, and a hint.

import { FULL_STRENGTH } from "./engine.js";
import { Job } from "./job.js";

/** An analysis that is left alone ends in time, to spare a battery. */
const LIMITS = "depth 60 movetime 1800000";
const HINT_LIMITS = "movetime 400";

export class Analysis {
  /** @type {import("./engine.js").Info[]} */
  lines = [];
  /** @type {{move: string, value: string}[]} */
  tables = [];
  /** The place at which a hint was asked for. */
  #hintPlace = "";
  #job;
  #desk;
  #searcher;
  #listener;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("./engine.js").Engine} searcher
   * @param {import("./job.js").Listener} listener
   */
  constructor(desk, searcher, listener) {
    this.#desk = desk;
    this.#searcher = searcher;
    this.#listener = listener;
    this.#job = new Job(listener);
  }

  /** @returns {string | undefined} */
  get best() {
    return this.lines[0]?.moves[0];
  }

  get hinting() {
    return this.#hintPlace === this.#desk.place;
  }

  hint() {
    this.#hintPlace = this.#desk.place;
  }

  /**
   * @param {number} count the lines to search for; with none it searches only for a hint
   * @param {boolean} mayHint
   */
  sync(count, mayHint) {
    const { game, document, place, state } = this.#desk;
    if (!this.hinting || !mayHint) this.#hintPlace = "";
    const wanted = (count > 0 || this.hinting) && this.#searcher.online && state && !state.outcome;
    const setup = { ...game.setup(game.cursor, { ...FULL_STRENGTH, MultiPV: String(count || 1) }), game: document };
    const started = this.#job.want(wanted ? `${count} ${place}` : null, async (signal) => {
      const { tables, side } = await this.#searcher.state(setup, signal);
      this.tables = tables ?? [];
      this.#listener.changed();
      await this.#searcher.search(setup, side, count > 0 ? LIMITS : HINT_LIMITS, signal, (info) => {
        this.lines[info.number - 1] = info;
        this.#listener.changed();
      });
    });
    if (started) [this.lines, this.tables] = [[], []];
  }
}
