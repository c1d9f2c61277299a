// A game in the nested form that the back end turns into PDN and back.

import { Game, ROOT } from "./game.js";

/**
 * @typedef {{comments: string[], nodes: NodeTree[]}} LineTree
 * @typedef {{text: string, nags: number[], comments: string[], variations: LineTree[]}} NodeTree
 * @typedef {Omit<import("./game.js").Heading, "closed" | "earned"> & {line: LineTree}} GameTree
 */

/** @param {GameTree} tree */
export function fromTree({ line, ...heading }) {
  const game = Game.blank(heading.variant, { ...heading, closed: heading.result !== "*" && line.nodes.length > 0 });
  game.update(ROOT, { comments: line.comments });
  graft(game, ROOT, { ...line, comments: [] });
  game.heading = { ...game.heading, earned: game.end() };
  return game;
}

/** Adds a line after the node `start`. @param {Game} game @param {number} start @param {LineTree} line */
export function graft(game, start, line) {
  let parent = start;
  for (const { text, nags, comments, variations } of line.nodes) {
    const id = game.append(parent, text);
    game.update(id, { nags, comments, preface: parent === start ? line.comments : [] });
    for (const variation of variations) graft(game, parent, variation);
    parent = id;
  }
}

/** @param {Game} game @returns {GameTree} */
export function toTree(game) {
  const { variant, fen, firstNumber, drawRules, lastPieceLoses } = game.heading;
  const { comments, nodes } = lineOf(game, game.continuation());
  const line = { comments: [...game.node(ROOT).comments, ...comments], nodes };
  return { variant, fen, firstNumber, tags: game.tags, result: game.result, drawRules, lastPieceLoses, line };
}

/** @param {Game} game @param {number[]} ids @returns {LineTree} */
function lineOf(game, ids) {
  const nodes = ids.map((id, at) => {
    const { text, nags, comments } = game.node(id);
    const [main, ...others] = game.siblings(id);
    const variations = id === main ? others.map((other) => lineOf(game, [other, ...game.continuation(other)])) : [];
    // Within a line PDN has one place between two moves, so a promoted variation's preface goes there.
    const nextPreface = at + 1 < ids.length ? game.node(ids[at + 1]).preface : [];
    return { text, nags, comments: [...comments, ...nextPreface], variations };
  });
  return { comments: ids.length > 0 ? game.node(ids[0]).preface : [], nodes };
}
