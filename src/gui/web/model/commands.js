// Every way in which a game can be edited. A command changes the copy that its document hands it.

import { withProse, withoutScore } from "./comments.js";
import { RESULT_TAGS, ROOT } from "./game.js";
import { graft } from "./tree.js";

/**
 * @typedef {import("./game.js").Game} Game
 * @typedef {import("./tree.js").NodeTree} NodeTree
 * @typedef {(game: Game) => void} Command
 */

/** A move has at most one sign of each group: how good it is, and how the position stands. */
export const SIGN_GROUPS = [
  [3, 1, 5, 6, 2, 4],
  [18, 16, 10, 13, 17, 19],
];

/** Plays a move at the cursor. @param {string} text @returns {Command} */
export const addMove = (text) => (game) => {
  let parent = game.cursor;
  const { closed, earned } = game.heading;
  const followsResult = parent === earned && game.node().children.length === 0;
  if (closed && followsResult && parent !== ROOT) {
    // A variation in PDN replaces a move, so what follows the end starts by repeating the last one.
    const last = game.node(parent);
    const twin = game.siblings(parent).find((id) => id !== parent && game.node(id).text === last.text);
    parent = twin ?? game.append(last.parent, last.text);
  }
  game.cursor = game.child(parent, text) ?? game.append(parent, text);
  // A result that was given before any move is that of the game which is being entered.
  if (!closed && followsResult) game.heading = { ...game.heading, earned: game.cursor };
};

/** Removes a move and all that follows it. @param {Game} game @param {number} id */
export function prune(game, id) {
  const { parent } = game.node(id);
  const doomed = game.subtree(id);
  game.update(parent, { children: game.siblings(id).filter((other) => other !== id) });
  for (const gone of doomed) game.nodes[gone] = null;
  if (!game.nodes[game.cursor]) game.cursor = parent;
}

/** Whether a result would go with a move. @param {Game} game @param {number} id */
export const leadsToResult = (game, id) =>
  game.heading.result !== "*" && game.subtree(id).includes(game.heading.earned);

/** Once its main line is another, a game is no longer the match that was played. @param {number} id @returns {Command} */
export const deleteFrom = (id) => (game) => {
  if (game.variationStart(id) === undefined) game.match = null;
  prune(game, id);
};

/** Lifts the variation at the cursor above the line that it branches from. @type {Command} */
export const promote = (game) => {
  const start = game.variationStart();
  if (start === undefined) return;
  game.update(game.node(start).parent, { children: [start, ...game.siblings(start).filter((id) => id !== start)] });
  if (game.variationStart() === undefined) game.match = null;
};

/** @param {"comments" | "preface"} place @param {string} prose @returns {Command} */
export const setProse = (place, prose) => (game) =>
  game.update(game.cursor, { [place]: withProse(game.node()[place], prose) });

/** @param {number} nag @returns {Command} */
export const toggleSign = (nag) => (game) => {
  const { nags } = game.node();
  const rivals = SIGN_GROUPS.find((group) => group.includes(nag)) ?? [nag];
  const kept = nags.filter((other) => !rivals.includes(other));
  game.update(game.cursor, { nags: nags.includes(nag) ? kept : [...kept, nag].sort((a, b) => a - b) });
};

/** An empty value removes the tag. @param {string} name @param {string} value @returns {Command} */
export const setTag = (name, value) => (game) => {
  if (RESULT_TAGS.test(name)) giveResult(game, game.result);
  const tags = game.heading.tags.slice();
  const at = tags.findIndex(([own]) => own.toLowerCase() === name.toLowerCase());
  if (value.trim()) tags[at < 0 ? tags.length : at] = [name, value.trim()];
  else if (at >= 0) tags.splice(at, 1);
  game.heading = { ...game.heading, tags };
};

/** Gives the main line a result, in place of any other and its tags. @param {Game} game @param {string} result */
export function giveResult(game, result) {
  if (result === game.result && result === game.heading.result) return;
  const [earned, tags] = [game.end(), game.heading.tags.filter(([name]) => !RESULT_TAGS.test(name))];
  game.heading = { ...game.heading, result, earned, tags, closed: result !== "*" && earned !== ROOT };
}

/** @param {string} result @returns {Command} */
export const setResult = (result) => (game) => {
  giveResult(game, result);
  game.match = null;
};

/**
 * A three-way merge, so that whatever was played or written during the review stays too.
 * @param {NodeTree[]} sent the main line as it went to the review
 * @param {NodeTree[]} reviewed the same line as it came back
 * @returns {Command}
 */
export const mergeReview = (sent, reviewed) => (game) => {
  let parent = ROOT;
  for (const [ply, before] of sent.entries()) {
    const id = game.child(parent, before.text);
    if (id === undefined) return;
    const [own, after] = [game.node(id), reviewed[ply]];
    const known = [...before.comments, ...withoutScore(before.comments), ...withoutScore(own.comments)];
    const isNew = (/** @type {string} */ comment) => !known.includes(comment) || withoutScore([comment]).length === 0;
    const signed = own.nags.some((nag) => SIGN_GROUPS[0].includes(nag));
    game.update(id, {
      comments: [...withoutScore(own.comments), ...after.comments.filter(isNew)],
      nags: signed ? own.nags : [...after.nags.filter((nag) => !before.nags.includes(nag)), ...own.nags],
    });
    for (const line of after.variations.slice(before.variations.length)) graft(game, parent, line);
    parent = id;
  }
};
