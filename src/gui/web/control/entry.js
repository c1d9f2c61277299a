// Entering a move square by square, by narrowing down the routes that the engine has listed.

/** @typedef {import("./engine.js").Route} Route */

export class Entry {
  /** The squares given so far for the piece in hand. @type {string[]} */
  path = [];
  /** Vigman's turn has a route in each of two games. @type {Route[]} */
  finished = [];

  /** @param {Route[][]} lanes */
  constructor(lanes) {
    this.lanes = lanes.filter((routes) => routes.length > 0);
  }

  /** Whether any piece has left its square. */
  get underWay() {
    return this.finished.length > 0 || this.path.length > 1;
  }

  /** The routes of the games that still need a move. */
  open() {
    return this.lanes.filter((routes) => !routes.some((route) => this.finished.includes(route))).flat();
  }

  candidates() {
    return this.open().filter(
      (route) => this.path.length > 0 && this.path.every((square, at) => route.path[at] === square),
    );
  }

  nextSquares() {
    return this.candidates().map((route) => route.path[this.path.length]);
  }

  finalSquares() {
    return this.candidates().map((route) => route.path[route.path.length - 1]);
  }

  /** The part of a capture that has been entered. @returns {Route[]} */
  begun() {
    const victims = this.candidates()[0]?.victims.slice(0, this.path.length - 1) ?? [];
    return victims.length > 0 ? [{ text: "", path: this.path, victims }] : [];
  }

  /**
   * Takes a square as the next landing, as the end of the only route there, or as a piece to move.
   * @param {string} square
   * @returns {string | null} the whole turn, once it is complete
   */
  choose(square) {
    // The piece in hand is picked up again for each jump that is dragged.
    if (square === this.path.at(-1)) return null;
    // The first half of a Vigman turn is taken back where its piece came from, or where it stands.
    if (this.path.length === 0)
      this.finished = this.finished.filter(({ path }) => square !== path[0] && square !== path.at(-1));
    const ending = this.candidates().filter((route) => route.path.at(-1) === square);
    if (this.nextSquares().includes(square)) {
      this.path = [...this.path, square];
      const left = this.candidates();
      return left.length === 1 ? this.#finish(left[0]) : null;
    }
    if (ending.length === 1 && square !== this.path[0]) return this.#finish(ending[0]);
    const movable = this.open().some((route) => route.path[0] === square);
    // An end that several routes share leaves the piece in hand, to be led there jump by jump.
    if (movable || ending.length === 0) this.path = movable ? [square] : [];
    return null;
  }

  /** @param {Route} route */
  #finish(route) {
    this.finished.push(route);
    this.path = [];
    if (this.open().length > 0) return null;
    return this.lanes
      .flat()
      .filter((other) => this.finished.includes(other))
      .map((other) => other.text)
      .join("+");
  }
}
