// A game with its history, so that every command can be undone and redone.

import { Game } from "./game.js";

/**
 * @typedef {import("./game.js").GameData} GameData
 * @typedef {Omit<GameData, "nodes"> & {nodes: [number, import("./game.js").MoveNode | null][]}} Patch
 * @typedef {{fen: string, solution: string[]}} Exercise a position, and the line that solves it
 * @typedef {object} Stored
 * @property {GameData} game
 * @property {Patch[]} [past]
 * @property {Patch[]} [future]
 * @property {string | null} [key] its place in the library; a draft has none until it is edited
 * @property {string} [source] the row of a collection that it was opened from
 * @property {boolean} [flipped]
 * @property {number} [spent] the milliseconds used for the move that a match is waiting for
 * @property {Exercise[]} [exercises] what its last review found
 */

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
  /** The field that the last command typed into. */
  #typing = "";

  /** @param {Stored} stored */
  constructor({ game, past = [], future = [], key = null, source = "", flipped = false, spent = 0, exercises = [] }) {
    this.game = new Game(game);
    this.past = past;
    this.future = future;
    this.key = key;
    this.source = source;
    this.flipped = flipped;
    this.spent = spent;
    this.exercises = exercises;
  }

  /**
   * @param {import("./commands.js").Command} command
   * @param {string} step commands in a row that give the same name are undone together
   * @returns {boolean} whether more than the cursor changed
   */
  change(command, step = "") {
    const [before, after] = [this.game, this.game.copy()];
    command(after);
    if (after.nesting() > MAX_NESTING) throw new Error(`variations are nested more than ${MAX_NESTING} deep`);
    const patch = difference(after, before);
    this.game = after;
    if (patch.nodes.length === 0 && before.heading === after.heading && before.match === after.match) return false;
    const earlier = step && step === this.#typing ? this.past.pop() : undefined;
    const joined = earlier && { ...earlier, nodes: [...new Map([...patch.nodes, ...earlier.nodes])] };
    this.past = [...this.past.slice(1 - MAX_HISTORY), joined ?? patch];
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
