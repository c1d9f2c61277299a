// The controls that put another game on the board, or take one off the page.

import { TOOLS } from "../control/editor.js";
import { Game, VARIANTS } from "../model/game.js";
import { explain, isWord, word } from "../text/language.js";
import { byId, choice, dialog, field } from "../views/dom.js";
import { confirmed, download } from "../views/notices.js";

/**
 * @typedef {import("../control/parts.js").Parts} Parts
 * @typedef {import("./events.js").Events} Events
 */

/** @param {HTMLElement} node @param {string} key */
function labelled(node, key) {
  node.dataset.word = key;
  return node;
}

/** @param {Parts} parts @param {Events} events */
export function bindSetUp({ desk, editor }, events) {
  byId("variants").append(...VARIANTS.map((variant) => labelled(choice("", variant), variant)));
  events.onPick("variants", (variant) => {
    const editing = editor.draft !== null;
    desk.openDraft(Game.blank(variant));
    return editing && editor.showStart();
  });
  events.onSubmit("fen-form", () => desk.openFen(field("fen").value));
  events.onPick("palette", (value) => (editor.tool = TOOLS.find((tool) => tool === value) ?? editor.tool));
  events.onValue("editor-side", "change", (side) => editor.set({ side }));
  events.clicks({
    variant: () => dialog("variant-dialog").showModal(),
    edit: () => editor.draft ?? editor.showGame(),
    "editor-clear": () => editor.set({ pieces: {} }),
    "editor-start": () => editor.showStart(),
    "editor-cancel": () => editor.show(null),
    "editor-done": () => editor.commit(),
  });
}

/**
 * Opens a file, and says what was assumed and what was left out.
 * @param {Parts} parts @param {Events} events @param {Blob} file @param {string} chosen the variant
 */
async function open({ files, desk, layout }, events, file, chosen) {
  const [box, shown] = [dialog("import-dialog"), desk.game.heading.variant];
  const name = file instanceof File ? file.name : word("pasted");
  let problems;
  byId("import-errors").textContent = word("reading");
  try {
    const { variant, assumed, errors, failed, collection } = await files.open(file, name, chosen);
    problems = [...(failed > 0 ? [word("gamesLeftOut", failed)] : []), ...errors.map(explain)];
    if (collection) layout.tab = "games";
    const again = () => events.run(() => files.open(file, name, shown));
    const offer = shown !== variant && isWord(shown) ? { label: word("readAs", word(shown)), run: again } : undefined;
    if (assumed && !chosen && isWord(variant)) events.listener.tell(word("variantAssumed", word(variant)), offer);
  } catch (error) {
    problems = [explain(error)];
  }
  byId("import-errors").textContent = problems.join("\n");
  if (problems.length === 0) box.close();
  else if (!box.open) box.showModal();
}

/** @param {Parts} parts @param {Events} events */
export function bindFiles(parts, events) {
  const { desk, editor, files } = parts;
  const openChosen = (/** @type {Blob} */ file) => open(parts, events, file, field("import-variant").value);
  byId("import-variant").append(...VARIANTS.map((variant) => labelled(new Option("", variant), variant)));
  events.onValue("import-file", "change", async () => {
    const file = field("import-file").files?.[0];
    if (file) await openChosen(file);
    field("import-file").value = "";
  });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text") ?? "";
    if (target instanceof Element && target.closest("input, textarea, dialog")) return;
    if (text.trim()) void events.run(() => open(parts, events, new Blob([text]), ""));
  });
  document.addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  document.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void events.run(() => open(parts, events, file, ""));
  });
  events.clicks({
    import: () => {
      byId("import-errors").textContent = "";
      dialog("import-dialog").showModal();
    },
    "import-pick": () => field("import-file").click(),
    "import-load": () => openChosen(new Blob([field("import-text").value])),
    save: async () => {
      await editor.commit();
      field("save-text").value = await files.pdn();
      dialog("save-dialog").showModal();
    },
    "save-pdn": () => download("game.pdn", field("save-text").value),
    "save-fen": async () => download("position.fen", `${(await desk.stateOf(desk.game.setup())).fen}\n`),
    "save-list": async () => download("games.pdn", await files.listedPdn()),
  });
}

/** @param {Parts} parts @param {Events} events */
export function bindShelf({ shelf }, events) {
  const remove = async (/** @type {string} */ key, /** @type {string} */ question) =>
    (await confirmed(question, "delete")) && shelf.remove(key);
  events.onValue("source", "change", (source) => shelf.show(source));
  for (const name of Object.keys(shelf.query)) {
    events.onValue(`query-${name}`, "input", (value) => (shelf.query = { ...shelf.query, [name]: value }));
  }
  events.onPick("game-list", (key, button) =>
    button.matches(".remove") ? remove(key, word("deleteGameQuestion")) : shelf.open(key),
  );
  events.clicks({ "remove-collection": () => remove(shelf.source, word("deleteCollectionQuestion")) });
}
