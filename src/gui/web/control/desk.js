// The document that this tab has open, and what the rules say about the position at its cursor.

import { addMove } from "../model/commands.js";
import { GameDocument } from "../model/document.js";
import { Game } from "../model/game.js";
import { toTree } from "../model/tree.js";
import { Disconnected } from "../text/refusal.js";
import { Job } from "./job.js";

/** @typedef {import("./engine.js").State} State */

/** Table values take time to read, so they are left to the analysis. */
const RULES_ONLY = { UseTables: "false" };
const REMEMBERED_STATES = 500;

export class Desk {
  document = new GameDocument({ game: Game.blank("russian") });
  /** Counts the documents opened. */
  visit = 0;
  /** Whether the move that led to the cursor is to be shown sliding. */
  slide = false;
  /** @type {Map<string, State>} */
  #states = new Map();
  #job;
  #rules;
  #library;
  #backend;
  #listener;

  /**
   * @param {import("./engine.js").Engine} rules
   * @param {import("../storage/library.js").Library} library
   * @param {import("./backend.js").Backend} backend
   * @param {import("./job.js").Listener} listener
   */
  constructor(rules, library, backend, listener) {
    this.#backend = backend;
    this.#rules = rules;
    this.#library = library;
    this.#listener = listener;
    this.#job = new Job(listener);
  }

  get game() {
    return this.document.game;
  }

  /** Names the position at the cursor, with the moves and rules that led to it. */
  get place() {
    return JSON.stringify(this.game.setup());
  }

  /** Null until the engine has answered. */
  get state() {
    return this.#states.get(this.place) ?? null;
  }

  sync() {
    const { game, place } = this;
    this.#job.want(this.#rules.online && !this.state ? place : null, (signal) => this.stateOf(game.setup(), signal));
  }

  /** @param {import("../model/game.js").Setup} setup @param {AbortSignal} [signal] */
  async stateOf(setup, signal) {
    const key = JSON.stringify(setup);
    const options = { ...setup.options, ...RULES_ONLY };
    const state = this.#states.get(key) ?? (await this.#rules.state({ ...setup, options }, signal));
    if (this.#states.size > REMEMBERED_STATES) this.#states.clear();
    this.#states.set(key, state);
    return state;
  }

  /** The written form of a move that was typed. @param {string} text */
  async spell(text) {
    const line = this.game.bareLine();
    line.cursor = line.append(line.cursor, text.replace(/^\s*\d+\s*(\.+|…)/, "").replace(/\s+/g, "") || text);
    return (await this.#stateOfTyped(line)).last.map((route) => route.text).join("+");
  }

  /** @param {string} text */
  stateOfFen(text, variant = this.game.heading.variant) {
    return this.#stateOfTyped(Game.blank(variant, { fen: text }));
  }

  /** The engine refuses in English, so the code for its cause comes from a request with the same text. @param {Game} game */
  async #stateOfTyped(game) {
    try {
      return await this.stateOf(game.setup());
    } catch (error) {
      await this.#backend.request("pdn/write", JSON.stringify(toTree(game)));
      throw error;
    }
  }

  /** The game that was open stays in the library. @param {GameDocument} document */
  open(document) {
    [this.document, this.slide] = [document, false];
    this.visit += 1;
    this.#listener.changed();
  }

  /** Opens a game that enters the library once it is edited. @param {Game} game */
  openDraft(game, flipped = false) {
    this.open(new GameDocument({ game, flipped }));
  }

  /** Opens a game and adds it to the library. @param {Game} game */
  openNew(game, flipped = false) {
    this.openDraft(game, flipped);
    this.keep();
  }

  /** Opens a position as a new game, unless the engine refuses it. @param {string} text */
  async openFen(text, variant = this.game.heading.variant) {
    const { fen } = await this.stateOfFen(text, variant);
    this.openNew(Game.blank(variant, { fen }), this.document.flipped);
  }

  /**
   * @param {import("../model/commands.js").Command} command
   * @param {{step?: string, slide?: boolean, document?: GameDocument}} how
   */
  change(command, { step = "", slide = false, document = this.document } = {}) {
    this.slide = slide;
    if (document.change(command, step)) this.keep(document);
    this.#listener.changed();
  }

  /** Follows a move without writing on any game: where the open one lacks it, on a draft. @param {string} move */
  browse(move, slide = true) {
    const known = this.game.child(this.game.cursor, move);
    if (known !== undefined) return this.goTo(known, slide);
    const { key, source, flipped } = this.document;
    if (key || source) this.openDraft(this.game.bareLine(), flipped);
    this.document.change(addMove(move));
    this.slide = slide;
    this.#listener.changed();
  }

  /** Saves a document as it stands. */
  keep(document = this.document) {
    this.#library.save(document);
    this.#listener.changed();
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    if (this.#rules.lost) throw new Disconnected();
    this.slide = false;
    if (this.document[direction]() && this.document.key) this.keep();
    this.#listener.changed();
  }

  /** @param {number | undefined} id */
  goTo(id, slide = false) {
    if (id === undefined) return;
    // The board could not follow.
    if (this.#rules.lost && !this.#states.has(JSON.stringify(this.game.setup(id)))) throw new Disconnected();
    this.document.seek(id);
    this.slide = slide;
    this.#listener.changed();
  }

  /** Goes to another branch at the nearest fork before the cursor. @param {number} step */
  changeVariation(step) {
    const { game } = this;
    const fork = game.path().findLast((id) => game.siblings(id).length > 1);
    if (fork) this.goTo(game.siblings(fork)[game.siblings(fork).indexOf(fork) + step]);
  }

  flip() {
    this.document.flipped = !this.document.flipped;
    this.#listener.changed();
  }
}
