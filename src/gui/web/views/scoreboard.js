// The players, their clocks, and a line on how the game stands.

import { SIDES } from "../model/game.js";
import { isWord, word } from "../text/language.js";
import { byId, setText } from "./dom.js";
import { clockText, resultText } from "./format.js";

/**
 * @typedef {import("../model/game.js").Game} Game
 * @typedef {import("../model/game.js").Side} Side
 * @typedef {import("../control/engine.js").State} State
 * @typedef {import("../control/engine.js").Outcome} Outcome
 */

/** @type {Record<string, Side | null>} */
const WINNERS = { "1-0": "white", "0-1": "black", "1/2-1/2": null };

/** @param {Side | null} winner */
const verdict = (winner) => word(winner ? `${winner}Wins` : "drawn");

/** @param {Outcome} outcome @param {boolean} withPoints */
function outcomeText({ winner, points, code }, withPoints) {
  return `${verdict(winner)}${withPoints ? ` ${points.join("–")}` : ""}${isWord(code) ? `: ${word(code)}` : ""}`;
}

/** How the game ended, if it did at the cursor. @param {Game} game @param {State} state */
export function endingText(game, state) {
  if (state.outcome) return outcomeText(state.outcome, state.routes.length > 1);
  const { result } = game.heading;
  if (result === "*" || game.cursor !== game.end() || !(game.heading.closed || game.cursor > 0)) return "";
  const [winner, ending] = [WINNERS[result], game.match?.ending];
  if (winner === undefined) return resultText(result);
  if (ending === "agreed") return `${verdict(winner)}: ${word("agreed")}`;
  const loser = winner === "white" ? "black" : "white";
  if (ending === "resigned") return `${verdict(winner)}: ${word(`${loser}Resigned`)}`;
  return ending === "onTime" ? `${verdict(winner)}: ${word(`${loser}OutOfTime`)}` : verdict(winner);
}

/** Vigman's games that are over. @param {State} state */
export function boardsText({ boards = [] }) {
  if (boards.length < 2) return "";
  const texts = boards.map(
    (outcome, lane) => outcome && word(lane ? "lightGame" : "darkGame", outcomeText(outcome, false)),
  );
  return texts.filter(Boolean).join("\n");
}

/** @param {Game} game @param {(side: Side) => number | null} timeOf @param {Side | null} ticking */
export function drawPlayers(game, timeOf, ticking) {
  for (const side of SIDES) {
    const [name, clock] = byId(`player-${side}`).children;
    const time = timeOf(side);
    setText(name, game.tag(side) || word(side));
    setText(clock, time === null ? "" : clockText(time));
    clock.classList.toggle("running", ticking === side);
  }
}

/** @param {{status: string, over: boolean, detail: string}} lines */
export function drawStatus({ status, over, detail }) {
  setText(byId("status"), status);
  byId("status").classList.toggle("over", over);
  setText(byId("detail"), detail);
}
