// The fields for a move's comments and signs, and for the game's tags.

import { SIGN_GROUPS } from "../model/commands.js";
import { proseOf } from "../model/comments.js";
import { ROOT } from "../model/game.js";
import { isWord, word } from "../text/language.js";
import { byId, choice, element, field, showOnly, whenChanged } from "./dom.js";
import { signText } from "./format.js";

/** @typedef {import("../model/game.js").Game} Game */

const USUAL_TAGS = ["White", "Black", "Event", "Site", "Date", "Round"];

const drawSignButtons = whenChanged(() => {
  const buttons = SIGN_GROUPS.flat().map((nag) => choice("", nag, signText([nag]).trim()));
  for (const button of buttons) {
    const name = `sign${button.getAttribute("value")}`;
    if (isWord(name)) button.title = word(name);
  }
  byId("signs").replaceChildren(...buttons);
});

export const drawNotes = whenChanged((/** @type {Game} */ game) => {
  const node = game.node();
  for (const place of /** @type {const} */ (["comments", "preface"])) {
    // What is being typed may end in a space that the game does not keep.
    if (proseOf([field(place).value]) !== proseOf(node[place])) field(place).value = proseOf(node[place]);
  }
  const hasPreface = node.preface.length > 0 || document.activeElement === field("preface");
  showOnly({ preface: game.variationStart() === game.cursor || hasPreface });
  drawSignButtons();
  for (const button of byId("signs").children) {
    button.toggleAttribute("disabled", game.cursor === ROOT);
    button.setAttribute("aria-pressed", String(node.nags.includes(Number(button.getAttribute("value")))));
  }
});

/** @param {Game} game */
export function drawTags(game) {
  const { tags, result } = game.heading;
  const names = new Set([...USUAL_TAGS, ...tags.map(([name]) => name)]);
  const rows = [...names].map((name) => {
    const input = Object.assign(document.createElement("input"), { name, value: game.tag(name) });
    const key = name.toLowerCase();
    return element(
      "label",
      "",
      element("span", "", USUAL_TAGS.includes(name) && isWord(key) ? word(key) : name),
      input,
    );
  });
  byId("tag-list").replaceChildren(...rows);
  field("tag-result").value = result;
  field("tag-result").disabled = game.runningMatch() !== null;
}
