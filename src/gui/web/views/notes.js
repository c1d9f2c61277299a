// The fields for a move's comments and signs, and for the game's tags.

import { SIGN_GROUPS } from "../model/commands.js";
import { proseOf } from "../model/comments.js";
import { ROOT } from "../model/game.js";
import { TERMINATIONS } from "../model/match.js";
import { isWord, word, wordOr } from "../text/language.js";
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

/** PDN's values stay as they are in the file, and are shown in the page's language. @param {string} value */
function terminationField(value) {
  const known = Object.entries(TERMINATIONS).map(
    ([ending, name]) => new Option(wordOr(`ending-${ending}`, name), name),
  );
  const own = Object.values(TERMINATIONS).includes(value) ? [] : [new Option(value)];
  return Object.assign(element("select", "", ...own, ...known), { value });
}

/** @param {Game} game */
export function drawTags(game) {
  const names = new Set([...USUAL_TAGS, ...game.tags.map(([name]) => name)]);
  const rows = [...names].map((name) => {
    const value = game.tag(name);
    const input = name === "Termination" ? terminationField(value) : Object.assign(element("input", ""), { value });
    return element("label", "", element("span", "", wordOr(`tag-${name}`, name)), Object.assign(input, { name }));
  });
  byId("tag-list").replaceChildren(...rows);
  field("tag-result").value = game.result;
  field("tag-result").disabled = game.runningMatch() !== null;
}
