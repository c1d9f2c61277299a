// The position editor. It only writes a FEN; the engine says whether the position may stand.

import { Game } from "../model/game.js";

/** @typedef {{pieces: Record<string, string>, side: string}} Draft the side to move is `W` or `B` */

export const TOOLS = /** @type {const} */ (["w", "W", "b", "B", "erase"]);

/** @param {string} square */
export const isDark = (square) => (square.charCodeAt(0) + Number(square[1])) % 2 === 0;

export class Editor {
  /** @type {typeof TOOLS[number]} */
  tool = "w";
  /** @type {Draft | null} */
  #draft = null;
  #visit = -1;
  #desk;

  /** @param {import("./desk.js").Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  /** The position being set up. Opening another game closes the editor. */
  get draft() {
    return this.#visit === this.#desk.visit ? this.#draft : null;
  }

  /** @param {Draft | null} draft null closes the editor */
  show(draft) {
    [this.#draft, this.#visit] = [draft, this.#desk.visit];
  }

  /** Starts from the position at a game's cursor. */
  async showGame(game = this.#desk.game) {
    const { pieces, fen } = await this.#desk.stateOf(game.setup());
    this.show({ pieces, side: fen[0] });
  }

  showStart() {
    return this.showGame(Game.blank(this.#desk.game.heading.variant));
  }

  /** @param {Partial<Draft>} change */
  set(change) {
    if (this.draft) this.show({ ...this.draft, ...change });
  }

  /**
   * A tap uses the tool. A drag moves a piece, swaps it with another, or takes it off the board.
   * @param {string} from @param {string | null} to
   */
  gesture(from, to) {
    const { draft, tool } = this;
    const { state } = this.#desk;
    if (!draft || !state || (to && state.routes.length === 1 && !isDark(to))) return;
    const pieces = { ...draft.pieces };
    const held = pieces[from] ?? "";
    if (to === from)
      pieces[from] = tool === "erase" || (!state.towers && held === tool) ? "" : tool + (state.towers ? held : "");
    else if (held && to) [pieces[from], pieces[to]] = [pieces[to], held];
    else pieces[from] = "";
    this.set({ pieces: Object.fromEntries(Object.entries(pieces).filter(([, letters]) => letters)) });
  }

  fen() {
    const list = (/** @type {string} */ colour) =>
      Object.entries(this.draft?.pieces ?? {})
        .filter(([, letters]) => letters[0].toUpperCase() === colour)
        .map(
          ([square, letters]) =>
            (letters[0] === colour ? "K" : "") + square + (letters[1] ? `(${letters.slice(1)})` : ""),
        );
    return `${this.draft?.side}:W${list("W")}:B${list("B")}`;
  }

  /** Makes a new game of the position, if the editor is open. */
  async commit() {
    if (this.draft) await this.#desk.openFen(this.fen());
  }
}
