// Draws the whole page from its parts, and changes none of them.

import { TOOLS } from "../control/editor.js";
import { isTesting } from "../control/parts.js";
import { clockAt } from "../model/comments.js";
import { ROOT } from "../model/game.js";
import { isWord, language, word } from "../text/language.js";
import { byId, choice, field, setText, showOnly, whenChanged } from "./dom.js";
import { GameList } from "./gamelist.js";
import { drawGraph } from "./graph.js";
import { drawAnalysis, drawBar } from "./lines.js";
import { MoveList } from "./movelist.js";
import { drawNotes } from "./notes.js";
import { towerPicture } from "./pieces.js";
import { boardsText, drawPlayers, drawStatus, endingText } from "./scoreboard.js";
import { drawExplorer, drawPractice, drawSolver } from "./study.js";

/**
 * @typedef {import("../control/parts.js").Parts} Parts
 * @typedef {import("../control/engine.js").State} State
 */

/** An engine's line gets an arrow if it is within this share of a point of the best. */
const NEAR = 0.15;

const drawLabels = whenChanged(() => {
  const wordFor = (/** @type {string | null} */ key) => (key && isWord(key) ? word(key) : "");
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

/** What is being typed into the field is replaced only when the position changes. */
const drawFen = whenChanged((/** @type {string} */ fen) => void (field("fen").value = fen));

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

/** @param {import("../control/analysis.js").Analysis} analysis */
function arrowsOf({ lines, best, hinting }) {
  if (hinting && best) return [{ move: best, kind: "hint", weight: 1 }];
  const near = lines.filter((line) => Math.abs(lines[0].score.expected - line.score.expected) < NEAR);
  return near.map((line) => ({ move: line.moves[0], kind: "line", weight: line === lines[0] ? 1 : 0.15 }));
}

/** @param {Parts} parts @param {State} state */
function statusOf({ desk, editor, play, practice, moves }, state) {
  const ending = editor.draft ? "" : endingText(desk.game, state);
  const facts = ["Event", "Site", "Date"].map((name) => desk.game.tag(name)).filter(Boolean);
  const lines = { over: ending !== "", detail: boardsText(state) || (desk.game.match ? "" : facts.join(" · ")) };
  if (editor.draft) return { ...lines, status: word(play.match ? "editorPauses" : "editor") };
  if (practice.active) {
    const detail = word("exercise", practice.index + 1, practice.exercises.length);
    return { over: practice.stage === "right", detail, status: word(practice.stage) };
  }
  if (ending || play.paused) return { ...lines, status: ending || word("paused") };
  const halfDone = moves.entry.finished.length > 0 && moves.entry.open().length > 0;
  return { ...lines, status: word(halfDone ? "otherGame" : `${state.side}ToMove`) };
}

/** @param {Parts} parts */
function drawButtons(parts) {
  const { desk, play, review, practice, editor, moves } = parts;
  const { game, document } = desk;
  const free = !isTesting(parts);
  const playing = play.match !== null && !play.paused;
  showOnly({
    resume: play.paused,
    "take-back": game.match !== null && !play.paused,
    hint: playing,
    "offer-draw": playing,
    resign: play.match !== null,
    review: free && !practice.active,
    promote: free && game.variationStart() !== undefined,
    delete: free && !practice.active,
    engine: free,
    editor: editor.draft !== null,
  });
  const enabled = {
    undo: document.past.length > 0,
    redo: document.future.length > 0,
    delete: game.cursor !== ROOT,
    review: review.busy || game.end() !== ROOT,
    hint: moves.allowed,
    "offer-draw": moves.allowed,
  };
  for (const [id, on] of Object.entries(enabled)) field(id).disabled = !on;
  setText(byId("review"), word(review.busy ? "stopReview" : "review"));
  byId("review").ariaBusy = String(review.busy);
}

export class Page {
  #moveList = new MoveList();
  #gameList = new GameList();
  /** @type {State | null} */
  #shown = null;
  #board;
  #parts;

  /** @param {import("./board.js").Board} board @param {Parts} parts */
  constructor(board, parts) {
    this.#board = board;
    this.#parts = parts;
  }

  draw() {
    const parts = this.#parts;
    const { desk, editor, layout, engines, backend, shelf } = parts;
    const { game, state } = desk;
    document.documentElement.lang = language();
    Object.assign(document.body.dataset, { tab: editor.draft ? "editor" : layout.tab, ready: state !== null });
    drawLabels();
    for (const tab of byId("tabs").children) tab.ariaPressed = String(tab.getAttribute("value") === layout.tab);
    const { variant } = game.heading;
    setText(byId("variant-name"), isWord(variant) ? word(variant) : variant);
    setText(byId("connection"), engines.some((engine) => engine.lost) ? word(backend.lost) : "");
    setText(
      byId("address-note"),
      backend.usualAddress && !shelf.source ? word("otherAddress", backend.usualAddress) : "",
    );
    drawButtons(parts);
    // Until the engine has answered, the board keeps the position that it had.
    if (state) this.#drawPosition(state);
    this.drawClocks();
    drawAnalysis(parts.analysis, parts.settings);
    drawGraph(game);
    drawNotes(game);
    this.#moveList.draw(game, layout.tab);
    this.#gameList.draw(shelf, parts.library.collections());
    drawExplorer(parts.explorer.findings, shelf.source !== "" && !isTesting(parts));
    drawSolver(parts.solver);
    drawPractice(parts.practice);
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
    const { desk, editor, moves, analysis } = this.#parts;
    const [{ draft }, { entry }, { flipped }] = [editor, moves, desk.document];
    const frame = { files: state.files, ranks: state.ranks, flipped };
    const pending = [...entry.finished, ...entry.begun()];
    if (draft) this.#board.draw({ ...frame, pieces: draft.pieces, marks: {}, pending: [], loose: true });
    else this.#board.draw({ ...frame, pieces: state.pieces, marks: marksOf(entry, state), pending });
    if (state !== this.#shown && desk.slide && !draft) this.#board.animate(state.last);
    this.#shown = state;
    this.#board.point(arrowsOf(analysis));
    const [white, black] = state.outcome?.points ?? [1, 1];
    const analysing = this.#parts.settings.analyse && !state.outcome && !isTesting(this.#parts);
    drawBar(analysing ? analysis.lines[0]?.score.expected : white / (white + black), flipped);
    drawStatus(statusOf(this.#parts, state));
    drawFen(draft ? editor.fen() : state.fen);
    if (!draft) return;
    field("editor-side").value = draft.side;
    setText(byId("editor-help"), word(state.towers ? "towerHelp" : "editorHelp"));
    for (const tool of byId("palette").children) tool.ariaPressed = String(tool.getAttribute("value") === editor.tool);
  }
}
