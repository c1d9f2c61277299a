// A game as a tree of moves. A `Game` that others can see is never changed: commands work on a copy.

/**
 * @typedef {"white" | "black"} Side
 * @typedef {object} MoveNode
 * @property {number} parent
 * @property {string} text
 * @property {number} ply 1 after White's first move, even where Black starts
 * @property {number[]} children the first one is the main line
 * @property {number[]} nags
 * @property {string[]} comments
 * @property {string[]} preface the comments before the move, where it starts a variation
 *
 * @typedef {object} Heading
 * @property {string} variant
 * @property {string} fen
 * @property {[string, string][]} tags
 * @property {string} result it holds only while the main line ends at `earned`
 * @property {number} earned the last node of the line that has the result
 * @property {number} firstNumber of the first move
 * @property {string} drawRules
 * @property {boolean} lastPieceLoses
 * @property {boolean} closed that line is complete, so moves after it are a variation
 *
 * @typedef {Record<Side, number>} Clocks in milliseconds
 * @typedef {object} Match a game against the engine
 * @property {Side} human
 * @property {number} level
 * @property {Clocks | null} initial
 * @property {Clocks | null} clocks as they stood after the last move
 * @property {number} increment
 * @property {"" | "rules" | "resigned" | "onTime" | "agreed"} ending empty while it runs
 *
 * @typedef {{heading: Heading, nodes: (MoveNode | null)[], match: Match | null, cursor: number}} GameData
 * @typedef {{options: Record<string, string>, position: string}} Setup what an engine needs to stand at a node
 */

export const VARIANTS = ["russian", "brazilian", "poddavki", "spantsiretti", "bashni", "laska", "vigman"];
export const SIDES = /** @type {const} */ (["white", "black"]);
export const ROOT = 0;
/** The tags that say more about the result, and so go where it goes. */
export const RESULT_TAGS = /^(Termination|Points)$/i;

/** @param {Side} side */
export const opposite = (side) => (side === "white" ? "black" : "white");

/** @param {Side | null} winner */
export const resultOf = (winner) => (winner ? (winner === "white" ? "1-0" : "0-1") : "1/2-1/2");

/** @param {number} parent @param {string} text @param {number} ply @returns {MoveNode} */
const bareNode = (parent, text, ply) => ({ parent, text, ply, children: [], nags: [], comments: [], preface: [] });

export class Game {
  /** @param {GameData} data nodes are known by their index, and a deleted one is null */
  constructor({ heading, nodes, match, cursor }) {
    this.heading = heading;
    this.nodes = nodes;
    this.match = match;
    this.cursor = cursor;
  }

  /** @param {string} variant @param {Partial<Heading>} given */
  static blank(variant, given = {}) {
    const rules = { drawRules: "fmjd", lastPieceLoses: false };
    const open = { result: "*", earned: ROOT, closed: false };
    const heading = { variant, fen: "startpos", firstNumber: 1, tags: [], ...open, ...rules, ...given };
    const root = bareNode(ROOT, "", 2 * (heading.firstNumber - 1) + Number(heading.fen.startsWith("B")));
    return new Game({ heading, nodes: [root], match: null, cursor: ROOT });
  }

  /** A game without moves under the same rules. @param {string} fen */
  from(fen, firstNumber = 1) {
    const { variant, drawRules, lastPieceLoses } = this.heading;
    return Game.blank(variant, { fen, firstNumber, drawRules, lastPieceLoses });
  }

  /** A game of just the moves that lead to the cursor. */
  bareLine() {
    const line = this.from(this.heading.fen, this.heading.firstNumber);
    for (const id of this.path()) line.cursor = line.append(line.cursor, this.node(id).text);
    return line;
  }

  /** That of the main line. */
  get result() {
    return this.end() === this.heading.earned ? this.heading.result : "*";
  }

  get tags() {
    const { tags, result } = this.heading;
    return this.result === result ? tags : tags.filter(([name]) => !RESULT_TAGS.test(name));
  }

  copy() {
    return new Game({ ...this, nodes: this.nodes.slice() });
  }

  /** @param {number} id */
  node(id = this.cursor) {
    const node = this.nodes[id];
    if (!node) throw new Error(`the game has no node ${id}`);
    return node;
  }

  /** @param {number} id @param {Partial<MoveNode>} fields */
  update(id, fields) {
    this.nodes[id] = { ...this.node(id), ...fields };
  }

  /** Adds a move as the last child. @param {number} parent @param {string} text */
  append(parent, text) {
    const id = this.nodes.push(bareNode(parent, text, this.node(parent).ply + 1)) - 1;
    this.update(parent, { children: [...this.node(parent).children, id] });
    return id;
  }

  /** @param {number} parent @param {string} text */
  child(parent, text) {
    return this.node(parent).children.find((id) => this.node(id).text === text);
  }

  /** The node that these moves lead to, if the game has them. @param {string[]} moves */
  follow(moves) {
    /** @type {number | undefined} */
    let id = ROOT;
    for (const move of moves) if (id !== undefined) id = this.child(id, move);
    return id;
  }

  /** The moves that lead to a node. */
  path(id = this.cursor) {
    const ids = [];
    for (let at = id; at !== ROOT; at = this.node(at).parent) ids.push(at);
    return ids.reverse();
  }

  /** The main line after a node. */
  continuation(id = ROOT) {
    const ids = [];
    for (let at = this.node(id).children[0]; at; at = this.node(at).children[0]) ids.push(at);
    return ids;
  }

  /** A node and all that follows it. @param {number} id */
  subtree(id) {
    const ids = [id];
    for (const at of ids) ids.push(...this.node(at).children);
    return ids;
  }

  /** The moves that could have been played instead, this one among them. @param {number} id */
  siblings(id) {
    return id === ROOT ? [ROOT] : this.node(this.node(id).parent).children;
  }

  /** The first move of the innermost variation that holds a node, unless it is on the main line. */
  variationStart(id = this.cursor) {
    return this.path(id).findLast((step) => this.siblings(step)[0] !== step);
  }

  /** How deep variations lie within variations in the game's PDN. */
  nesting() {
    const depths = [0];
    for (const id of this.subtree(ROOT).slice(1)) {
      depths[id] = depths[this.node(id).parent] + Number(this.siblings(id)[0] !== id);
    }
    return depths.reduce((most, depth) => Math.max(most, depth));
  }

  end() {
    return this.continuation().at(-1) ?? ROOT;
  }

  /** @param {number} id @returns {Side} */
  sideToMove(id) {
    return this.node(id).ply % 2 === 0 ? "white" : "black";
  }

  /** The match, while it has not ended. */
  runningMatch() {
    return this.match && !this.match.ending ? this.match : null;
  }

  /** @param {string} name */
  tag(name) {
    const value = this.tags.find(([own]) => own.toLowerCase() === name.toLowerCase())?.[1] ?? "";
    // PDN fills unknown values with question marks.
    return value.replace(/(^|\.)[?.]+$/, "");
  }

  /** @param {number} id @param {Record<string, string>} options @returns {Setup} */
  setup(id = this.cursor, options = {}) {
    const { variant, fen, drawRules, lastPieceLoses } = this.heading;
    const moves = this.path(id).map((step) => this.node(step).text);
    return {
      options: { UCI_Variant: variant, DrawRules: drawRules, LastPieceLoses: String(lastPieceLoses), ...options },
      position: ["position fen", fen, "moves", ...moves].join(" "),
    };
  }
}
