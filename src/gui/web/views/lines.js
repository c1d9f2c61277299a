// The analysis panel: the score, the bar, the engine's lines and the tables' results.

import { tableValue, word } from "../text/language.js";
import { byId, choice, element, field, setText, whenChanged } from "./dom.js";

/** @typedef {import("../control/engine.js").Info} Info */

const SHOWN_PLIES = 16;

/** The rows stay while their text changes, and keep their room while they are empty. @param {Info[]} lines @param {number} count */
function drawRows(lines, count) {
  const box = byId("lines");
  while (box.children.length > count) box.lastChild?.remove();
  while (box.children.length < count) box.append(choice("", "", element("b", ""), element("span", "")));
  for (const [at, row] of [...box.children].entries()) {
    // A row that is being pressed goes on saying what the press will play.
    if (row.matches(":active") && lines[at]) continue;
    row.toggleAttribute("disabled", !lines[at]);
    row.setAttribute("value", lines[at]?.moves[0] ?? "");
    setText(row.children[0], lines[at]?.score.text ?? "");
    setText(row.children[1], lines[at]?.moves.slice(0, SHOWN_PLIES).join(" ") ?? "");
  }
}

const drawTables = whenChanged((/** @type {{move: string, value: string}[]} */ values) => {
  const chips = values.map(({ move, value }) => choice(value.split(" ")[0], move, `${move} ${tableValue(value)}`));
  byId("tables").replaceChildren(...chips);
});

/**
 * @param {{lines: Info[], tables: {move: string, value: string}[]}} analysis
 * @param {{analyse: boolean, lines: number}} settings
 */
export function drawAnalysis({ lines, tables }, settings) {
  const best = settings.analyse ? lines[0] : undefined;
  setText(byId("score"), best?.score.text ?? "");
  const progress = best ? word("progress", best.depth, (best.speed / 1e6).toFixed(1)) : "";
  setText(byId("search-info"), settings.analyse ? progress : word("analysisOff"));
  field("analyse").checked = settings.analyse;
  if (document.activeElement !== field("line-count")) field("line-count").value = String(settings.lines);
  drawRows(lines, settings.analyse ? settings.lines : 0);
  drawTables(tables);
}

/** @param {number | undefined} expected White's; the bar stays as it is without one @param {boolean} flipped */
export function drawBar(expected, flipped) {
  byId("bar").classList.toggle("flipped", flipped);
  if (expected !== undefined) byId("bar-white").style.height = `${100 * expected}%`;
}
