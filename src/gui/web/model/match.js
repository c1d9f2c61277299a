// The commands of a game against the engine.

import { giveResult, prune, setTag } from "./commands.js";
import { clockAt, clockCommand } from "./comments.js";
import { ROOT, resultOf } from "./game.js";

/**
 * @typedef {import("./commands.js").Command} Command
 * @typedef {import("./game.js").Match} Match
 */

/** The values of PDN's Termination tag. @type {Record<string, string>} */
export const TERMINATIONS = { resigned: "resignation", onTime: "time forfeit", agreed: "agreement" };

/** Plays a move at the end and presses the clock. @param {string} text @param {number} spent @returns {Command} */
export const matchMove = (text, spent) => (game) => {
  const [end, match] = [game.end(), game.match];
  const side = game.sideToMove(end);
  game.cursor = game.append(end, text);
  if (!match?.clocks) return;
  const left = Math.max(0, match.clocks[side] - Math.round(spent)) + match.increment;
  game.match = { ...match, clocks: { ...match.clocks, [side]: left } };
  game.update(game.cursor, { comments: [clockCommand(left)] });
};

/**
 * @param {import("./game.js").Side | null} winner @param {Match["ending"]} ending @param {number} spent
 * @returns {Command}
 */
export const finish = (winner, ending, spent) => (game) => {
  const [end, match] = [game.end(), game.match];
  if (!match) return;
  const side = game.sideToMove(end);
  const clocks = match.clocks && { ...match.clocks, [side]: Math.max(0, match.clocks[side] - Math.round(spent)) };
  game.match = { ...match, ending, clocks };
  giveResult(game, resultOf(winner));
  game.heading = { ...game.heading, closed: true };
  setTag("Termination", TERMINATIONS[ending] ?? "")(game);
  game.cursor = end;
};

/** Goes back to the person's last turn, with the clocks as they were then, and plays on. @type {Command} */
export const takeBack = (game) => {
  const { match } = game;
  if (!match) return;
  const own = game.continuation().findLast((id) => game.sideToMove(id) !== match.human);
  const turn = own === undefined ? ROOT : game.node(own).parent;
  for (const id of game.node(turn).children) prune(game, id);
  const clocks = match.initial && {
    white: clockAt(game, turn, "white") ?? match.initial.white,
    black: clockAt(game, turn, "black") ?? match.initial.black,
  };
  game.match = { ...match, ending: "", clocks };
  giveResult(game, "*");
  game.cursor = turn;
};
