// Draws the board, and turns clicks and drags into squares.

import { isDark } from "../control/editor.js";
import { byId, element, shape, whenChanged } from "./dom.js";
import { towerPicture } from "./pieces.js";

/**
 * @typedef {import("../control/engine.js").Route} Route
 * @typedef {{files: number, ranks: number, flipped: boolean, pieces: Record<string, string>,
 *   marks: Record<string, string[]>, pending: Route[], loose?: boolean}} View any piece may be dragged if it is `loose`
 * @typedef {{move: string, kind: string, weight: number}} Arrow
 * @typedef {{route: string, verdict: import("../control/engine.js").Verdict}} Badge
 */

const SIGNS = { win: "+", draw: "=", loss: "−", unclear: "?" };

export class Board {
  #root = byId("board");
  #pieces = element("div", "");
  #arrows = shape("svg", { id: "arrows" });
  /** @type {View} */
  #view = { files: 0, ranks: 8, flipped: false, pieces: {}, marks: {}, pending: [] };
  /** @type {Map<string, HTMLElement>} */
  #towers = new Map();
  /** The square on which the pointer went down. @type {string | null} */
  #held = null;

  #pointed = "";

  /**
   * @param {(square: string) => void} onPress
   * @param {(from: string, to: string | null, carried: boolean) => void} onRelease
   */
  constructor(onPress, onRelease) {
    this.#root.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary) return;
      this.#held = event.button === 0 ? this.#squareAt(event) : null;
      this.#root.setPointerCapture(event.pointerId);
      if (this.#held) onPress(this.#held);
    });
    this.#root.addEventListener("pointermove", (event) => event.isPrimary && this.#drag(event));
    // Otherwise Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
    this.#root.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    this.#root.addEventListener("pointercancel", () => this.#release());
    this.#root.addEventListener("pointerup", (event) => {
      const from = this.#held;
      if (from && event.isPrimary) onRelease(from, this.#squareAt(event), this.#release());
    });
  }

  /** The piece under the pointer, if it is the one being moved. */
  #inHand() {
    const [held, { loose, marks }] = [this.#held, this.#view];
    return held && (loose || marks.chosen?.at(-1) === held) ? this.#towers.get(held) : undefined;
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const tower = this.#inHand();
    if (!tower || !this.#held) return;
    const box = this.#root.getBoundingClientRect();
    const [size, [x, y]] = [box.width / this.#view.files, this.#place(this.#held)];
    tower.classList.add("dragged");
    tower.style.translate = `${event.clientX - box.left - (x + 0.5) * size}px ${event.clientY - box.top - (y + 0.5) * size}px`;
  }

  #release() {
    const tower = this.#inHand();
    tower?.classList.remove("dragged");
    tower?.style.removeProperty("translate");
    this.#held = null;
    return tower !== undefined;
  }

  /**
   * The column and row on the screen.
   * @param {string} square
   */
  #place(square) {
    const { files, ranks, flipped } = this.#view;
    const [file, rank] = [square.charCodeAt(0) - 97, Number(square[1]) - 1];
    return flipped ? [files - 1 - file, rank] : [file, ranks - 1 - rank];
  }

  #squares() {
    const { files, ranks } = this.#view;
    return Array.from(
      { length: files * ranks },
      (_, at) => String.fromCharCode(97 + (at % files)) + (Math.floor(at / files) + 1),
    );
  }

  /** @param {PointerEvent} event */
  #squareAt(event) {
    const box = this.#root.getBoundingClientRect();
    const size = box.width / this.#view.files;
    const at = [Math.floor((event.clientX - box.left) / size), Math.floor((event.clientY - box.top) / size)].join();
    return this.#squares().find((square) => this.#place(square).join() === at) ?? null;
  }

  /**
   * @param {HTMLElement} node
   * @param {string} square
   */
  #put(node, square) {
    const [x, y] = this.#place(square);
    node.style.left = `${(100 * x) / this.#view.files}%`;
    node.style.top = `${(100 * y) / this.#view.ranks}%`;
    node.dataset.square = square;
    return node;
  }

  /** @param {string} square */
  #newSquare(square) {
    const { files, ranks } = this.#view;
    const [x, y] = this.#place(square);
    const node = element("div", "");
    if (y === ranks - 1) node.append(element("span", "file", square[0]));
    if (x === files - 1) node.append(element("span", "rank", square[1]));
    return this.#put(node, square);
  }

  /** The squares outlast a move, because a browser loses track of a touch whose element is removed. */
  #layOut = whenChanged((/** @type {number} */ files, /** @type {number} */ ranks, /** @type {boolean} */ flipped) => {
    document.documentElement.style.setProperty("--files", String(files));
    document.documentElement.style.setProperty("--ranks", String(ranks));
    this.#root.classList.toggle("flipped", flipped);
    this.#root.replaceChildren(...this.#squares().map((square) => this.#newSquare(square)), this.#pieces, this.#arrows);
  });

  /** @param {View} view */
  draw(view) {
    if (JSON.stringify(view) === JSON.stringify(this.#view)) return;
    this.#view = view;
    this.#layOut(view.files, view.ranks, view.flipped);
    for (const [at, square] of this.#squares().entries()) {
      const kinds = Object.keys(view.marks).filter((kind) => view.marks[kind].includes(square));
      this.#root.children[at].className = ["square", isDark(square) ? "dark" : "", ...kinds].join(" ");
    }
    this.#towers.clear();
    const towers = Object.entries(view.pieces).map(([home, letters]) => {
      const square = view.pending.find((route) => route.path[0] === home)?.path.at(-1) ?? home;
      const jumped = view.pending.some((route) => route.victims.includes(home));
      const tower = this.#put(element("div", jumped ? "tower jumped" : "tower", towerPicture(letters)), square);
      tower.dataset.pieces = letters;
      this.#towers.set(square, tower);
      return tower;
    });
    this.#pieces.replaceChildren(...towers);
  }

  /** Slides the pieces that have just moved along their routes. @param {Route[]} routes */
  animate(routes) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const { path } of routes) {
      const end = path[path.length - 1];
      const [endX, endY] = this.#place(end);
      const frames = path
        .map((square) => this.#place(square))
        .map(([x, y]) => ({ translate: `${100 * (x - endX)}% ${100 * (y - endY)}%`, zIndex: 2 }));
      this.#towers.get(end)?.animate(frames, { duration: 170 * (path.length - 1), easing: "ease-out" });
    }
  }

  /** @param {Arrow[]} arrows @param {Badge[]} badges */
  point(arrows, badges) {
    const wanted = JSON.stringify([arrows, badges, this.#view.flipped, this.#view.files]);
    if (wanted === this.#pointed) return;
    this.#pointed = wanted;
    this.#arrows.setAttribute("viewBox", `0 0 ${this.#view.files} ${this.#view.ranks}`);
    this.#arrows.replaceChildren(
      ...arrows.flatMap((arrow) => arrow.move.split("+").map((route) => this.#arrow(route, arrow))),
      ...badges.map((badge) => this.#badge(badge)),
    );
  }

  /** The middles of a route's squares. @param {string} route */
  #points(route) {
    return route.split(/[-:]/).map((square) => this.#place(square).map((at) => at + 0.5));
  }

  /** It lies in the corner by which the piece would enter its last square. @param {Badge} badge */
  #badge({ route, verdict }) {
    const [from, to] = this.#points(route).slice(-2);
    const [x, y] = to.map((at, axis) => at - 0.29 * Math.sign(at - from[axis]));
    const place = { class: `badge ${verdict}`, "data-route": route, transform: `translate(${x} ${y}) scale(0.01)` };
    return shape("g", place, shape("circle", { r: 16 }), shape("text", {}, SIGNS[verdict]));
  }

  /**
   * @param {string} route
   * @param {Arrow} arrow
   */
  #arrow(route, { kind, weight }) {
    const points = this.#points(route);
    const [[fromX, fromY], [x, y]] = points.slice(-2);
    const [dx, dy, size] = [Math.sign(x - fromX), Math.sign(y - fromY), 0.16 + 0.16 * weight];
    const [baseX, baseY, wing] = [x - dx * size, y - dy * size, 0.6 * size];
    const head = [
      [x, y],
      [baseX - dy * wing, baseY + dx * wing],
      [baseX + dy * wing, baseY - dx * wing],
    ];
    return shape(
      "g",
      { class: kind, opacity: 0.3 + 0.4 * weight },
      shape("polyline", { points: [...points.slice(0, -1), [baseX, baseY]].join(" "), "stroke-width": size / 2 }),
      shape("polygon", { points: head.join(" ") }),
    );
  }
}
