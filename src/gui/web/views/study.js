// The study panel: the explorer's counts, the solver's verdict, the exercises and the state of the tables.

import { engineScoreText } from "../model/comments.js";
import { explain, word } from "../text/language.js";
import { byId, choice, element, field, replaceChanged, setText, showOnly, whenChanged } from "./dom.js";
import { resultText } from "./format.js";

/**
 * @typedef {import("../control/explorer.js").Findings} Findings
 * @typedef {import("../control/explorer.js").BookPage} BookPage
 */

/** @param {import("../control/explorer.js").Tally} tally */
function resultBar(tally) {
  const parts = /** @type {const} */ (["white", "draws", "black"])
    .filter((kind) => tally[kind] > 0)
    .map((kind) => {
      const part = element("span", kind, String(tally[kind]));
      part.style.flexGrow = String(tally[kind]);
      return part;
    });
  return element("span", "tally", ...parts);
}

/** @param {string} move @param {Findings | null} findings @param {BookPage | null} book */
function moveRow(move, findings, book) {
  const [tally, known] = [findings?.moves.find((it) => it.move === move), book?.moves.find((it) => it.move === move)];
  const verdict = known ? element("i", `verdict ${known.verdict}`, word(known.verdict)) : element("i", "");
  const score = element("small", "", known?.score ? engineScoreText(known.score) : "");
  const counts = tally ? [element("span", "count", String(tally.games)), resultBar(tally)] : [];
  return choice("", move, element("b", "", move), verdict, score, ...counts);
}

export const drawExplorer = whenChanged(
  (
    /** @type {Findings | null} */ findings,
    /** @type {BookPage | null} */ book,
    /** @type {boolean} */ hasCollection,
  ) => {
    const waiting = word(hasCollection ? "counting" : "explorerHelp");
    setText(byId("explorer-note"), findings ? word("gameCount", findings.games) : waiting);
    setText(byId("book-note"), book?.failure ? explain(book.failure) : book?.moves.length ? word("bookVerdicts") : "");
    // The most played come first, so the book's wait for the count.
    const moves = new Set(
      findings || !hasCollection ? [...(findings?.moves ?? []), ...(book?.moves ?? [])].map(({ move }) => move) : [],
    );
    const games = (findings?.list ?? []).map(({ white, black, result }, at) =>
      choice("", at, `${white || "?"} – ${black || "?"}, ${resultText(result)}`),
    );
    replaceChanged(
      byId("explorer-moves"),
      [...moves].map((move) => moveRow(move, findings, book)),
    );
    replaceChanged(byId("explorer-games"), games);
    setText(byId("explorer-more"), word("moreGames", games.length, findings?.games ?? 0));
    showOnly({ "explorer-more": games.length < (findings?.games ?? 0) });
  },
);

/** @param {import("../control/solver.js").Solution} solution */
function solutionText({ verdict, keys, opinion, limit, nodes, megabytes }) {
  const sentences = [
    word(`proved-${verdict}`),
    keys.length > 0 && word("keys", keys.join(", ")),
    limit === "nodes" && word("nodeLimit", nodes / 1e6),
    limit === "memory" && word("memoryLimit", megabytes),
    limit && verdict !== "unknown" && word("othersOpen"),
    opinion && word("opinion", opinion.move, engineScoreText(opinion.score, opinion.result)),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {import("../control/solver.js").Solver} solver @param {boolean} allowed */
export function drawSolver({ solution, busy, progress }, allowed) {
  const waiting = word(busy ? "solving" : allowed ? "solverHelp" : "notNow");
  setText(byId("solver-note"), solution ? solutionText(solution) : waiting);
  setText(byId("solve"), word(busy ? "stop" : "solve"));
  field("solve").disabled = !allowed;
  byId("solver-progress").setAttribute("value", String(progress));
  showOnly({ solve: !solution, proof: Boolean(solution?.game.line.nodes.length), "solver-progress": busy });
}

/** @param {import("../control/parts.js").Parts} parts */
export function drawPractice({ practice, desk, play, settings }) {
  const { active, asking, seeking, hasNext } = practice;
  const count = desk.document.exercises.length;
  setText(byId("practice-note"), count > 0 ? word("exerciseCount", count) : word("practiceHelp"));
  field("practise").disabled = count === 0 || play.match !== null;
  field("practise-graded").disabled = seeking || play.match !== null || desk.state?.routes.length !== 1;
  if (document.activeElement !== field("exercise-level")) field("exercise-level").value = settings.exerciseLevel;
  field("reveal").disabled = !asking || seeking;
  field("next-exercise").disabled = !hasNext;
  showOnly({ reveal: active, "next-exercise": active, "leave-practice": active });
}

/** @param {import("../control/supply.js").Supply} supply */
export function drawTables({ tables, fetchingTables }) {
  const sentences = tables && [
    tables.pieces > 0 ? word("tablePieces", tables.pieces) : word("noTables"),
    tables.building && word("buildingTables"),
    fetchingTables && word("downloading"),
  ];
  setText(byId("tables-note"), sentences?.filter(Boolean).join(" ") ?? "");
  if (tables?.offer) setText(byId("fetch-tables"), word("fetchTables", tables.offer.pieces, tables.offer.megabytes));
  showOnly({ "fetch-tables": Boolean(tables?.offer) && !fetchingTables });
}
