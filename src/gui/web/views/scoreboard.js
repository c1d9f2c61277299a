// The players, their clocks, and a line on how the game stands.

import { SIDES, opposite } from "../model/game.js";
import { TERMINATIONS } from "../model/match.js";
import { word, wordOr } from "../text/language.js";
import { byId, setText } from "./dom.js";
import { clockText, resultText } from "./format.js";
import { dismiss } from "./notices.js";

/**
 * @typedef {import("../model/game.js").Game} Game
 * @typedef {import("../model/game.js").Side} Side
 * @typedef {import("../control/engine.js").State} State
 */

/** @type {Record<string, Side | null>} */
const WINNERS = { "1-0": "white", "0-1": "black", "1/2-1/2": null };

/** @param {Side | null} winner @param {Side} [human] */
function verdict(winner, human) {
  if (!winner) return word("drawn");
  return word(human ? (winner === human ? "youWon" : "youLost") : `${winner}Wins`);
}

/** @param {string} result @param {string} cause */
const because = (result, cause) => (cause ? `${result}: ${cause}` : result);

/** How the game ended, if it did at the cursor. @param {Game} game @param {State} state */
export function endingText(game, { outcome, routes, side }) {
  const atEnd = game.cursor === game.end();
  const human = atEnd ? game.match?.human : undefined;
  if (outcome) {
    const points = routes.length > 1 ? ` ${outcome.points.join("–")}` : "";
    const cause = outcome.code === "no_move" ? word(`${side}HasNoMove`) : wordOr(outcome.code, "");
    return because(verdict(outcome.winner, human) + points, cause);
  }
  const winner = WINNERS[game.result];
  if (game.result === "*" || !atEnd || !game.heading.closed) return "";
  if (winner === undefined) return resultText(game.result);
  const ending =
    game.match?.ending ?? Object.keys(TERMINATIONS).find((it) => TERMINATIONS[it] === game.tag("Termination"));
  const loser = winner && opposite(winner);
  const causes = loser
    ? { resigned: word(`${loser}Resigned`), onTime: word(`${loser}OutOfTime`) }
    : { agreed: word("agreed") };
  return because(
    verdict(winner, human),
    /** @type {Record<string, string | undefined>} */ (causes)[ending ?? ""] ?? "",
  );
}

/** Vigman's games that are over. @param {State} state */
export function boardsText({ boards = [] }) {
  if (boards.length < 2) return "";
  const texts = boards.map(
    (outcome, lane) =>
      outcome && word(lane ? "lightGame" : "darkGame", because(verdict(outcome.winner), wordOr(outcome.code, ""))),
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
  // Nothing may hide the end of a game.
  if (over && byId("status").textContent !== status) dismiss();
  setText(byId("status"), status);
  byId("status").classList.toggle("over", over);
  setText(byId("detail"), detail);
}
