// Takes over the one game that version 0.1 kept. Its slot is left as it is.

import { GameDocument } from "../model/document.js";
import { fromTree } from "../model/tree.js";
import { readSlot, writeSlot } from "./slots.js";

const SLOT = "shashki.board.1";
const TAKEN = "shashki.board.1.taken";

/** @param {any} slot */
function documentOf({ tree, place, match, settings }) {
  const game = fromTree(tree);
  for (const text of place) game.cursor = game.child(game.cursor, text) ?? game.cursor;
  if (match) {
    const { human, level, clocks, increment, over, ending } = match;
    game.match = { human, level, clocks, initial: clocks, increment, ending: over ? ending || "rules" : "" };
  }
  return new GameDocument({ game, flipped: Boolean(settings?.flipped) });
}

/**
 * Moves into the library what has not been moved before: the browser's game, and this tab's own.
 * @param {import("./library.js").Library} library
 * @returns {{document: GameDocument, settings: object, editing: import("../control/editor.js").Draft | null} | null}
 */
export function takeOver(library) {
  let [taken, takenText] = [/** @type {ReturnType<typeof takeOver>} */ (null), ""];
  for (const area of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    const slot = readSlot(area, SLOT);
    const text = JSON.stringify(slot);
    if (!slot?.tree || text === readSlot(area, TAKEN)) continue;
    if (text !== takenText) {
      taken = { document: documentOf(slot), settings: slot.settings, editing: slot.editing ?? null };
      library.save(taken.document);
    }
    takenText = text;
    writeSlot(area, TAKEN, text);
  }
  return taken;
}
