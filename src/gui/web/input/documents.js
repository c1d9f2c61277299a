// The controls that put another game on the board, or take one off the page.

import { TOOLS } from "../control/editor.js";
import { Game, VARIANTS } from "../model/game.js";
import { explain, isWord, word } from "../text/language.js";
import { Refusal } from "../text/refusal.js";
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

/** Asks first if another game would take the place of a set-up. @param {import("../control/editor.js").Editor} editor */
const mayLeave = async (editor) => !editor.hasWork || confirmed(word("discardQuestion"), "discard");

/** @param {Parts} parts @param {Events} events */
export function bindSetUp({ desk, editor }, events) {
  byId("variants").append(...VARIANTS.map((variant) => labelled(choice("", variant), variant)));
  events.onPick("variants", async (variant) => {
    const editing = editor.draft !== null;
    if (!(await mayLeave(editor))) return;
    desk.openDraft(Game.blank(variant));
    if (editing) await editor.start("startpos");
  });
  events.onValue("fen", "input", (text) => editor.type(text));
  events.onSubmit("fen-form", async () => (await editor.commit()) || desk.openFen(field("fen").value));
  events.onPick("palette", (value) => (editor.tool = TOOLS.find((tool) => tool === value) ?? editor.tool));
  events.onValue("editor-side", "change", (side) => editor.set({ side }));
  events.clicks({
    variant: () => dialog("variant-dialog").showModal(),
    edit: () => editor.draft ?? editor.start(),
    "editor-clear": () => editor.set({ pieces: {} }),
    "editor-start": () => editor.start("startpos"),
    "editor-cancel": () => editor.show(null),
    "editor-done": () => editor.commit(),
  });
}

/**
 * Opens a file, and says what was assumed and what was left out.
 * @param {Parts} parts @param {Events} events @param {Blob} file @param {string} chosen the variant
 */
async function open({ files, desk, shelf, editor, layout }, events, file, chosen) {
  if (!(await mayLeave(editor))) return;
  const [box, shown] = [dialog("import-dialog"), desk.game.heading.variant];
  const name = file instanceof File ? file.name : word("pasted");
  let problems;
  byId("import-errors").textContent = word("reading");
  try {
    const { variant, assumed, errors, failed, encoding, collection, original } = await files.open(file, name, chosen);
    field("import-text").value = "";
    problems = [
      ...(failed > 0 ? [word("gamesLeftOut", failed)] : []),
      ...errors.map((error) => explain(new Refusal(error))),
    ];
    if (collection) layout.tab = "games";
    const isGuess = assumed && !chosen && isWord(variant);
    const remarks = [
      original && word("ownVersion"),
      isGuess && word("variantAssumed", word(variant)),
      encoding && word("encodingGuessed", encoding),
    ];
    const offers = [
      isGuess &&
        shown !== variant &&
        isWord(shown) && { label: word("readAs", word(shown)), run: () => files.open(file, name, shown) },
      original && { label: word("openOriginal"), run: () => shelf.openAfresh(original) },
    ];
    if (remarks.some(Boolean))
      events.listener.tell(remarks.filter(Boolean).join(" "), offers.find(Boolean) || undefined);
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
      byId("import-errors").textContent = field("import-text").value = "";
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
export function bindShelf({ shelf, editor }, events) {
  const remove = async (/** @type {string} */ key, /** @type {string} */ question) =>
    (await confirmed(question, "delete")) && shelf.remove(key);
  events.onValue("source", "change", (source) => shelf.show(source));
  for (const name of Object.keys(shelf.query)) {
    events.onValue(`query-${name}`, "input", (value) => (shelf.query = { ...shelf.query, [name]: value }));
  }
  events.onPick("game-list", async (key, button) =>
    button.matches(".remove") ? remove(key, word("deleteGameQuestion")) : (await mayLeave(editor)) && shelf.open(key),
  );
  events.clicks({ "remove-collection": () => remove(shelf.source, word("deleteCollectionQuestion")) });
}
