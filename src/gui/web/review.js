// Game review, as `shashki annotate` does it, with its graph.

import { byId, complain, field, onClick, post, shape } from "./dom.js";
import { Game } from "./game.js";
import { word } from "./words.js";

const [WIDTH, HEIGHT] = [400, 70];

export class Review {
  /** The main line that was reviewed, and White's expected result along it. */
  graph = { moves: "", expected: /** @type {number[]} */ ([]) };
  #busy = false;

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    onClick("review", () => this.#run());
    byId("graph").addEventListener("click", (event) => {
      const [box, nodes] = [byId("graph").getBoundingClientRect(), this.#nodes()];
      app.goTo(nodes[Math.round(((event.clientX - box.left) / box.width) * (nodes.length - 1))]).catch(complain);
    });
  }

  #nodes() {
    return [this.app.game.root, ...this.app.game.root.continuation()];
  }

  #mainLine() {
    return this.app.game.setup(this.app.game.end()).position;
  }

  async #run() {
    const { app } = this;
    const sent = JSON.stringify(app.game.toTree());
    this.#busy = true;
    this.draw();
    try {
      /** @type {{game: import("./game.js").GameTree, expected: number[]}} */
      const { game, expected } = await (await post("/review", sent)).json();
      // Moves made in the meantime matter more than the review.
      if (sent !== JSON.stringify(app.game.toTree())) return;
      const reviewed = new Game(game);
      reviewed.seek(app.game.place());
      this.graph = { moves: reviewed.setup(reviewed.end()).position, expected };
      await app.load(reviewed, app.play.match);
    } finally {
      this.#busy = false;
      this.draw();
    }
  }

  draw() {
    const nodes = this.#nodes();
    field("review").disabled = this.#busy || nodes.length < 2;
    field("review").textContent = word(this.#busy ? "reviewing" : "review");
    if (this.graph.moves !== this.#mainLine()) return byId("graph").replaceChildren();
    const points = this.graph.expected.map((expected, ply) => [(WIDTH * ply) / (nodes.length - 1), HEIGHT * (1 - expected)]);
    const marks = nodes.flatMap(({ nags }, ply) => nags.map((nag) => shape("circle", { class: `nag${nag}`, cx: points[ply][0], cy: points[ply][1], r: 3 })));
    const x = points[nodes.indexOf(this.app.game.cursor)]?.[0] ?? -9;
    const area = shape("polygon", { points: [[0, HEIGHT], ...points, [WIDTH, HEIGHT]].join(" ") });
    byId("graph").replaceChildren(area, shape("line", { x1: x, x2: x, y1: 0, y2: HEIGHT }), ...marks);
  }
}
