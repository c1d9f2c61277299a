// The position editor. It only writes a FEN; the engine says whether the position may stand.

/** @typedef {{pieces: Record<string, string>, side: string, touched?: boolean}} Draft the side to move is `W` or `B` */

export const TOOLS = /** @type {const} */ (["w", "W", "b", "B", "erase"]);

/** @param {string} square */
export const isDark = (square) => (square.charCodeAt(0) + Number(square[1])) % 2 === 0;

export class Editor {
  /** @type {typeof TOOLS[number]} */
  tool = "w";
  /** @type {{text: string, over: unknown} | null} */
  #typed = null;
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
    [this.#draft, this.#visit, this.#typed] = [draft, this.#desk.visit, null];
  }

  /** What has been typed over the FEN, until the position on the board changes. */
  get typed() {
    return this.#typed?.over === this.#position() ? this.#typed.text : null;
  }

  /** @param {string | null} text null gives up what was typed */
  type(text) {
    this.#typed = text === null ? null : { text, over: this.#position() };
  }

  #position() {
    return this.draft ?? `${this.#desk.visit} ${this.#desk.place}`;
  }

  /** Whether opening another game would lose work. */
  get hasWork() {
    return this.draft !== null && Boolean(this.draft.touched || this.typed);
  }

  /** Starts from a FEN, or else from the position on the board. */
  async start(text = this.typed?.trim()) {
    const desk = this.#desk;
    const { pieces, fen } = await (text ? desk.stateOfFen(text) : desk.stateOf(desk.game.setup()));
    this.show({ pieces, side: fen[0] });
  }

  /** @param {Partial<Draft>} change */
  set(change) {
    if (this.draft) this.show({ ...this.draft, ...change, touched: true });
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

  /** Makes a new game of what has been typed or set up. @returns {Promise<boolean>} whether there was any */
  async commit() {
    const fen = this.typed?.trim() || (this.draft && this.fen());
    if (fen) await this.#desk.openFen(fen);
    return Boolean(fen);
  }
}
