// The controls that move through the game, write on it and play it.

import { isTesting } from "../control/parts.js";
import { SKILLS } from "../control/play.js";
import { deleteFrom, leadsToResult, promote, setProse, setResult, setTag, toggleSign } from "../model/commands.js";
import { proseOf } from "../model/comments.js";
import { ROOT } from "../model/game.js";
import { word } from "../text/language.js";
import { byId, dialog, field } from "../views/dom.js";
import { resultText } from "../views/format.js";
import { graphNodeAt } from "../views/graph.js";
import { drawTags } from "../views/notes.js";
import { confirmed } from "../views/notices.js";

/**
 * @typedef {import("../control/parts.js").Parts} Parts
 * @typedef {import("./events.js").Events} Events
 */

/** The tags that follow from the game itself. */
const RESERVED_TAGS = /^(Result|GameType|Variant|DrawRules|LastPieceLoses|SetUp|FEN)$/i;

/** @param {Parts} parts @param {Events} events */
export function bindMoves({ desk, moves, play, settings }, events) {
  const travel = (/** @type {"undo" | "redo"} */ direction) => {
    // Otherwise the engine would at once repeat the move that was undone.
    play.pause();
    desk.travel(direction);
  };
  events.clicks({
    "to-start": () => desk.goTo(ROOT),
    back: () => (moves.entry.underWay ? moves.reset() : desk.goTo(desk.game.node().parent)),
    forward: () => desk.goTo(desk.game.node().children[0], true),
    "to-end": () => desk.goTo(desk.game.continuation(desk.game.cursor).at(-1)),
    flip: () => desk.flip(),
    undo: () => travel("undo"),
    redo: () => travel("redo"),
  });
  events.onPick("moves", (id) => desk.goTo(Number(id)));
  events.onPick("lines", (move) => moves.pick(move));
  byId("graph").addEventListener(
    "click",
    ({ clientX }) => void events.run(() => desk.goTo(graphNodeAt(desk.game, clientX))),
  );
  events.onValue("analyse", "change", () => settings.set({ analyse: field("analyse").checked }));
  events.onValue("line-count", "change", (count) => settings.set({ lines: Number(count) }));
  events.onSubmit("move-form", async () => {
    const input = field("move-text");
    const text = input.value;
    if (text.trim()) await moves.typed(text);
    if (input.value.startsWith(text)) input.value = input.value.slice(text.length);
  });
}

/** Asks first if more than one bare move would go, or a result. @param {import("../control/desk.js").Desk} desk */
async function deleteMove(desk) {
  const { game, document } = desk;
  const { comments, preface } = game.node();
  const count = game.subtree(game.cursor).length;
  const result = leadsToResult(game, game.cursor) ? word("resultGoes", resultText(game.heading.result)) : "";
  const weighty = count > 1 || result !== "" || proseOf([...preface, ...comments]) !== "";
  const { followed } = document;
  if (weighty && !(await confirmed(`${word("deleteQuestion", count)} ${result}`.trim(), "delete"))) return;
  if (followed === document.followed) desk.change(deleteFrom(game.cursor), { document });
}

/** Adds the tag that is being typed, or says what it lacks. @param {import("../control/desk.js").Desk} desk */
function addTag(desk) {
  const [name, value] = [field("tag-name"), field("tag-value")];
  if (name.value || value.value) {
    if (!name.form?.reportValidity()) return false;
    desk.change(setTag(name.value[0].toUpperCase() + name.value.slice(1), value.value));
    name.value = value.value = "";
    drawTags(desk.game);
  }
  return true;
}

/** @param {Parts} parts @param {Events} events */
export function bindNotes(parts, events) {
  const { desk, review } = parts;
  events.clicks({
    promote: () => desk.change(promote),
    delete: () => isTesting(parts) || deleteMove(desk),
    review: () => review.toggle(),
    "edit-tags": () => {
      drawTags(desk.game);
      dialog("tags-dialog").showModal();
    },
    "tags-done": () => addTag(desk) && dialog("tags-dialog").close(),
  });
  for (const place of /** @type {const} */ (["comments", "preface"])) {
    events.onValue(place, "input", (prose) =>
      desk.change(setProse(place, prose), { step: `${place} ${desk.game.cursor}` }),
    );
  }
  events.onPick("signs", (nag) => desk.change(toggleSign(Number(nag))));
  events.onValue("tag-result", "change", (result) => {
    desk.change(setResult(result));
    drawTags(desk.game);
  });
  byId("tag-list").addEventListener("input", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    desk.change(setTag(name, value), { step: `tag ${name}` });
  });
  field("tag-name").addEventListener("input", () => {
    const name = field("tag-name").value;
    field("tag-name").setCustomValidity(
      /^[a-z]\w*$/i.test(name) && !RESERVED_TAGS.test(name) ? "" : word("badTagName"),
    );
  });
  events.onSubmit("tag-form", () => addTag(desk));
}

/** @param {Parts} parts @param {Events} events */
export function bindPlay({ desk, play, editor, analysis, settings, layout }, events) {
  const choices = /** @type {const} */ (["side", "level", "clock"]);
  byId("play-level").append(...SKILLS.map((_, index) => new Option(String(index + 1))));
  events.clicks({
    "new-game": async () => {
      const setUp = await editor.commit();
      for (const name of choices) field(`play-${name}`).value = settings[name];
      field("play-from").value =
        setUp || (desk.game.heading.fen !== "startpos" && desk.game.end() === ROOT) ? "here" : "start";
      dialog("play-dialog").showModal();
    },
    "play-start": async () => {
      const [side, level, clock] = choices.map((name) => field(`play-${name}`).value);
      settings.set({ side, level, clock });
      const fen = field("play-from").value === "here" ? (await desk.stateOf(desk.game.setup())).fen : "startpos";
      layout.tab = "moves";
      play.start({ human: side === "black" ? "black" : "white", level: Number(level), clock, fen });
    },
    resume: () => play.resume(),
    "after-game": () => play.analyse(),
    "take-back": () => play.takeBack(),
    hint: () => analysis.hint(),
    "offer-draw": () => play.offerDraw(),
    resign: async () => (await confirmed(word("resignQuestion"), "resign")) && play.resign(),
  });
}
