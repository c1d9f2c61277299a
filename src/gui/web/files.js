// Pasting, opening and saving FENs and PDN. The browser reads and writes the files; the server sees bytes.

import { button, byId, complain, dialog, field, messageOf, onClick, post } from "./dom.js";
import { Game } from "./game.js";
import { word } from "./words.js";

const MAX_SIZE = 8 * 1024 * 1024;
const LOOKS_LIKE_FEN = /^\s*"?[WBwbВ]\s*:\s*[WBwbВ][^\n]*\s*$/;

/**
 * @param {string} name
 * @param {string} text
 */
function download(name, text) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([text])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

export class Files {
  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    onClick("import", () => dialog("import-dialog").showModal());
    onClick("import-load", () => this.#open(new Blob([field("import-text").value])));
    byId("import-file").addEventListener("change", () => {
      const file = field("import-file").files?.[0];
      if (file) void this.#open(file).then(() => (field("import-file").value = ""));
    });
    document.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
      if (!typing && text.trim()) void this.#open(new Blob([text]));
    });
    onClick("save", async () => {
      field("save-text").value = await (await post("/pdn/write", JSON.stringify(app.game.toTree()))).text();
      dialog("save-dialog").showModal();
    });
    onClick("save-pdn", () => download("game.pdn", field("save-text").value));
    onClick("save-fen", () => download("position.fen", `${app.state.fen}\n`));
  }

  /** @param {Blob} file */
  async #open(file) {
    try {
      if (file.size > MAX_SIZE) throw new Error(word("tooLarge"));
      const text = await file.text();
      if (!LOOKS_LIKE_FEN.test(text.slice(0, 5000))) return await this.#openGames(file);
      await this.app.loadFen(text);
      this.#offer([], []);
    } catch (error) {
      this.#offer([], [messageOf(error)]);
    }
  }

  /** @param {Blob} file */
  async #openGames(file) {
    /** @type {{games: import("./game.js").GameTree[], errors: string[]}} */
    const { games, errors } = await (await post(`/pdn/read?${this.app.state.variant}`, file)).json();
    if (games.length + errors.length === 0) throw new Error(word("noGames"));
    if (games.length > 1 || errors.length > 0) return this.#offer(games, errors);
    await this.app.load(new Game(games[0]));
    this.#offer([], []);
  }

  /**
   * Shows the games to choose from and what went wrong; with neither, closes the dialog.
   * @param {import("./game.js").GameTree[]} games
   * @param {string[]} errors
   */
  #offer(games, errors) {
    const box = dialog("import-dialog");
    const choices = games.map((tree, index) => {
      const tags = new Map(tree.tags);
      const choose = () => void this.app.load(new Game(tree)).then(() => box.close(), complain);
      return button("", choose, `${index + 1}. ${tags.get("White") ?? "?"} – ${tags.get("Black") ?? "?"}, ${tree.result}`);
    });
    byId("import-games").replaceChildren(...choices);
    byId("import-errors").textContent = errors.join("\n");
    if (games.length + errors.length === 0) box.close();
    else if (!box.open) box.showModal();
  }
}
