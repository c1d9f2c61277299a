// What a tab shows: its own game again after a reload, and otherwise the game that was changed last.

import { GameDocument } from "../model/document.js";
import { Game, VARIANTS } from "../model/game.js";
import { takeOver } from "../storage/first-format.js";
import { readSlot, writeSlot } from "../storage/slots.js";

/** @typedef {import("./parts.js").Parts} Parts */

const SLOT = "shashki.tab.2";

/** The tab keeps the whole document, because another tab may replace it in the library. @param {Parts} parts */
export function remember({ desk, play, editor, shelf, layout }) {
  const { document } = desk;
  const tab = { key: document.key, running: !play.paused, draft: editor.draft, source: shelf.source, layout };
  if (!writeSlot("sessionStorage", SLOT, { ...tab, document })) writeSlot("sessionStorage", SLOT, tab);
}

/** @param {Parts} parts @param {string | null} variant the one that the address asks for */
export async function recall({ library, desk, play, editor, shelf, settings, layout }, variant) {
  await library.start();
  const [tab, taken] = [readSlot("sessionStorage", SLOT), takeOver(library)];
  const latest = library.games().find((game) => game.key === tab?.key) ?? library.games()[0];
  if (taken) settings.set(taken.settings);
  if (taken) desk.open(taken.document);
  else if (tab?.document) desk.open(library.adopt(new GameDocument(tab.document)));
  else if (latest) desk.open(await library.document(latest.key));
  if (variant && VARIANTS.includes(variant) && variant !== desk.game.heading.variant) {
    desk.openDraft(Game.blank(variant));
  } else {
    editor.show(taken?.editing ?? tab?.draft ?? null);
    if (taken || tab?.running) play.resume();
  }
  Object.assign(layout, tab?.layout);
  await shelf.show(tab?.source ?? "");
}
