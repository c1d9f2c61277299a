// The list of games. Only its first rows exist until it is scrolled, so its length costs nothing.

import { collectionName } from "../storage/entries.js";
import { language, word, wordOr } from "../text/language.js";
import { byId, choice, element, field, replaceChanged, setText, showOnly, whenChanged } from "./dom.js";
import { resultText } from "./format.js";

/** @typedef {import("../control/shelf.js").Item} Item */

const PAGE = 100;

/** A game without players or event is known by its position, if it was set up. @param {Item} item */
function titleOf({ white, black, event, variant, fen }) {
  if (white || black) return `${white || "?"} – ${black || "?"}`;
  const counts = fen
    .split(":")
    .slice(1)
    .map((pieces) => pieces.match(/\d+/g)?.length ?? 0);
  return (
    event || (fen ? word("setUp", ...counts, word(fen[0] === "W" ? "whiteToMove" : "blackToMove")) : wordOr(variant))
  );
}

/** @param {Item} item @param {boolean} current */
function row(item, current) {
  const { key, event, date, result, variant, plies, fen, changed } = item;
  const title = titleOf(item);
  const when = changed && new Date(changed).toLocaleString(language(), { dateStyle: "short", timeStyle: "short" });
  const length = plies > 0 || !fen ? word("moveCount", Math.ceil(plies / 2)) : fen;
  const facts = [event, date.replace(/[?.]+$/, "") || when, changed && wordOr(variant), length].filter(
    (fact) => fact && fact !== title,
  );
  const score = element("b", "", result === "*" ? "" : resultText(result));
  const open = choice(
    current ? "game current" : "game",
    key,
    element("span", "", title),
    score,
    element("small", "", facts.join(" · ")),
  );
  const remove = choice("remove", key, "×");
  remove.title = remove.ariaLabel = word("deleteGame");
  // Only the user's own games have a time of change.
  return element("li", "", open, ...(changed ? [remove] : []));
}

export class GameList {
  #root = byId("game-list");
  #shown = PAGE;
  #shelf;

  /** @param {import("../control/shelf.js").Shelf} shelf */
  constructor(shelf) {
    this.#shelf = shelf;
    this.#root.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight, children } = this.#root;
      if (scrollTop + 3 * clientHeight <= scrollHeight || children.length < this.#shown) return;
      this.#shown += PAGE;
      this.#fill();
    });
  }

  #fill() {
    const items = this.#shelf.items();
    replaceChanged(
      this.#root,
      items.slice(0, this.#shown).map((item) => row(item, this.#shelf.isOnBoard(item))),
    );
    setText(byId("game-count"), word("gameCount", items.length));
  }

  /** @type {(...whatTheRowsShow: unknown[]) => void} */
  #drawRows = whenChanged(() => this.#fill());
  /** @type {(source: string, query: unknown) => void} */
  #rewind = whenChanged(() => {
    [this.#shown, this.#root.scrollTop] = [PAGE, 0];
  });

  #drawSources = whenChanged((/** @type {string} */ collections, /** @type {string} */ source) => {
    const options = JSON.parse(collections).map((/** @type {string[]} */ [name, key]) => new Option(name, key));
    field("source").replaceChildren(new Option(word("myGames"), ""), ...options);
    field("source").value = source;
  });

  /**
   * @param {import("../storage/entries.js").CollectionSummary[]} collections
   * @param {import("../model/document.js").GameDocument} open
   */
  draw(collections, open) {
    const shelf = this.#shelf;
    this.#drawSources(JSON.stringify(collections.map(({ key }) => [collectionName(key), key])), shelf.source);
    this.#rewind(shelf.source, shelf.query);
    this.#drawRows(shelf.items(), open.key, open.source);
    for (const [name, value] of Object.entries(shelf.query)) {
      if (document.activeElement !== field(`query-${name}`)) field(`query-${name}`).value = value;
    }
    showOnly({ "remove-collection": shelf.source !== "" });
  }
}
