// A game with its history, so that every command can be undone and redone.

import { refusal } from "../text/refusal.js";
import { Game } from "./game.js";

/**
 * @typedef {import("./game.js").GameData} GameData
 * @typedef {Omit<GameData, "nodes"> & {nodes: [number, import("./game.js").MoveNode | null][]}} Patch
 * @typedef {object} Exercise one from an earlier version has only the first two
 * @property {string} fen
 * @property {string[]} solution the moves of both sides
 * @property {string[][]} [accepted] for each of those, the others that are as good
 * @property {"win" | "draw"} [result]
 * @property {number} [level]
 * @property {string} [theme]
 *
 * @typedef {object} Stored
 * @property {GameData} game
 * @property {Patch[]} [past]
 * @property {Patch[]} [future]
 * @property {string} [source] the fingerprint of the game in a file that it began as
 * @property {boolean} [flipped]
 * @property {number} [spent] the milliseconds used for the move that a match is waiting for
 * @property {Exercise[]} [exercises] what its last review found
 */

/** The step of a command that merely follows from the one before it. */
export const CONSEQUENCE = "consequence";
const MAX_HISTORY = 300;
/** The PDN reader's limit: a game that is nested deeper could be saved but never opened. */
const MAX_NESTING = 64;

/** What turns `from` into `to`. @param {Game} from @param {Game} to @returns {Patch} */
function difference(from, to) {
  /** @type {Patch["nodes"]} */
  const nodes = [];
  for (let id = 0; id < Math.max(from.nodes.length, to.nodes.length); id += 1) {
    if (from.nodes[id] !== to.nodes[id]) nodes.push([id, to.nodes[id] ?? null]);
  }
  return { ...to, nodes };
}

export class GameDocument {
  /** Its place in the library. A draft has none until it is edited. @type {string | null} */
  key = null;
  /** That of its last save. @type {string | null} */
  revision = null;
  /** Whether it has been deleted from the library. */
  deleted = false;
  /** Counts the times that it has been changed from outside this tab. */
  followed = 0;
  /** The field that the last command typed into. */
  #typing = "";

  /** @param {Stored} stored */
  constructor({ game, past = [], future = [], source = "", flipped = false, spent = 0, exercises = [] }) {
    this.game = new Game(game);
    this.past = past;
    this.future = future;
    this.source = source;
    this.flipped = flipped;
    this.spent = spent;
    this.exercises = exercises;
  }

  /** @returns {Stored} */
  stored() {
    const { game, past, future, source, flipped, spent, exercises } = this;
    return { game, past: past.slice(), future: future.slice(), source, flipped, spent, exercises };
  }

  /** Takes a later version's contents, and keeps its own view of them. @param {Stored} stored @param {string} key @param {string} revision */
  become(stored, key, revision) {
    const [before, { flipped, followed }] = [this.game, this];
    Object.assign(this, new GameDocument(stored), { key, revision, flipped, followed: followed + 1 });
    const same = this.game.follow(before.path().map((id) => before.node(id).text));
    this.seek(same === undefined || (before.match && before.cursor === before.end()) ? this.game.cursor : same);
  }

  /**
   * @param {import("./commands.js").Command} command
   * @param {string} step commands in a row that give the same name are undone together, as is a `CONSEQUENCE` with its cause
   * @returns {boolean} whether more than the cursor changed
   */
  change(command, step = "") {
    const [before, after] = [this.game, this.game.copy()];
    command(after);
    if (after.nesting() > MAX_NESTING) throw refusal("tooDeep", MAX_NESTING);
    const patch = difference(after, before);
    this.game = after;
    if (patch.nodes.length === 0 && before.heading === after.heading && before.match === after.match) return false;
    const earlier = step === CONSEQUENCE || (step && step === this.#typing) ? this.past.pop() : undefined;
    const joined = earlier && { ...earlier, nodes: [...new Map([...patch.nodes, ...earlier.nodes])] };
    if (joined || step !== CONSEQUENCE) this.past = [...this.past.slice(1 - MAX_HISTORY), joined ?? patch];
    this.future = [];
    this.#typing = step;
    return true;
  }

  /** @param {number} cursor */
  seek(cursor) {
    this.game = new Game({ ...this.game, cursor });
    this.#typing = "";
  }

  undo() {
    return this.#travel(this.past, this.future);
  }

  redo() {
    return this.#travel(this.future, this.past);
  }

  /** @param {Patch[]} from @param {Patch[]} to */
  #travel(from, to) {
    const patch = from.pop();
    if (!patch) return false;
    const game = new Game({ ...patch, nodes: this.game.nodes.slice() });
    for (const [id, node] of patch.nodes) game.nodes[id] = node;
    to.push(difference(game, this.game));
    [this.game, this.spent, this.#typing] = [game, 0, ""];
    return true;
  }
}
