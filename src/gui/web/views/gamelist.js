// The list of games. Only its first rows exist until it is scrolled, so its length costs nothing.

import { isWord, word } from "../text/language.js";
import { byId, choice, element, field, setText, showOnly, whenChanged } from "./dom.js";
import { resultText } from "./format.js";

/** @typedef {import("../control/shelf.js").Item} Item */

const PAGE = 100;

/** @param {Item} item @param {boolean} own */
function row({ key, white, black, event, date, result, variant, plies }, own) {
  const name = isWord(variant) ? word(variant) : variant;
  const title = white || black ? `${white || "?"} – ${black || "?"}` : event || name;
  const facts = [event, date.replace(/[?.]+$/, ""), own ? name : "", word("moveCount", Math.ceil(plies / 2))].filter(
    (fact) => fact && fact !== title,
  );
  const score = element("b", "", result === "*" ? "" : resultText(result));
  const open = choice("game", key, element("span", "", title), score, element("small", "", facts.join(" · ")));
  const remove = choice("remove", key, "×");
  remove.title = remove.ariaLabel = word("deleteGame");
  return element("li", "", open, ...(own ? [remove] : []));
}

export class GameList {
  #root = byId("game-list");
  /** @type {Item[]} */
  #items = [];
  #own = true;
  /** @type {string | null} */
  #current = null;

  constructor() {
    this.#root.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = this.#root;
      if (scrollTop + 3 * clientHeight > scrollHeight) this.#extend();
    });
  }

  #extend() {
    const shown = this.#root.children.length;
    this.#root.append(...this.#items.slice(shown, shown + PAGE).map((item) => row(item, this.#own)));
    this.#mark();
  }

  #mark() {
    for (const game of this.#root.querySelectorAll(".game"))
      game.classList.toggle("current", game.getAttribute("value") === this.#current);
  }

  #drawRows = whenChanged((/** @type {Item[]} */ items, /** @type {boolean} */ own) => {
    this.#items = items;
    this.#own = own;
    this.#root.replaceChildren();
    this.#extend();
    setText(byId("game-count"), word("gameCount", items.length));
  });

  #drawSources = whenChanged((/** @type {string} */ collections, /** @type {string} */ source) => {
    const options = JSON.parse(collections).map((/** @type {string[]} */ [name, key]) => new Option(name, key));
    field("source").replaceChildren(new Option(word("myGames"), ""), ...options);
    field("source").value = source;
  });

  /**
   * @param {import("../control/shelf.js").Shelf} shelf
   * @param {import("../storage/library.js").CollectionSummary[]} collections
   */
  draw(shelf, collections) {
    const current = shelf.current();
    this.#drawSources(JSON.stringify(collections.map(({ name, key }) => [name, key])), shelf.source);
    this.#drawRows(shelf.items(), !shelf.source);
    if (current !== this.#current) {
      this.#current = current;
      this.#mark();
    }
    for (const [name, value] of Object.entries(shelf.query)) {
      if (document.activeElement !== field(`query-${name}`)) field(`query-${name}`).value = value;
    }
    showOnly({ "remove-collection": shelf.source !== "" });
  }
}
