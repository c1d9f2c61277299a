// The move list: the main line in two columns, with comments and variations between its rows.

import { button, byId, element } from "./dom.js";

/** @typedef {import("./game.js").MoveNode} MoveNode */

const SIGNS = ["", "!", "?", "!!", "??", "!?", "?!"];
const SCORE = /\[%eval ([^\]]*)\]/;

/** @param {string[]} comments */
function commentSpans(comments) {
  const texts = comments.map((comment) => comment.replace(SCORE, "").trim()).filter(Boolean);
  return texts.map((text) => element("span", "comment", text));
}

/** @param {MoveNode} node */
const byWhite = (node) => node.ply % 2 === 1;

/** @param {MoveNode} node */
const numberOf = (node) => String(Math.ceil(node.ply / 2));

export class MoveList {
  /** @type {MoveNode | null} */
  #cursor = null;

  /** @param {(node: MoveNode) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
  }

  /** @param {import("./game.js").Game} game */
  draw(game) {
    this.#cursor = game.cursor;
    const list = byId("moves");
    const opening = commentSpans(game.root.comments);
    list.replaceChildren(...(opening.length > 0 ? [element("div", "aside", ...opening)] : []));
    let rowIsOpen = false;
    for (const node of game.root.continuation()) {
      if (!rowIsOpen) list.append(element("span", "number", numberOf(node)));
      if (!rowIsOpen && !byWhite(node)) list.append(element("span", "move", "…"));
      const score = SCORE.exec(node.comments.join())?.[1];
      list.append(this.#move(node, "", score));
      const asides = [...commentSpans(node.comments), ...node.siblings().slice(1).map((other) => element("div", "", ...this.#line(other)))];
      if (asides.length > 0) list.append(element("div", "aside", ...asides));
      rowIsOpen = byWhite(node) && asides.length === 0;
    }
    this.reveal();
  }

  /** Scrolls the list, and not the page, to the move on the board. */
  reveal() {
    const list = byId("moves");
    const current = list.querySelector(".current");
    list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  /**
   * @param {MoveNode} node
   * @param {string} prefix
   * @param {string} [score]
   */
  #move(node, prefix, score) {
    const classes = ["move", ...node.nags.map((nag) => `nag${nag}`), node === this.#cursor ? "current" : ""];
    const text = prefix + node.text + node.nags.map((nag) => SIGNS[nag] ?? "").join("");
    return button(classes.join(" "), () => this.onPick(node), text, ...(score ? [element("small", "", score)] : []));
  }

  /**
   * @param {MoveNode} first
   * @returns {(Node | string)[]}
   */
  #line(first) {
    return [first, ...first.continuation()].flatMap((node) => {
      const prefix = byWhite(node) ? `${numberOf(node)}. ` : node === first ? `${numberOf(node)}… ` : "";
      const nested = node === first ? [] : node.siblings().slice(1).flatMap((other) => ["(", ...this.#line(other), ") "]);
      return [...commentSpans(node.preface), this.#move(node, prefix), " ", ...commentSpans(node.comments), ...nested];
    });
  }
}
