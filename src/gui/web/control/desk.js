// The document that this tab has open, and what the rules say about the position at its cursor.

import { GameDocument } from "../model/document.js";
import { Game } from "../model/game.js";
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
  #listener;

  /**
   * @param {import("./engine.js").Engine} rules
   * @param {import("../storage/library.js").Library} library
   * @param {import("./job.js").Listener} listener
   */
  constructor(rules, library, listener) {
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
    const setup = this.game.setup();
    const move = text.replace(/^\s*\d+\s*(\.+|…)/, "").replace(/\s+/g, "");
    const { last } = await this.stateOf({ ...setup, position: `${setup.position} ${move}` });
    return last.map((route) => route.text).join("+");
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
    this.#library.save(this.document);
  }

  /** Opens a position as a new game, unless the engine refuses it. @param {string} text */
  async openFen(text, variant = this.game.heading.variant) {
    const { fen } = await this.stateOf(Game.blank(variant, { fen: text }).setup());
    this.openNew(Game.blank(variant, { fen }), this.document.flipped);
  }

  /**
   * @param {import("../model/commands.js").Command} command
   * @param {{step?: string, slide?: boolean, document?: GameDocument}} how
   */
  change(command, { step = "", slide = false, document = this.document } = {}) {
    this.slide = slide;
    this.#keep(document.change(command, step), document);
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    this.slide = false;
    this.#keep(this.document[direction](), this.document);
  }

  /** @param {number | undefined} id */
  goTo(id, slide = false) {
    if (id === undefined) return;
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

  /** @param {boolean} edited @param {GameDocument} document */
  #keep(edited, document) {
    if (edited) this.#library.save(document);
    this.#listener.changed();
  }
}
