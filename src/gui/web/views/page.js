// Draws the whole page from its parts, and changes none of them.

import { TOOLS } from "../control/editor.js";
import { isTesting } from "../control/parts.js";
import { clockAt } from "../model/comments.js";
import { ROOT } from "../model/game.js";
import { explain, language, word, wordOr } from "../text/language.js";
import { byId, choice, field, setText, showOnly, whenChanged } from "./dom.js";
import { GameList } from "./gamelist.js";
import { drawGraph } from "./graph.js";
import { drawAnalysis, drawBar } from "./lines.js";
import { MoveList } from "./movelist.js";
import { drawNotes } from "./notes.js";
import { towerPicture } from "./pieces.js";
import { boardsText, drawPlayers, drawStatus, endingText } from "./scoreboard.js";
import { drawExplorer, drawPractice, drawSolver, drawTables } from "./study.js";

/**
 * @typedef {import("../control/parts.js").Parts} Parts
 * @typedef {import("../control/engine.js").State} State
 */

/** An engine's line gets an arrow if it is within this share of a point of the best. */
const NEAR = 0.15;
const MOST_ARROWS = 5;

const drawLabels = whenChanged(() => {
  const wordFor = (/** @type {string | null} */ key) => wordOr(key ?? "", "");
  for (const node of document.querySelectorAll("[data-word]"))
    node.textContent = wordFor(node.getAttribute("data-word"));
  for (const node of document.querySelectorAll("[data-label]")) {
    const names = ["aria-label", node.matches("input, textarea") ? "placeholder" : "title"];
    for (const name of names) node.setAttribute(name, wordFor(node.getAttribute("data-label")));
  }
  const tools = TOOLS.map((tool) => choice("", tool, tool === "erase" ? "×" : towerPicture(tool)));
  tools.forEach((tool, at) => (tool.title = tool.ariaLabel = word(TOOLS[at])));
  byId("palette").replaceChildren(...tools);
});

/** @param {import("../control/entry.js").Entry} entry @param {State} state */
function marksOf(entry, state) {
  const [open, next] = [entry.open(), entry.nextSquares()];
  return {
    last: state.last.flatMap((route) => route.path),
    movable: open.map((route) => route.path[0]),
    must: open.filter((route) => route.victims.length > 0 && entry.path.length === 0).map((route) => route.path[0]),
    chosen: entry.path,
    target: next,
    far: entry.finalSquares().filter((square) => !next.includes(square)),
  };
}

/** @param {import("../control/analysis.js").Analysis} analysis @param {number} count the lines that are searched deeply */
function arrowsOf({ lines, best, hinting }, count) {
  if (hinting && best) return [{ move: best, kind: "hint", weight: 1 }];
  const near = lines
    .slice(0, Math.min(count, MOST_ARROWS))
    .filter((line) => Math.abs(lines[0].score.expected - line.score.expected) < NEAR);
  return near.map((line) => ({ move: line.moves[0], kind: "line", weight: line === lines[0] ? 1 : 0.15 }));
}

/**
 * The verdicts of the moves that can still be entered. Half a Vigman turn has that of its best whole.
 * @param {import("../control/analysis.js").Judged[]} judged @param {import("../control/entry.js").Entry} entry
 */
function badgesOf(judged, entry) {
  const turns = judged
    .map(({ move, verdict }) => ({ routes: move.split("+"), verdict }))
    .filter(({ routes }) => entry.finished.every(({ text }) => routes.includes(text)));
  return (entry.path.length > 0 ? entry.candidates() : entry.open()).flatMap(({ text: route }) => {
    const verdict = turns.find(({ routes }) => routes.includes(route))?.verdict;
    return verdict ? [{ route, verdict }] : [];
  });
}

/** The theme would give the answer away, so it comes after it. @param {import("../control/practice.js").Practice} practice */
function exerciseStatus({ stage, index, level, exercises, exercise, asking }) {
  const facts = [
    level > 0 ? word("gradedExercise", index + 1) : word("exercise", index + 1, exercises.length),
    exercise?.level && word("ofLevel", exercise.level),
    !asking && wordOr(`theme-${exercise?.theme}`, ""),
  ];
  const status = word(stage === "asked" && exercise?.result ? `asked-${exercise.result}` : stage);
  return { over: stage === "right", detail: facts.filter(Boolean).join(" · "), status };
}

/** @param {Parts} parts @param {State} state */
function statusOf({ desk, editor, play, practice, moves, supply }, state) {
  const ending = editor.draft ? "" : endingText(desk.game, state);
  const facts = ["Event", "Site", "Date"].map((name) => desk.game.tag(name)).filter(Boolean);
  const detail = desk.document.deleted ? word("deletedElsewhere") : boardsText(state);
  const lines = { over: ending !== "", detail: detail || (desk.game.match ? "" : facts.join(" · ")) };
  if (editor.draft) return { ...lines, status: word(play.match ? "editorPauses" : "editor") };
  if (practice.active) return exerciseStatus(practice);
  if (ending || play.paused) return { ...lines, status: ending || word("paused") };
  if (play.match && !supply.ready) return { ...lines, status: word("loadingEngine") };
  const halfDone = moves.entry.finished.length > 0 && moves.entry.open().length > 0;
  return { ...lines, status: word(halfDone ? "otherGame" : `${state.side}ToMove`) };
}

/** What keeps the engine from working. @param {Parts} parts */
function troubleOf({ engines, backend, supply }) {
  if (engines.some((engine) => engine.lost)) return word(backend.lost);
  return supply.failure ? word("tryingAgain", explain(supply.failure)) : "";
}

/** A match may end or pause at any moment, so each of its buttons gives its place only to a harmless one. @param {Parts} parts */
function drawButtons(parts) {
  const { desk, play, review, practice, editor, moves, supply } = parts;
  const { game, document } = desk;
  const free = !isTesting(parts);
  const playing = play.match !== null && !play.paused;
  const writing = free && !play.justEnded && !practice.active;
  byId("actions").classList.toggle("match", play.match !== null || play.justEnded);
  showOnly({
    resume: play.paused,
    "after-game": play.justEnded,
    "take-back": game.match !== null,
    hint: playing,
    "offer-draw": playing,
    resign: play.match !== null,
    review: writing,
    promote: writing && game.variationStart() !== undefined,
    delete: writing,
    engine: free,
    editor: editor.draft !== null,
  });
  const enabled = {
    undo: document.past.length > 0,
    redo: document.future.length > 0,
    delete: game.cursor !== ROOT,
    review: review.busy || game.end() !== ROOT,
    hint: moves.allowed && supply.ready,
    "offer-draw": moves.allowed && supply.ready,
  };
  for (const [id, on] of Object.entries(enabled)) field(id).disabled = !on;
  setText(byId("review"), review.busy ? word("stopReview", Math.floor(100 * review.progress)) : word("review"));
  byId("review").style.setProperty("--done", `${100 * review.progress}%`);
  byId("review").ariaBusy = String(review.busy);
}

export class Page {
  #moveList = new MoveList();
  #gameList;
  /** @type {State | null} */
  #shown = null;
  #board;
  #parts;

  /** @param {import("./board.js").Board} board @param {Parts} parts */
  constructor(board, parts) {
    this.#board = board;
    this.#parts = parts;
    this.#gameList = new GameList(parts.shelf);
  }

  draw() {
    const parts = this.#parts;
    const { desk, editor, layout, engines, library, supply, shelf } = parts;
    const { game, state } = desk;
    document.documentElement.lang = language();
    Object.assign(document.body.dataset, { tab: editor.draft ? "editor" : layout.tab, ready: state !== null });
    drawLabels();
    for (const tab of byId("tabs").children) tab.ariaPressed = String(tab.getAttribute("value") === layout.tab);
    const { variant } = game.heading;
    setText(byId("variant-name"), wordOr(variant));
    setText(byId("connection"), troubleOf(parts));
    const keeping = library.folder
      ? word("keptInFolder", library.folder)
      : supply.worksOffline
        ? word("keptOffline")
        : "";
    setText(byId("storage-note"), shelf.source ? "" : keeping);
    drawButtons(parts);
    // Until the engine has answered, the board keeps the position that it had.
    if (state) this.#drawPosition(state);
    byId("board").classList.toggle("unknown", !state && engines[0].lost);
    this.drawClocks();
    drawAnalysis(parts.analysis, parts.settings);
    drawGraph(game);
    drawNotes(game);
    this.#moveList.draw(game, `${layout.tab} ${parts.settings.analyse}`);
    this.#gameList.draw(library.collections(), desk.document);
    drawExplorer(parts.explorer.findings, parts.explorer.book, shelf.source !== "" && !isTesting(parts));
    drawSolver(parts.solver, !isTesting(parts));
    drawPractice(parts);
    drawTables(supply);
  }

  /** A running game shows its own clocks, and any other the times recorded for its moves. */
  drawClocks() {
    const { desk, play } = this.#parts;
    const { game } = desk;
    const live = game.match && (play.match || game.cursor === game.end());
    const recorded = (/** @type {import("../model/game.js").Side} */ side) =>
      clockAt(game, game.cursor, side) ?? game.match?.initial?.[side] ?? null;
    drawPlayers(game, live ? (side) => play.timeLeft(side) : recorded, play.ticking);
  }

  /** @param {State} state */
  #drawPosition(state) {
    const { desk, editor, moves, analysis, settings } = this.#parts;
    const [{ draft }, { entry }, { flipped }] = [editor, moves, desk.document];
    const frame = { files: state.files, ranks: state.ranks, flipped };
    const pending = [...entry.finished, ...entry.begun()];
    if (draft) this.#board.draw({ ...frame, pieces: draft.pieces, marks: {}, pending: [], loose: true });
    else this.#board.draw({ ...frame, pieces: state.pieces, marks: marksOf(entry, state), pending });
    if (state !== this.#shown && desk.slide && !draft) this.#board.animate(state.last);
    this.#shown = state;
    const [white, black] = state.outcome?.points ?? [1, 1];
    const analysing = settings.analyse && !state.outcome && !isTesting(this.#parts);
    this.#board.point(arrowsOf(analysis, settings.lines), analysing ? badgesOf(analysis.moves, entry) : []);
    drawBar(analysing ? analysis.lines[0]?.score.expected : white / (white + black), flipped);
    drawStatus(statusOf(this.#parts, state));
    const fen = editor.typed ?? (draft ? editor.fen() : state.fen);
    if (field("fen").value !== fen) field("fen").value = fen;
    if (!draft) return;
    field("editor-side").value = draft.side;
    setText(byId("editor-help"), word(state.towers ? "towerHelp" : "editorHelp"));
    for (const tool of byId("palette").children) tool.ariaPressed = String(tool.getAttribute("value") === editor.tool);
  }
}
