// The keyboard. Keys are known by their place, so that they work in any layout.

import { isTesting } from "../control/parts.js";
import { byId, field } from "../views/dom.js";

/** @type {Record<string, string>} */
const BUTTONS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  Home: "to-start",
  End: "to-end",
  KeyF: "flip",
  KeyL: "analyse",
};

/** Whether the focused control has its own use for the key. @param {KeyboardEvent} event */
function isTaken({ target, code }) {
  if (!(target instanceof Element)) return false;
  // The empty move field lets the arrows through, so that a keyboard need never leave it.
  if (target.id === "move-text" && !field("move-text").value && code.startsWith("Arrow")) return false;
  const pressing = code === "Space" || code.endsWith("Enter");
  return (
    target.closest(`dialog[open], textarea, select, ${pressing ? "input, button" : "input:not([type=checkbox])"}`) !==
    null
  );
}

/** @param {import("../control/parts.js").Parts} parts @param {import("./events.js").Events} events */
export function bindKeys(parts, events) {
  const { desk, moves, analysis, editor, play, layout } = parts;
  const focus = (/** @type {string} */ tab, /** @type {string} */ id) => {
    layout.tab = tab;
    setTimeout(() => byId(id).focus());
  };
  /** @type {Record<string, () => unknown>} */
  const actions = {
    ArrowUp: () => desk.changeVariation(-1),
    ArrowDown: () => desk.changeVariation(1),
    Space: () => isTesting(parts) || moves.pick(analysis.best),
    Delete: () => play.justEnded || byId(play.match ? "take-back" : "delete").click(),
    Enter: () => byId("move-text").focus(),
    NumpadEnter: () => byId("move-text").focus(),
    Escape: () => moves.reset(),
    KeyC: () => focus("notes", "comments"),
    KeyH: () => analysis.hint(),
  };
  document.addEventListener("keydown", (event) => {
    const { code, target, shiftKey } = event;
    if (code === "Escape" && target === field("fen")) void events.run(() => editor.type(null));
    if (code === "Escape" && target instanceof HTMLElement && !target.closest("dialog")) target.blur();
    if ((code !== "Escape" && isTaken(event)) || event.altKey || editor.draft || document.querySelector("dialog[open]"))
      return;
    const history = { KeyZ: shiftKey ? "redo" : "undo", KeyY: "redo" }[code];
    const commanded = event.ctrlKey || event.metaKey;
    const id = commanded ? history : BUTTONS[code];
    const action = id ? () => byId(id).click() : !commanded && actions[code];
    if (!action) return;
    event.preventDefault();
    // A key that is held down steps on, but does nothing else twice.
    if (!event.repeat || id || code.startsWith("Arrow")) void events.run(action);
  });
}
