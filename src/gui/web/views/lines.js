// The analysis panel: the score, the bar, and every legal move with its verdict and its line.

import { tableValue, word } from "../text/language.js";
import { byId, choice, element, field, setText } from "./dom.js";

const SHOWN_PLIES = 16;

/** The rows stay while their text changes. @param {import("../control/analysis.js").Judged[]} moves */
function drawRows(moves) {
  const box = byId("lines");
  while (box.children.length > moves.length) box.lastChild?.remove();
  while (box.children.length < moves.length)
    box.append(choice("", "", element("i", ""), element("b", ""), element("span", "")));
  for (const [at, row] of [...box.children].entries()) {
    // A row that is being pressed goes on saying what the press will play.
    if (row.matches(":active")) continue;
    const [{ move, verdict, value, info }, [label, score, line]] = [moves[at], row.children];
    row.setAttribute("value", move);
    label.className = `verdict ${verdict}`;
    setText(label, value ? tableValue(value) : word(verdict));
    setText(score, value ? "" : (info?.score.text ?? ""));
    setText(line, info?.moves.slice(0, SHOWN_PLIES).join(" ") ?? move);
  }
}

/**
 * @param {import("../control/analysis.js").Analysis} analysis
 * @param {{analyse: boolean, lines: number}} settings
 */
export function drawAnalysis({ lines, moves }, settings) {
  const best = settings.analyse ? lines[0] : undefined;
  setText(byId("score"), best?.score.text ?? "");
  const progress = best ? word("progress", best.depth, (best.speed / 1e6).toFixed(1)) : "";
  setText(byId("search-info"), settings.analyse ? progress : word("analysisOff"));
  field("analyse").checked = settings.analyse;
  if (document.activeElement !== field("line-count")) field("line-count").value = String(settings.lines);
  byId("lines").hidden = !settings.analyse;
  drawRows(settings.analyse ? moves : []);
}

/** @param {number | undefined} expected White's; the bar stays as it is without one @param {boolean} flipped */
export function drawBar(expected, flipped) {
  byId("bar").classList.toggle("flipped", flipped);
  if (expected !== undefined) byId("bar-white").style.height = `${100 * expected}%`;
}
