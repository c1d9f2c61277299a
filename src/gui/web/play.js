// A game against the engine: whose turn it is, the clocks, and how it ends.

import { byId, complain, dialog, field, onClick } from "./dom.js";
import { Game } from "./game.js";
import { word } from "./words.js";

/**
 * @typedef {import("./engine.js").Side} Side
 * @typedef {{human: Side, level: number, clocks: Record<Side, number> | null, increment: number,
 *   over: boolean, ending: string}} Match
 */

/** The `Skill Level` of each of the board's levels. */
const SKILLS = [0, 3, 6, 9, 12, 15, 18, 20];
/** Without a clock the engine takes this many milliseconds at most. */
const MOVE_TIME = 1000;

/** @param {Side} side */
export const opposite = (side) => (side === "white" ? "black" : "white");

/** @param {number} millis */
function clockText(millis) {
  const seconds = Math.max(0, millis) / 1000;
  const whole = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
  return seconds < 10 ? `${whole}.${Math.floor(seconds * 10) % 10}` : whole;
}

export class Play {
  /** @type {Match | null} */
  match = null;
  #lastTick = performance.now();

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    byId("play-level").append(...SKILLS.map((_, index) => new Option(String(index + 1), String(index + 1), index === 2, index === 2)));
    onClick("new-game", () => dialog("play-dialog").showModal());
    onClick("play-start", () => this.#start());
    onClick("resign", () => this.match && this.#finish(opposite(this.match.human), "resigned"));
    setInterval(() => this.#tick(), 100);
  }

  isRunning() {
    return this.match !== null && !this.match.over;
  }

  /** The side to move at the end of the game. @returns {Side} */
  #mover() {
    return this.app.game.end().ply % 2 === 0 ? "white" : "black";
  }

  /** In a running game a person moves only their own side, and only at its end. */
  allowsMove() {
    const { game } = this.app;
    return !this.isRunning() || (game.cursor === game.end() && this.#mover() === this.match?.human);
  }

  async #start() {
    const { app } = this;
    const [human, level] = [/** @type {Side} */ (field("play-side").value), Number(field("play-level").value)];
    const [minutes, increment = 0] = field("play-clock").value.split("+").map(Number);
    const game = Game.blank(app.state.variant, field("play-from").value === "here" ? app.state.fen : "startpos");
    const names = [word("you"), `shashki (${word("level").toLowerCase()} ${level})`];
    game.heading.tags = [["White", names[Number(human === "black")]], ["Black", names[Number(human === "white")]]];
    const clocks = minutes ? { white: minutes * 60_000, black: minutes * 60_000 } : null;
    dialog("play-dialog").close();
    app.settings.flipped = human === "black";
    await app.load(game, { human, level, clocks, increment: increment * 1000, over: false, ending: "" });
  }

  /** Call before a move is added to the game. */
  pressClock() {
    this.#tick();
    if (this.isRunning() && this.match?.clocks) this.match.clocks[this.#mover()] += this.match.increment;
  }

  /** Ends the game if the rules say so, or lets the engine move if it is its turn. */
  async proceed() {
    const { match, app } = this;
    if (!match || match.over) return;
    const [game, end] = [app.game, app.game.end()];
    const { outcome } = await app.rules.state(game.setup(end));
    if (match !== this.match || match.over || end !== app.game.end()) return;
    if (outcome) return this.#finish(outcome.winner, "");
    if (this.#mover() === match.human) return;
    const { clocks, increment } = match;
    const limits = clocks ? `wtime ${Math.floor(clocks.white)} btime ${Math.floor(clocks.black)} winc ${increment} binc ${increment}` : `movetime ${MOVE_TIME}`;
    const options = { MultiPV: "1", "Skill Level": String(SKILLS[match.level - 1]), OwnBook: String(match.level > 3) };
    // An instant reply would hide the move that it answers.
    const [move] = await Promise.all([app.searcher.search(game.setup(end, options), limits), new Promise((done) => setTimeout(done, 250))]);
    if (!move || match !== this.match || match.over || end !== app.game.end()) return;
    this.pressClock();
    await app.goTo(end.child(move), true);
    await this.proceed();
  }

  /** Goes back to the person's last turn. */
  async takeBack() {
    const { match, app } = this;
    const own = app.game.end().path().findLast((node) => (node.ply % 2 === 1) === (match?.human === "white"));
    if (!match || !own?.parent) return;
    app.searcher.stop();
    own.parent.children = [];
    await app.goTo(own.parent);
  }

  /**
   * @param {Side | null} winner
   * @param {string} ending the word for it, if the rules did not end the game
   */
  async #finish(winner, ending) {
    if (!this.match) return;
    Object.assign(this.match, { over: true, ending });
    this.app.game.heading.result = winner ? (winner === "white" ? "1-0" : "0-1") : "1/2-1/2";
    await this.app.goTo(this.app.game.end());
  }

  #tick() {
    const passed = performance.now() - this.#lastTick;
    this.#lastTick += passed;
    const clocks = this.match?.clocks;
    if (clocks && this.isRunning()) {
      clocks[this.#mover()] -= passed;
      if (clocks[this.#mover()] <= 0) this.#finish(opposite(this.#mover()), "onTime").catch(complain);
    }
    this.drawPlayers();
  }

  drawPlayers() {
    const { game, settings } = this.app;
    for (const side of /** @type {Side[]} */ (["white", "black"])) {
      const [name, clock] = byId((side === "white") === settings.flipped ? "player-top" : "player-bottom").children;
      const text = game.tag(side === "white" ? "White" : "Black") || word(side);
      if (name.textContent !== text) name.textContent = text;
      clock.textContent = this.match?.clocks ? clockText(this.match.clocks[side]) : "";
      clock.classList.toggle("running", this.isRunning() && this.#mover() === side);
    }
  }
}
