// A game against the engine: whose turn it is, the clocks, and how it ends.

import { CONSEQUENCE } from "../model/document.js";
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
const FIRST_LEVEL_WITH_BOOK = 4;
/** Without a clock the engine takes this many milliseconds at most. */
const MOVE_TIME = 1000;
/** An instant reply would hide the move that it answers. */
const LEAST_MOVE_TIME = 250;
/** A longer gap between two ticks means that the device slept, which costs nobody time. */
const LONGEST_TICK = 2000;
/** The engine takes a draw if it expects at most this share of a point: before move 20, and after. */
const DRAW_SHARES = [0.35, 0.55];

export class Play {
  /** The sitting during which the match may run; any other finds it paused. */
  #resumed = "";
  /** The game as a match left it. @type {Game | null} */
  #ended = null;
  /** The document whose clock is going. @type {import("../model/document.js").GameDocument | null} */
  #timed = null;
  #lastTick = performance.now();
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

  get match() {
    return this.#desk.game.runningMatch();
  }

  get wantsBook() {
    return (this.match?.level ?? 0) >= FIRST_LEVEL_WITH_BOOK;
  }

  get paused() {
    return this.match !== null && this.#resumed !== this.#sitting();
  }

  /** A match stops when another game is opened, and when another tab takes it up. */
  #sitting() {
    return `${this.#desk.visit} ${this.#desk.document.followed}`;
  }

  /** The board then takes no move, since one that was on its way was meant for the match. */
  get justEnded() {
    return this.#ended === this.#desk.game;
  }

  analyse() {
    this.#ended = null;
  }

  /** The side whose clock is going. */
  get ticking() {
    return this.#timed === this.#desk.document && this.match ? this.#mover() : null;
  }

  #mover() {
    return this.#desk.game.sideToMove(this.#desk.game.end());
  }

  /** In a running game a person moves only their own side, and only at its end. */
  allowsMove() {
    const { game } = this.#desk;
    return this.match ? game.cursor === game.end() && this.#mover() === this.match.human : !this.justEnded;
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
    this.#desk.openDraft(game, human === "black");
    this.resume();
  }

  /** The save tells any other tab that has the match to leave it. */
  resume() {
    this.#resumed = this.#sitting();
    if (this.match) this.#desk.keep();
  }

  pause() {
    this.#resumed = "";
  }

  /** Saves the time that the move has taken so far. */
  keepClock() {
    this.#charge();
    const document = this.#timed;
    if (document?.key && document.spent > 0 && document.game.runningMatch()?.clocks) this.#desk.keep(document);
  }

  /** @param {string} text @param {boolean} slide */
  move(text, slide) {
    this.tick();
    if (!this.match) return;
    this.#desk.change(matchMove(text, this.#stopClock()), { slide });
    this.#resumed = this.#sitting();
  }

  takeBack() {
    this.#stopClock();
    this.#desk.change(takeBack);
    this.#resumed = this.#sitting();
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
    if (share <= DRAW_SHARES[Number(game.path(end).length >= 40)]) this.#finish(null, "agreed");
    else this.#listener.tell(word("drawDeclined"));
  }

  /** @param {boolean} possible false while the engine is out of reach or lacks its files, or the board shows something else */
  sync(possible) {
    this.#charge();
    const { game, visit, document } = this.#desk;
    const { match } = this;
    const timed = match && possible && !this.paused ? document : null;
    // A match that another tab has taken up is that tab's to save.
    if (timed !== this.#timed && (this.#timed !== document || !this.paused)) this.keepClock();
    this.#timed = timed;
    const key = timed && `${visit} ${game.setup(game.end()).position}`;
    this.#job.want(key, async (signal) => match && this.#proceed(match, signal));
  }

  /** Only the person can lose on time: an engine that overruns was held up by the device. */
  tick() {
    this.#charge();
    const side = this.ticking;
    if (side && !this.paused && side === this.match?.human && (this.timeLeft(side) ?? 1) <= 0)
      this.#finish(opposite(side), "onTime");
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
    const options = {
      ...FULL_STRENGTH,
      "Skill Level": String(SKILLS[level - 1]),
      OwnBook: String(this.wantsBook && this.#supply.hasBook),
    };
    const setup = { ...game.setup(game.end(), options), game: document };
    const [move] = await Promise.all([this.#searcher.search(setup, side, limits, signal), delay(LEAST_MOVE_TIME)]);
    signal.throwIfAborted();
    this.move(move, true);
  }

  /** @param {Side | null} winner @param {Match["ending"]} ending */
  #finish(winner, ending) {
    this.#desk.change(finish(winner, ending, this.#stopClock()), { step: ending === "rules" ? CONSEQUENCE : "" });
    this.#ended = this.#desk.game;
  }
}
