// What a tab shows: its own game and work again after a reload, and otherwise the game that was changed last.

import { GameDocument } from "../model/document.js";
import { Game, VARIANTS } from "../model/game.js";
import { takeOver } from "../storage/first-format.js";
import { renamed, takeOverLibrary, upgraded } from "../storage/second-format.js";
import { readSlot, writeSlot } from "../storage/slots.js";

/** @typedef {import("./parts.js").Parts} Parts */

const SLOT = "shashki.tab.3";
const EARLIER_SLOT = "shashki.tab.2";

/** A game is known by its key, and only a draft is kept whole. @param {Parts} parts */
export function remember({ desk, play, editor, shelf, layout, review, solver, practice }) {
  const { document } = desk;
  const { key, flipped, game } = document;
  const tab = {
    ...{ key, flipped, cursor: game.cursor, running: !play.paused, draft: editor.draft, source: shelf.source, layout },
    ...{ reviewing: review.document?.key, solving: solver.place, practice: practice.remembered() },
  };
  const bulk = { document: key ? null : document.stored(), solution: solver.solution };
  if (!writeSlot("sessionStorage", SLOT, { ...tab, ...bulk })) writeSlot("sessionStorage", SLOT, tab);
}

/** A tab that was open during an upgrade. */
function earlierTab() {
  const tab = readSlot("sessionStorage", EARLIER_SLOT);
  const document = tab?.document && upgraded({ ...tab.document, source: "" }).stored();
  return tab && { ...tab, key: renamed(tab.key), source: renamed(tab.source), document };
}

/** Brazil plays by rules of its own, and nearly all who browse in Portuguese without naming a country are there. */
const homeVariant = () => (/^pt$|-BR$/i.test(navigator.language) ? "brazilian" : "russian");

/** @param {import("../storage/library.js").Library} library @param {string | undefined} key */
const kept = async (library, key) =>
  key && library.games().some((game) => game.key === key) ? library.document(key) : null;

/** @param {Parts} parts @param {any} tab @returns {Promise<GameDocument | null>} */
async function ownDocument({ library }, tab) {
  const body = tab?.document;
  const draft = () => (body.source ? library.ofSource(body.source, async () => body) : new GameDocument(body));
  const document = (await kept(library, tab?.key)) ?? (body ? await draft() : null);
  if (document?.game.nodes[tab.cursor]) document.seek(tab.cursor);
  return document && Object.assign(document, { flipped: tab.flipped ?? document.flipped });
}

/** @param {Parts} parts @param {string | null} variant the one that the address asks for */
export async function recall(parts, variant) {
  const { library, desk, play, editor, shelf, settings, layout, review, solver, practice, listener } = parts;
  await library.start();
  await takeOverLibrary(library, listener.fail);
  const [tab, taken] = [readSlot("sessionStorage", SLOT) ?? earlierTab(), takeOver(library)];
  if (taken) settings.set(taken.settings);
  const own = taken?.document ?? (await ownDocument(parts, tab));
  desk.open(
    own ?? (await kept(library, library.games()[0]?.key)) ?? new GameDocument({ game: Game.blank(homeVariant()) }),
  );
  if (variant && VARIANTS.includes(variant) && variant !== desk.game.heading.variant) {
    desk.openDraft(Game.blank(variant));
  } else if (own) {
    editor.show(taken?.editing ?? tab?.draft ?? null);
    if (taken || tab.running) play.resume();
    Object.assign(solver, { place: tab?.solving ?? "", solution: tab?.solution ?? null });
    if (tab?.practice && !taken) practice.recall(tab.practice, await kept(library, tab.practice.home));
  }
  review.document = await kept(library, tab?.reviewing);
  Object.assign(layout, tab?.layout);
  await shelf.show(library.collections().find(({ key }) => key === tab?.source)?.key ?? "");
}
