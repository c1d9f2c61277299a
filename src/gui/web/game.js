// A game as a tree of moves, and its form as JSON, which the server turns into PDN and back.

/**
 * @typedef {{comments: string[], nodes: NodeTree[]}} LineTree
 * @typedef {{text: string, nags: number[], comments: string[], variations: LineTree[]}} NodeTree
 * @typedef {{variant: string, fen: string, tags: [string, string][], result: string,
 *   drawRules: string, lastPieceLoses: boolean, line: LineTree}} GameTree
 */

export class MoveNode {
  /** The first child is the main line. @type {MoveNode[]} */
  children = [];
  /** @type {number[]} */
  nags = [];
  /** @type {string[]} */
  comments = [];
  /** Comments before the move, where it starts a variation. @type {string[]} */
  preface = [];

  /**
   * @param {MoveNode | null} parent
   * @param {string} text
   * @param {number} ply 1 after White's first move, even where Black starts
   */
  constructor(parent, text, ply) {
    this.parent = parent;
    this.text = text;
    this.ply = ply;
  }

  /** @param {string} text */
  child(text) {
    let found = this.children.find((child) => child.text === text);
    if (!found) this.children.push((found = new MoveNode(this, text, this.ply + 1)));
    return found;
  }

  /** The moves that lead here. */
  path() {
    const nodes = [];
    for (let node = /** @type {MoveNode} */ (this); node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** The main line after this node. */
  continuation() {
    const nodes = [];
    for (let node = this.children[0]; node; node = node.children[0]) nodes.push(node);
    return nodes;
  }

  /** The moves that could have been played instead, this one among them. */
  siblings() {
    return this.parent?.children ?? [this];
  }

  remove() {
    this.siblings().splice(this.siblings().indexOf(this), 1);
  }

  /** Makes the way here the main line. */
  promote() {
    for (const node of this.path()) {
      node.remove();
      node.siblings().unshift(node);
    }
  }
}

export class Game {
  /** @param {GameTree} tree */
  constructor({ line, ...heading }) {
    this.heading = heading;
    this.root = new MoveNode(null, "", heading.fen.startsWith("B") ? 1 : 0);
    this.root.comments = line.comments;
    graft(this.root, { ...line, comments: [] });
    this.cursor = this.root;
  }

  /**
   * @param {string} variant
   * @param {string} fen
   */
  static blank(variant, fen = "startpos") {
    const line = { comments: [], nodes: [] };
    return new Game({ variant, fen, tags: [], result: "*", drawRules: "fmjd", lastPieceLoses: false, line });
  }

  /** @returns {GameTree} */
  toTree() {
    const first = this.root.children[0];
    return { ...this.heading, line: { comments: this.root.comments, nodes: first ? lineFrom(first).nodes : [] } };
  }

  /** @param {string} name */
  tag(name) {
    return this.heading.tags.find(([own]) => own === name)?.[1];
  }

  end() {
    return this.root.continuation().at(-1) ?? this.root;
  }

  /** The cursor, as the moves that lead to it. */
  place() {
    return this.cursor.path().map((node) => node.text);
  }

  /** @param {string[]} place */
  seek(place) {
    this.cursor = place.reduce((node, text) => node.children.find((child) => child.text === text) ?? node, this.root);
  }

  /**
   * What an engine needs to stand at a node.
   * @param {MoveNode} node
   * @param {Record<string, string>} options
   * @returns {import("./engine.js").Setup}
   */
  setup(node = this.cursor, options = {}) {
    const { variant, fen, drawRules, lastPieceLoses } = this.heading;
    return {
      options: { UCI_Variant: variant, DrawRules: drawRules, LastPieceLoses: String(lastPieceLoses), ...options },
      position: ["position fen", fen, "moves", ...node.path().map((step) => step.text)].join(" "),
    };
  }
}

/**
 * @param {MoveNode} start
 * @param {LineTree} line
 */
function graft(start, line) {
  let parent = start;
  for (const { text, nags, comments, variations } of line.nodes) {
    const node = Object.assign(new MoveNode(parent, text, parent.ply + 1), { nags, comments });
    if (parent === start) node.preface = line.comments;
    parent.children.push(node);
    for (const variation of variations) graft(parent, variation);
    parent = node;
  }
}

/**
 * @param {MoveNode} first
 * @returns {LineTree}
 */
function lineFrom(first) {
  const nodes = [first, ...first.continuation()].map((node) => {
    const [main, ...others] = node.siblings();
    return { text: node.text, nags: node.nags, comments: node.comments, variations: node === main ? others.map(lineFrom) : [] };
  });
  return { comments: first.preface, nodes };
}
