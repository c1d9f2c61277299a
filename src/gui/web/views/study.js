// The study panel: the explorer's counts, the solver's verdict and the practice of exercises.

import { word } from "../text/language.js";
import { byId, choice, element, field, setText, showOnly, whenChanged } from "./dom.js";
import { resultText } from "./format.js";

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

export const drawExplorer = whenChanged(
  (/** @type {import("../control/explorer.js").Findings | null} */ findings, /** @type {boolean} */ hasCollection) => {
    const waiting = word(hasCollection ? "counting" : "explorerHelp");
    setText(byId("explorer-note"), findings ? word("gameCount", findings.games) : waiting);
    const moves = (findings?.moves ?? []).map((tally) =>
      choice("", tally.move, element("b", "", tally.move), element("span", "", String(tally.games)), resultBar(tally)),
    );
    const games = (findings?.list ?? []).map(({ white, black, result }, at) =>
      choice("", at, `${white || "?"} – ${black || "?"}, ${resultText(result)}`),
    );
    byId("explorer-moves").replaceChildren(...moves);
    byId("explorer-games").replaceChildren(...games);
  },
);

/** @param {import("../control/solver.js").Solver} solver */
export function drawSolver({ solution, busy }) {
  const sentences = solution && [
    word(`proved-${solution.verdict}`),
    solution.keys.length > 0 ? word("keys", solution.keys.join(", ")) : "",
    solution.opinion ? word("opinion", solution.opinion.move, solution.opinion.score) : "",
  ];
  setText(byId("solver-note"), sentences?.join(" ").trim() ?? word(busy ? "solving" : "solverHelp"));
  setText(byId("solve"), word(busy ? "stop" : "solve"));
  showOnly({ solve: !solution, proof: Boolean(solution?.game.line.nodes.length) });
}

/** @param {import("../control/practice.js").Practice} practice */
export function drawPractice({ active, asking, index, exercises }) {
  const summary = exercises.length > 0 ? word("exerciseCount", exercises.length) : word("practiceHelp");
  setText(byId("practice-note"), summary);
  field("practise").disabled = exercises.length === 0 || active;
  showOnly({ reveal: asking, "next-exercise": active && index + 1 < exercises.length, "leave-practice": active });
}
