// A game against the engine: whose turn it is, the clocks, and how it ends.

import { Game, opposite } from "../model/game.js";
import { finish, matchMove, takeBack } from "../model/match.js";
import { word } from "../text/language.js";
import { FULL_STRENGTH } from "./engine.js";
import { Job, delay } from "./job.js";

/**
 * @typedef {import("../model/game.js").Side} Side
 * @typedef {import("../model/game.js").Match} Match
 */

/** The `Skill Level` of each of the board's levels. */
export const SKILLS = [0, 3, 6, 9, 12, 15, 18, 20];
/** Without a clock the engine takes this many milliseconds at most. */
const MOVE_TIME = 1000;
/** An instant reply would hide the move that it answers. */
const LEAST_MOVE_TIME = 250;
/** A longer gap between two ticks means that the device slept, which costs nobody time. */
const LONGEST_TICK = 2000;
/** The engine takes a draw if it expects at most this share of a point: before move 20, and after. */
const DRAW_SHARES = [0.35, 0.55];

export class Play {
  /** The visit of the desk during which the match may run; any other finds it paused. */
  #resumedVisit = -1;
  #ticking = false;
  #lastTick = performance.now();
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

  get match() {
    return this.#desk.game.runningMatch();
  }

  get paused() {
    return this.match !== null && this.#resumedVisit !== this.#desk.visit;
  }

  /** The side whose clock is going. */
  get ticking() {
    return this.#ticking && this.match ? this.#mover() : null;
  }

  #mover() {
    return this.#desk.game.sideToMove(this.#desk.game.end());
  }

  /** In a running game a person moves only their own side, and only at its end. */
  allowsMove() {
    const { game } = this.#desk;
    return !this.match || (game.cursor === game.end() && this.#mover() === this.match.human);
  }

  /** @param {Side} side @returns {number | null} */
  timeLeft(side) {
    const clocks = this.#desk.game.match?.clocks;
    return clocks ? clocks[side] - (this.match && side === this.#mover() ? this.#desk.document.spent : 0) : null;
  }

  /** @param {{human: Side, level: number, clock: string, fen: string}} choice the clock as minutes+seconds */
  start({ human, level, clock, fen }) {
    const [minutes, seconds = 0] = clock.split("+").map(Number);
    const names = { [human]: word("you"), [opposite(human)]: word("engineName", level) };
    const today = new Date().toLocaleDateString("sv").replaceAll("-", ".");
    /** @type {[string, string][]} */
    const tags = [
      ["Date", today],
      ["White", names.white],
      ["Black", names.black],
    ];
    if (minutes) tags.push(["TimeControl", `${minutes * 60}+${seconds}`]);
    const game = Game.blank(this.#desk.game.heading.variant, { fen, tags });
    const clocks = minutes ? { white: minutes * 60_000, black: minutes * 60_000 } : null;
    game.match = { human, level, clocks, initial: clocks, increment: seconds * 1000, ending: "" };
    this.#desk.openNew(game, human === "black");
    this.resume();
  }

  resume() {
    this.#resumedVisit = this.#desk.visit;
    this.#listener.changed();
  }

  pause() {
    this.#resumedVisit = -1;
  }

  /** @param {string} text @param {boolean} slide */
  move(text, slide) {
    this.#desk.change(matchMove(text, this.#stopClock()), { slide });
    this.resume();
  }

  takeBack() {
    this.#stopClock();
    this.#desk.change(takeBack);
    this.resume();
  }

  resign() {
    if (this.match) this.#finish(opposite(this.match.human), "resigned");
  }

  async offerDraw() {
    const { game, document } = this.#desk;
    const [end, match] = [game.end(), this.match];
    if (!match) return;
    let white = 0.5;
    const setup = { ...game.setup(end, FULL_STRENGTH), game: document };
    await this.#searcher.search(
      setup,
      this.#mover(),
      "nodes 200000",
      undefined,
      (info) => (white = info.score.expected),
    );
    if (this.#desk.document !== document || this.#desk.game.end() !== end || !this.match) return;
    const share = match.human === "white" ? 1 - white : white;
    if (share <= DRAW_SHARES[Number(game.node(end).ply >= 40)]) this.#finish(null, "agreed");
    else this.#listener.tell(word("drawDeclined"));
  }

  /** @param {boolean} possible false while the engine is out of reach or the board shows something else */
  sync(possible) {
    this.#charge();
    const { game, visit } = this.#desk;
    const match = possible && !this.paused ? this.match : null;
    this.#ticking = match !== null;
    const key = match && `${visit} ${game.setup(game.end()).position}`;
    this.#job.want(key, async (signal) => match && this.#proceed(match, signal));
  }

  /** Only the person can lose on time: an engine that overruns was held up by the device. */
  tick() {
    this.#charge();
    const side = this.ticking;
    if (side && side === this.match?.human && (this.timeLeft(side) ?? 1) <= 0) this.#finish(opposite(side), "onTime");
  }

  #charge() {
    const passed = performance.now() - this.#lastTick;
    this.#lastTick += passed;
    if (this.ticking && !this.paused && passed < LONGEST_TICK) this.#desk.document.spent += passed;
  }

  /** @returns {number} the time that the turn took */
  #stopClock() {
    this.#charge();
    const { spent } = this.#desk.document;
    this.#desk.document.spent = 0;
    return spent;
  }

  /**
   * Ends the game if the rules say so, or lets the engine move if it is its turn.
   * @param {Match} match @param {AbortSignal} signal
   */
  async #proceed({ human, level, clocks, increment }, signal) {
    const { game, document } = this.#desk;
    const { outcome, side } = await this.#desk.stateOf(game.setup(game.end()), signal);
    signal.throwIfAborted();
    if (outcome) return this.#finish(outcome.winner, "rules");
    if (side === human) return;
    const left = (/** @type {Side} */ whose) => Math.floor(this.timeLeft(whose) ?? 0);
    const limits = clocks
      ? `wtime ${left("white")} btime ${left("black")} winc ${increment} binc ${increment}`
      : `movetime ${MOVE_TIME}`;
    const options = { ...FULL_STRENGTH, "Skill Level": String(SKILLS[level - 1]), OwnBook: String(level > 3) };
    const setup = { ...game.setup(game.end(), options), game: document };
    const [move] = await Promise.all([this.#searcher.search(setup, side, limits, signal), delay(LEAST_MOVE_TIME)]);
    signal.throwIfAborted();
    this.move(move, true);
  }

  /** @param {Side | null} winner @param {Match["ending"]} ending */
  #finish(winner, ending) {
    this.#desk.change(finish(winner, ending, this.#stopClock()));
  }
}
