// The engine's view of the position on the board: a verdict for every move, the best lines, and a hint.

import { FULL_STRENGTH } from "./engine.js";
import { Job } from "./job.js";

/**
 * @typedef {import("./engine.js").Info} Info
 * @typedef {object} Judged a legal move
 * @property {string} move
 * @property {import("./engine.js").Verdict} verdict
 * @property {string} [value] as the tables give it: `win in 3`, `loss or draw`
 * @property {Info} [info]
 */

/** The engine's most lines. Only a turn of Vigman can have more moves. */
const ALL_LINES = 256;
/** Every move gets this much, before the best ones get all the time. */
const SURVEY_LIMITS = "nodes 2000000";
/** An analysis that is left alone ends in time, to spare a battery. */
const LIMITS = "depth 60 movetime 1800000";
const HINT_LIMITS = "movetime 400";

export class Analysis {
  /** The deepest word on each move, the best first. @type {Map<string, Info>} */
  #infos = new Map();
  /** @type {{move: string, value: string}[]} */
  #tables = [];
  /** The place at which a hint was asked for. */
  #hintPlace = "";
  #job;
  #desk;
  #searcher;
  #supply;
  #listener;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("./engine.js").Engine} searcher
   * @param {import("./supply.js").Supply} supply
   * @param {import("./job.js").Listener} listener
   */
  constructor(desk, searcher, supply, listener) {
    this.#desk = desk;
    this.#searcher = searcher;
    this.#supply = supply;
    this.#listener = listener;
    this.#job = new Job(listener);
  }

  /** The best first. */
  get lines() {
    return [...this.#infos.values()];
  }

  /** The best first. @returns {Judged[]} */
  get moves() {
    if (this.#tables.length === 0)
      return this.lines.map((info) => ({ move: info.moves[0], verdict: info.verdict, info }));
    return this.#tables.map(({ move, value }) => {
      const verdict = /** @type {Judged["verdict"]} */ (value.includes(" or ") ? "unclear" : value.split(" ")[0]);
      return { move, verdict, value, info: this.#infos.get(move) };
    });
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
   * @param {number} count the lines to search deeply; with none it searches only for a hint
   * @param {boolean} mayHint
   */
  sync(count, mayHint) {
    const { game, visit, place, state } = this.#desk;
    const { ready, tables } = this.#supply;
    if (!this.hinting || !mayHint) this.#hintPlace = "";
    const wanted = (count > 0 || this.hinting) && this.#searcher.online && ready && state && !state.outcome;
    /** New tables start a new game, in which no score from before them is left. @param {number} lines */
    const setup = (lines) => ({
      ...game.setup(game.cursor, { ...FULL_STRENGTH, MultiPV: String(lines) }),
      game: `${visit} ${tables?.pieces}`,
    });
    const started = this.#job.want(wanted ? `${count} ${tables?.pieces} ${place}` : null, async (signal) => {
      const { tables: values, side, routes } = await this.#searcher.state(setup(count || 1), signal);
      /** @param {number} lines @param {string} limits */
      const search = (lines, limits) => this.#searcher.search(setup(lines), side, limits, signal, this.#collector());
      if (count === 0) return search(1, HINT_LIMITS);
      this.#tables = values ?? [];
      this.#listener.changed();
      if (routes.reduce((turns, lane) => turns * (lane.length || 1), 1) > count) await search(ALL_LINES, SURVEY_LIMITS);
      await search(count, LIMITS);
    });
    if (started) [this.#infos, this.#tables] = [new Map(), []];
  }

  /** Takes a search's lines, once it is as deep as the one before. */
  #collector() {
    const reached = this.lines[0]?.depth ?? 0;
    return (/** @type {Info} */ info) => {
      if (info.depth < reached) return;
      const others = this.lines.filter((other) => other.moves[0] !== info.moves[0]);
      others.splice(info.number - 1, 0, info);
      this.#infos = new Map(others.map((line) => [line.moves[0], line]));
      this.#listener.changed();
    };
  }
}
