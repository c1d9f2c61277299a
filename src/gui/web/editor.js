// The position editor. It only writes a FEN; the engine says whether the position may stand.

import { isDark, towerPicture } from "./board.js";
import { button, byId, field, onClick } from "./dom.js";
import { Game } from "./game.js";
import { word } from "./words.js";

export class Editor {
  /** The position being set up, or null while the editor is closed. @type {Record<string, string> | null} */
  pieces = null;
  #tool = "w";

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    onClick("edit", () => this.show({ ...app.state.pieces }, app.state.fen[0]));
    onClick("editor-clear", () => this.show({}));
    onClick("editor-start", async () => this.show((await app.rules.state(Game.blank(app.state.variant).setup())).pieces));
    onClick("editor-cancel", () => this.show(null));
    onClick("editor-done", () => app.loadFen(this.fen()));
    byId("editor-side").addEventListener("change", () => app.draw());
  }

  /**
   * @param {Record<string, string> | null} pieces null closes the editor
   * @param {string} side `W` or `B`
   */
  show(pieces, side = field("editor-side").value) {
    field("editor-side").value = side;
    this.pieces = pieces;
    this.app.draw();
    this.app.board.point([]);
    if (!this.app.play.isRunning()) this.app.searcher.stop();
    if (!pieces) this.app.analysis.restart();
  }

  /** @param {string} square */
  click(square) {
    const [pieces, { towers, routes }] = [this.pieces, this.app.state];
    if (!pieces || (routes.length === 1 && !isDark(square))) return;
    const below = pieces[square] ?? "";
    if (this.#tool === "erase" || (!towers && below === this.#tool)) delete pieces[square];
    else pieces[square] = this.#tool + (towers ? below : "");
    this.app.draw();
  }

  fen() {
    const list = (/** @type {string} */ colour) =>
      Object.entries(this.pieces ?? {})
        .filter(([, letters]) => letters[0].toUpperCase() === colour)
        .map(([square, letters]) => (letters[0] === colour ? "K" : "") + square + (letters[1] ? `(${letters.slice(1)})` : ""));
    return `${field("editor-side").value}:W${list("W")}:B${list("B")}`;
  }

  draw() {
    byId("editor").hidden = !this.pieces;
    byId("panel").hidden = Boolean(this.pieces);
    byId("editor-help").textContent = word(this.app.state.towers ? "towerHelp" : "editorHelp");
    const tools = ["w", "W", "b", "B", "erase"].map((tool) => {
      const pick = () => {
        this.#tool = tool;
        this.draw();
      };
      const made = button("", pick, tool === "erase" ? "×" : towerPicture(tool));
      made.setAttribute("aria-label", word(tool));
      made.setAttribute("aria-pressed", String(tool === this.#tool));
      return made;
    });
    byId("palette").replaceChildren(...tools);
  }
}
