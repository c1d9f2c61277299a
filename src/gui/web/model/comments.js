// What PDN comments hold: prose, and commands such as `[%clk 0:04:55]` and `[%eval 0.35]`.

/**
 * @typedef {import("./game.js").Game} Game
 * @typedef {import("./game.js").Side} Side
 * @typedef {{text: string, expected: number}} Score with White's expected result under best play, from 0 to 1
 */

const COMMAND = /\[%\w+[^[\]]*\]/g;
const SCORE = /\[%(eval|wdl) [^[\]]*\]/g;
/** In men: the lead that reaches the edge of a graph, where a score comes without its chances. */
const GRAPH_EDGE = 2;
/** In men: a score beyond this is a win that the tables know without its length. */
const CERTAIN = 50;

/** @param {string[]} comments */
export const proseOf = (comments) =>
  comments
    .map((comment) => comment.replace(COMMAND, "").trim())
    .filter(Boolean)
    .join("\n");

/** Replaces the prose and keeps the commands. @param {string[]} comments @param {string} prose */
export function withProse(comments, prose) {
  const commands = comments.flatMap((comment) => comment.match(COMMAND) ?? []);
  return [prose.trim(), ...commands.filter((command) => !prose.includes(command))].filter(Boolean);
}

/** @param {string[]} comments */
export const withoutScore = (comments) => comments.map((comment) => comment.replace(SCORE, "").trim()).filter(Boolean);

/** The last such command's argument. @param {string[]} comments @param {string} name */
function argument(comments, name) {
  const found = comments
    .join("")
    .match(COMMAND)
    ?.findLast((command) => command.startsWith(`[%${name} `));
  return found?.slice(name.length + 3, -1).trim();
}

/** @param {number} men White's lead */
function scoreText(men) {
  if (Math.abs(men) > CERTAIN) return men > 0 ? "1–0" : "0–1";
  return (men > 0 ? "+" : "") + men.toFixed(2);
}

/** The engine's `cp` or `mate` for White, or else a result that it knows. @param {{cp?: number, mate?: number} | null} score @param {string | null} [result] */
export function engineScoreText(score, result) {
  if (result === "draw") return "½–½";
  return score?.mate
    ? `#${score.mate}`
    : scoreText(score ? (score.cp ?? 0) / 100 : result === "win" ? Infinity : -Infinity);
}

/** The share of a point that the engine's chances come to. @param {number[]} chances of a win, a draw and a loss */
export const expectedOf = ([win, draw, loss]) => (win + draw / 2) / (win + draw + loss);

/**
 * A move's score, and its height in a graph: White's expected result by the review's chances. Other programs
 * write none, and their scores are drawn as they are.
 * @param {string[]} comments @returns {{text: string, height: number} | null}
 */
export function scoreOf(comments) {
  const value = argument(comments, "eval")?.split(",")[0] ?? "";
  if (/^#-?\d+$/.test(value)) return { text: value, height: Number(value[1] !== "-") };
  const men = value === "win" ? Infinity : value === "loss" ? -Infinity : value ? Number(value) : NaN;
  if (Number.isNaN(men)) return null;
  const expected = expectedOf(argument(comments, "wdl")?.split(/\s+/).map(Number) ?? []);
  const height = Number.isFinite(expected) ? expected : 0.5 + men / GRAPH_EDGE / 2;
  return { text: scoreText(men), height: Math.min(1, Math.max(0, height)) };
}

/** @param {string | undefined} text hours, minutes and seconds */
function millisOf(text) {
  if (!text || !/^\d+(:\d+){1,2}(\.\d+)?$/.test(text)) return null;
  return Math.round(1000 * text.split(":").reduce((sum, part) => sum * 60 + Number(part), 0));
}

/**
 * The time that a side had left after its move: from `%clk`, or from `%clock w0:03:00 B0:02:58`.
 * @param {string[]} comments @param {Side} side
 */
export function clockOf(comments, side) {
  const both = argument(comments, "clock")?.split(/\s+/);
  return millisOf(argument(comments, "clk") ?? both?.find((time) => time[0]?.toLowerCase() === side[0])?.slice(1));
}

/** A side's last recorded time on the way to a node. @param {Game} game @param {number} id @param {Side} side */
export function clockAt(game, id, side) {
  for (const step of game.path(id).reverse()) {
    const time = game.sideToMove(step) === side ? null : clockOf(game.node(step).comments, side);
    if (time !== null) return time;
  }
  return null;
}

/** @param {number} millis */
export function clockCommand(millis) {
  const time = new Date(Math.max(0, millis)).toISOString();
  return `[%clk ${Number(time.slice(11, 13))}${time.slice(13, 21)}]`;
}
