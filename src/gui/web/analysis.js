// The analysis panel: the score, the bar, the engine's lines and the tables' results.

import { button, byId, element } from "./dom.js";
import { word } from "./words.js";

/** @typedef {import("./engine.js").Info} Info */

/** The engine gives a table win without a distance as a score beyond this. */
const CERTAIN = 5000;

/**
 * @param {Info} info
 * @param {number} sign 1 with White to move, else -1
 */
function scoreText({ mate, score }, sign) {
  const value = sign * score;
  if (mate) return `#${value}`;
  if (Math.abs(value) > CERTAIN) return value > 0 ? "1–0" : "0–1";
  return (value > 0 ? "+" : "") + (value / 100).toFixed(2);
}

export class Analysis {
  /** @type {Info[]} */
  lines = [];

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
  }

  /** Analyses the position on the board if that is wanted, and otherwise empties the panel. */
  restart() {
    const { game, state, settings, searcher, play } = this.app;
    const wanted = settings.analyse && !play.isRunning();
    this.lines = [];
    // Room for the lines is kept while there are none, so that the move list does not jump.
    byId("lines").style.setProperty("--lines", String(wanted ? settings.lines : 0));
    this.#drawTables(wanted ? (state.tables ?? []) : []);
    this.#draw(wanted ? "" : word("analysisOff"));
    if (!wanted || state.outcome) {
      const winner = state.outcome?.winner;
      byId("bar-white").style.height = winner ? (winner === "white" ? "100%" : "0") : "50%";
    }
    if (!wanted) return;
    const options = { MultiPV: String(settings.lines), "Skill Level": "20", OwnBook: "false", UCI_ShowWDL: "true" };
    void searcher.search(game.setup(game.cursor, options), "infinite", (info) => {
      this.lines[info.number - 1] = info;
      this.#draw(`${word("depth")} ${info.depth} · ${(info.speed / 1e6).toFixed(1)} ${word("speed")}`);
    });
  }

  /** @param {string} caption */
  #draw(caption) {
    const { state, board } = this.app;
    const [best, sign] = [this.lines[0], state.side === "white" ? 1 : -1];
    byId("score").textContent = best ? scoreText(best, sign) : "";
    byId("search-info").textContent = caption;
    if (best) byId("bar-white").style.height = `${50 + sign * (100 * best.expected - 50)}%`;
    const row = (/** @type {Info} */ line) =>
      button("", () => this.app.playMove(line.moves[0]), element("b", "", scoreText(line, sign)), line.moves.slice(0, 12).join(" "));
    byId("lines").replaceChildren(...this.lines.map(row));
    const near = this.lines.filter((line) => best.expected - line.expected < 0.15);
    board.point(near.map((line) => ({ move: line.moves[0], kind: "line", weight: line === best ? 1 : 0.15 })));
  }

  /** @param {{move: string, value: string}[]} values */
  #drawTables(values) {
    const chips = values.map(({ move, value }) => {
      const words = value.split(" ");
      return button(words[0], () => this.app.playMove(move), `${move} ${words.map(word).join(" ")}`);
    });
    byId("tables").replaceChildren(...chips);
  }
}
