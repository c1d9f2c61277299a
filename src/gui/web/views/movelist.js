// The move list: the main line in two columns, with comments and variations between its rows.

import { clockOf, proseOf, scoreOf } from "../model/comments.js";
import { ROOT, opposite } from "../model/game.js";
import { byId, choice, element, whenChanged } from "./dom.js";
import { clockText, resultText, signText } from "./format.js";

/** @typedef {import("../model/game.js").Game} Game */

/** @param {string[]} comments */
function prose(comments) {
  const text = proseOf(comments);
  return text ? [element("span", "comment", text)] : [];
}

/** @param {Game} game @param {number} id */
const byWhite = (game, id) => game.sideToMove(id) === "black";

/** @param {Game} game @param {number} id */
const numberOf = (game, id) => String(Math.ceil(game.node(id).ply / 2));

/** @param {Game} game @param {number} id @param {string} prefix @param {Node[]} notes */
function move(game, id, prefix, ...notes) {
  const { text, nags } = game.node(id);
  const classes = ["move", ...nags.map((nag) => `nag${nag}`)].join(" ");
  return choice(classes, id, element("span", "", prefix + text + signText(nags)), ...notes);
}

/** @param {Game} game @param {number} id */
function mainMove(game, id) {
  const { comments } = game.node(id);
  const time = clockOf(comments, opposite(game.sideToMove(id)));
  const notes = [scoreOf(comments)?.text ?? "", time === null ? "" : clockText(time)].filter(Boolean);
  return move(game, id, "", ...notes.map((note) => element("small", "", note)));
}

/** @param {Game} game @param {number} first @returns {(Node | string)[]} */
function variation(game, first) {
  return [first, ...game.continuation(first)].flatMap((id) => {
    const { preface, comments } = game.node(id);
    const number = numberOf(game, id);
    const prefix = byWhite(game, id) ? `${number}. ` : id === first ? `${number}… ` : "";
    const others = id === first ? [] : game.siblings(id).slice(1);
    const nested = others.flatMap((other) => ["(", ...variation(game, other), ") "]);
    return [...prose(preface), move(game, id, prefix), " ", ...prose(comments), ...nested];
  });
}

/** @param {Game} game */
function rows(game) {
  const list = document.createDocumentFragment();
  let rowIsOpen = false;
  const aside = (/** @type {Node[]} */ parts) => {
    if (parts.length === 0) return;
    list.append(element("div", "aside", ...parts));
    rowIsOpen = false;
  };
  aside(prose(game.node(ROOT).comments));
  for (const id of game.continuation()) {
    aside(prose(game.node(id).preface));
    if (!rowIsOpen) list.append(element("span", "number", numberOf(game, id)));
    if (!rowIsOpen && !byWhite(game, id)) list.append(element("span", "gap", "…"));
    list.append(mainMove(game, id));
    rowIsOpen = byWhite(game, id);
    const others = game.siblings(id).slice(1);
    aside([...prose(game.node(id).comments), ...others.map((other) => element("div", "", ...variation(game, other)))]);
  }
  if (game.result !== "*") list.append(element("div", "result", resultText(game.result)));
  return list;
}

export class MoveList {
  #root = byId("moves");
  /** @type {(game: Game, nodes: unknown) => void} */
  #mark = whenChanged((game) => {
    this.#root.querySelector(".current")?.classList.remove("current");
    const current = this.#root.querySelector(`[value="${game.cursor}"]`);
    current?.classList.add("current");
    // Scrolls the list, and not the page.
    this.#root.scrollTop = current instanceof HTMLElement ? current.offsetTop - this.#root.clientHeight / 2 : 0;
  });
  /** @type {unknown[]} */
  #drawn = [];

  /** @param {Game} game @param {string} layout what the list's height depends on */
  draw(game, layout) {
    if (game.nodes !== this.#drawn) this.#root.replaceChildren(rows(game));
    this.#drawn = game.nodes;
    this.#mark(game, layout);
  }
}
