// The page: the game on the board, and the parts that show and change it.

import { Analysis } from "./analysis.js";
import { Board } from "./board.js";
import { byId, complain, field, onClick } from "./dom.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import { Entry } from "./entry.js";
import { Files } from "./files.js";
import { Game } from "./game.js";
import { MoveList } from "./movelist.js";
import { Play } from "./play.js";
import { Review } from "./review.js";
import { reasonText, speak, word } from "./words.js";

/**
 * @typedef {import("./game.js").MoveNode} MoveNode
 * @typedef {import("./engine.js").State} State
 */

const VARIANTS = ["russian", "brazilian", "poddavki", "spantsiretti", "bashni", "laska", "vigman"];
const STORE = "shashki.board.1";

export class App {
  /** One engine answers on the rules at once, while the other searches. */
  rules = new Engine();
  searcher = new Engine();
  settings = { language: navigator.language.startsWith("ru") ? "ru" : "en", flipped: false, analyse: true, lines: 3 };
  game = Game.blank("russian");
  /** @type {State} */
  state = { variant: "russian", files: 8, ranks: 8, towers: false, fen: "", side: "white", pieces: {}, routes: [], last: [], outcome: null, tables: null };
  entry = new Entry([]);
  board = new Board((square, dropped) => this.#onSquare(square, dropped));
  moveList = new MoveList((node) => void this.goTo(node).catch(complain));
  /** @type {Analysis} */
  analysis = new Analysis(this);
  /** @type {Play} */
  play = new Play(this);
  /** @type {Editor} */
  editor = new Editor(this);
  /** @type {Review} */
  review = new Review(this);
  /** @type {Files} */
  files = new Files(this);

  async start() {
    byId("variant").append(...VARIANTS.map((variant) => new Option("", variant)));
    for (const option of byId("variant").children) option.setAttribute("data-word", option.getAttribute("value") ?? "");
    this.#bindControls();
    this.#bindKeys();
    const asked = new URLSearchParams(location.search).get("variant") ?? "";
    history.replaceState(null, "", "/");
    await this.#restore().catch(() => this.load(Game.blank("russian")));
    if (VARIANTS.includes(asked) && asked !== this.state.variant) await this.load(Game.blank(asked));
    addEventListener("pagehide", () => this.#store());
  }

  /** A tab takes up its own game after a reload, and a new tab the last one of any. */
  async #restore() {
    const { settings, tree, place, match, graph, editing } = JSON.parse(sessionStorage.getItem(STORE) ?? localStorage.getItem(STORE) ?? "");
    const game = new Game(tree);
    game.seek(place);
    Object.assign(this.settings, settings);
    this.review.graph = graph;
    await this.load(game, match);
    if (editing) this.editor.show(editing.pieces, editing.side);
  }

  #store() {
    const { settings, game, play, review, editor } = this;
    const editing = editor.pieces && { pieces: editor.pieces, side: editor.fen()[0] };
    const text = JSON.stringify({ settings, tree: game.toTree(), place: game.place(), match: play.match, graph: review.graph, editing });
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(STORE, text);
    } catch {
      complain(word("notStored"));
    }
  }

  /**
   * Puts a game on the board, unless the engine refuses it.
   * @param {Game} game
   * @param {import("./play.js").Match | null} match
   */
  async load(game, match = null) {
    await this.rules.state(game.setup());
    this.searcher.stop();
    [this.game, this.play.match, this.editor.pieces] = [game, match, null];
    await this.goTo(game.cursor);
    this.play.proceed().catch(complain);
  }

  /** @param {string} text */
  async loadFen(text) {
    const { variant, fen } = await this.rules.state(Game.blank(this.state.variant, text).setup());
    await this.load(Game.blank(variant, fen));
  }

  /** @param {MoveNode} node */
  async goTo(node, animate = false) {
    const game = this.game;
    game.cursor = node;
    this.entry = new Entry([]);
    if (!this.play.isRunning()) this.searcher.stop();
    const state = await this.rules.state(game.setup());
    if (game !== this.game || node !== game.cursor) return;
    this.state = state;
    this.entry = new Entry(this.play.allowsMove() ? state.routes : []);
    this.draw();
    if (animate) this.board.animate(state.last);
    this.analysis.restart();
    this.moveList.reveal();
  }

  /** @param {string} text */
  playMove(text, animate = true) {
    if (!this.play.allowsMove()) return;
    this.play.pressClock();
    this.goTo(this.game.cursor.child(text), animate).then(() => this.play.proceed()).catch(complain);
  }

  /**
   * @param {string} square
   * @param {boolean} dropped
   */
  #onSquare(square, dropped) {
    if (this.editor.pieces) return this.editor.click(square);
    const move = this.entry.choose(square);
    this.draw();
    if (move) this.playMove(move, !dropped);
  }

  draw() {
    const { state, settings, editor, play, game } = this;
    speak(settings.language);
    this.#drawBoard();
    this.moveList.draw(game);
    play.drawPlayers();
    editor.draw();
    this.review.draw();
    byId("status").textContent = this.#status();
    byId("language").textContent = word("otherLanguage");
    byId("bar").classList.toggle("flipped", settings.flipped);
    field("variant").value = state.variant;
    field("fen").value = editor.pieces ? editor.fen() : state.fen;
    field("analyse").checked = settings.analyse;
    field("line-count").value = String(settings.lines);
    for (const id of ["engine", "review"]) byId(id).hidden = play.isRunning();
    byId("resign").hidden = !play.isRunning();
    byId("promote").hidden = game.cursor.path().every((node) => node.siblings()[0] === node);
    this.#store();
  }

  #drawBoard() {
    const { state, entry, editor } = this;
    const open = entry.open();
    const marks = {
      last: state.last.flatMap((route) => route.path),
      movable: open.map((route) => route.path[0]),
      must: open.filter((route) => route.victims.length > 0 && entry.path.length === 0).map((route) => route.path[0]),
      chosen: entry.path,
      target: entry.nextSquares(),
      far: entry.finalSquares().filter((square) => !entry.nextSquares().includes(square)),
    };
    const frame = { files: state.files, ranks: state.ranks, flipped: this.settings.flipped };
    if (editor.pieces) this.board.draw({ ...frame, pieces: editor.pieces, marks: {}, pending: [] });
    else this.board.draw({ ...frame, pieces: state.pieces, marks, pending: [...entry.finished, ...entry.begun()] });
  }

  #status() {
    const { state, game, play, entry } = this;
    if (state.outcome) {
      const { winner, points, reason } = state.outcome;
      const sum = state.routes.length > 1 ? ` ${points.join("–")}` : "";
      return `${word(winner ? `${winner}Wins` : "drawn")}${sum}: ${reasonText(reason)}`;
    }
    if (play.match?.ending && game.cursor === game.end()) {
      return `${word(game.heading.result === "1-0" ? "whiteWins" : "blackWins")}: ${word(play.match.ending)}`;
    }
    return word(entry.finished.length > 0 && entry.open().length > 0 ? "otherGame" : `${state.side}ToMove`);
  }

  /** @param {Partial<App["settings"]>} change */
  #set(change) {
    Object.assign(this.settings, change);
    return this.editor.pieces ? this.draw() : this.goTo(this.game.cursor);
  }

  /** Removes the move on the board, with all that follows it. */
  #takeBack() {
    const node = this.game.cursor;
    if (this.play.isRunning()) return this.play.takeBack();
    if (!node.parent) return;
    if (node.path().every((step) => step.siblings()[0] === step)) [this.game.heading.result, this.play.match] = ["*", null];
    node.remove();
    return this.goTo(node.parent);
  }

  async #hint() {
    if (!this.play.allowsMove()) return;
    const node = this.game.cursor;
    const setup = this.game.setup(node, { MultiPV: "1", "Skill Level": "20", OwnBook: "false" });
    const move = this.analysis.lines[0]?.moves[0] ?? (await this.searcher.search(setup, "movetime 400"));
    if (move && node === this.game.cursor) this.board.point([{ move, kind: "hint", weight: 1 }]);
  }

  /** Goes to another branch at the nearest fork before the cursor. @param {number} step */
  #changeVariation(step) {
    const fork = this.game.cursor.path().findLast((node) => node.siblings().length > 1);
    const other = fork?.siblings()[fork.siblings().indexOf(fork) + step];
    return other && this.goTo(other);
  }

  #bindControls() {
    const cursor = () => this.game.cursor;
    onClick("to-start", () => this.goTo(this.game.root));
    onClick("back", () => this.goTo(cursor().parent ?? cursor()));
    onClick("forward", () => cursor().children[0] && this.goTo(cursor().children[0], true));
    onClick("to-end", () => this.goTo(cursor().continuation().at(-1) ?? cursor()));
    onClick("flip", () => this.#set({ flipped: !this.settings.flipped }));
    onClick("language", () => this.#set({ language: this.settings.language === "en" ? "ru" : "en" }));
    onClick("analyse", () => this.#set({ analyse: field("analyse").checked }));
    onClick("take-back", () => this.#takeBack());
    onClick("hint", () => this.#hint());
    onClick("promote", () => {
      cursor().promote();
      this.draw();
    });
    byId("line-count").addEventListener("change", () => this.#set({ lines: Number(field("line-count").value) }));
    byId("variant").addEventListener("change", () => this.load(Game.blank(field("variant").value)).catch(complain));
    byId("fen").addEventListener("change", () => this.loadFen(field("fen").value).catch(complain));
    for (const closer of document.querySelectorAll("[data-close]")) closer.addEventListener("click", () => closer.closest("dialog")?.close());
  }

  #bindKeys() {
    /** @type {Record<string, string>} */
    const buttons = { ArrowLeft: "back", ArrowRight: "forward", Home: "to-start", End: "to-end", Delete: "take-back", KeyF: "flip", KeyL: "analyse", KeyH: "hint" };
    /** @type {Record<string, () => unknown>} */
    const actions = {
      ArrowUp: () => this.#changeVariation(-1),
      ArrowDown: () => this.#changeVariation(1),
      Space: () => this.analysis.lines[0] && this.playMove(this.analysis.lines[0].moves[0]),
      Escape: () => this.goTo(this.game.cursor),
    };
    document.addEventListener("keydown", (event) => {
      const taken = event.code === "Space" ? "dialog, input, select, button" : "dialog, #fen, select";
      const elsewhere = event.target instanceof Element && event.target.closest(taken);
      const action = actions[event.code] ?? (buttons[event.code] && (() => byId(buttons[event.code]).click()));
      if (!action || elsewhere || event.ctrlKey || event.metaKey || event.altKey || this.editor.pieces) return;
      event.preventDefault();
      Promise.resolve(action()).catch(complain);
    });
  }
}

new App().start().catch(complain);
