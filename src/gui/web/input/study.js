// The controls of the study tools.

/** @param {import("../control/parts.js").Parts} parts @param {import("./events.js").Events} events */
export function bindStudy({ explorer, solver, practice, moves, supply, settings, layout }, events) {
  /** What these put on the board comes with a task or a verdict, which a phone must have in view. */
  const withMoves = (/** @type {() => void} */ action) => () => {
    layout.tab = "moves";
    scrollTo(0, 0);
    action();
  };
  events.onPick("explorer-moves", (move) => moves.pick(move, true));
  events.onPick("explorer-games", (at) => explorer.findings && explorer.open(explorer.findings.list[Number(at)]));
  events.onValue("exercise-level", "change", (exerciseLevel) => settings.set({ exerciseLevel }));
  events.clicks({
    "explorer-more": () => explorer.nameMore(),
    solve: () => solver.toggle(),
    proof: withMoves(() => solver.openProof()),
    practise: withMoves(() => practice.startReviewed()),
    "practise-graded": withMoves(() => practice.startGraded(Number(settings.exerciseLevel))),
    "next-exercise": () => practice.next(),
    reveal: () => practice.reveal(),
    "leave-practice": () => practice.leave(),
    "fetch-tables": async () => {
      await supply.fetchTables();
      settings.set({ moreTables: true });
    },
  });
}
