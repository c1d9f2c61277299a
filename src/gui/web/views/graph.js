// The graph of a game's scores. It is drawn from the comments, so a reviewed file has it too.

import { scoreOf } from "../model/comments.js";
import { ROOT } from "../model/game.js";
import { byId, shape, whenChanged } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN] = [400, 56, 5];
const MISTAKES = [2, 4, 6];
/** @type {Record<string, number>} */
const POINTS = { "1-0": 1, "0-1": 0, "1/2-1/2": 0.5 };

/** @param {import("../model/game.js").Game} game @param {number} clientX the node under the pointer */
export function graphNodeAt(game, clientX) {
  const [box, line] = [byId("graph").getBoundingClientRect(), [ROOT, ...game.continuation()]];
  const share = (((clientX - box.left) / box.width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
  return line[Math.round(Math.min(1, Math.max(0, share)) * (line.length - 1))];
}

export const drawGraph = whenChanged((/** @type {import("../model/game.js").Game} */ game) => {
  const line = [ROOT, ...game.continuation()];
  const scores = line.map((id) => scoreOf(game.node(id).comments)?.height);
  let height = scores.find((score) => score !== undefined);
  if (height === undefined) return byId("graph").replaceChildren();
  // The move that ends a game has no score.
  scores[line.length - 1] ??= POINTS[game.result];
  const points = scores.map((score, ply) => {
    height = score ?? height ?? 0.5;
    return [
      MARGIN + ((WIDTH - 2 * MARGIN) * ply) / Math.max(1, line.length - 1),
      MARGIN + (HEIGHT - 2 * MARGIN) * (1 - height),
    ];
  });
  const dots = line.flatMap((id, ply) => {
    const nag = game.node(id).nags.find((own) => MISTAKES.includes(own));
    return nag ? [shape("circle", { class: `nag${nag}`, cx: points[ply][0], cy: points[ply][1], r: 3.5 })] : [];
  });
  const outline = [[0, HEIGHT], [0, points[0][1]], ...points, [WIDTH, points[line.length - 1][1]], [WIDTH, HEIGHT]];
  const x = points[line.indexOf(game.cursor)]?.[0] ?? -9;
  const cursor = shape("line", { x1: x, x2: x, y1: 0, y2: HEIGHT });
  byId("graph").replaceChildren(shape("polygon", { points: outline.join(" ") }), cursor, ...dots);
});
