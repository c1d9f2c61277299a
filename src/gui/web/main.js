// Starts the page. Input runs an action on the parts; then the parts catch up, and the views draw them.

import { backend } from "./backend.js";
import { assemble, synchronise } from "./control/parts.js";
import { recall, remember } from "./control/tab.js";
import { bindClicks } from "./input/clicks.js";
import { bindFiles, bindSetUp, bindShelf } from "./input/documents.js";
import { Events } from "./input/events.js";
import { bindMoves, bindNotes, bindPlay } from "./input/game.js";
import { bindKeys } from "./input/keys.js";
import { bindStudy } from "./input/study.js";
import { explain, speak, word } from "./text/language.js";
import { Board } from "./views/board.js";
import { byId, dialog, whenChanged } from "./views/dom.js";
import { notify } from "./views/notices.js";
import { Page } from "./views/page.js";

const TICK_MILLIS = 100;

/** Nothing is drawn or stored until the tab has its game back. */
let updateIsDue = true;

/** @type {import("./control/job.js").Listener} */
const listener = {
  changed() {
    if (!updateIsDue) queueMicrotask(update);
    updateIsDue = true;
  },
  fail: (error) => notify(explain(error), { error: true }),
  tell: (text, offer) => notify(text, { offer: offer && { ...offer, run: () => events.run(offer.run) } }),
};

const parts = assemble(backend, listener);
const { desk, editor, layout, library, moves, play, practice, review, settings, shelf, solver, supply } = parts;
/** @type {Events} */
const events = new Events(listener);
const board = new Board(
  (square) => void events.run(() => editor.draft ?? moves.square(square, false)),
  (from, to, carried) =>
    void events.run(() =>
      editor.draft ? editor.gesture(from, to) : carried && to && to !== from && moves.square(to, true),
    ),
);
const page = new Page(board, parts);
/** @type {(...whatItKeeps: unknown[]) => void} */
const keepTab = whenChanged(() => remember(parts));

function update() {
  updateIsDue = false;
  speak(settings.language);
  synchronise(parts);
  const { game, key, flipped } = desk.document;
  const work = [review.document?.key, solver.place, solver.solution, practice.stage, practice.ply];
  keepTab(game, key, flipped, play.paused, editor.draft, shelf.source, layout.tab, ...work);
  page.draw();
}

/** A hidden page may be ended without another word. */
function leave() {
  play.keepClock();
  remember(parts);
}

function announceOffline() {
  supply.worksOffline = true;
  if (!settings.toldOffline) notify(word("worksOffline"));
  settings.set({ toldOffline: true });
  listener.changed();
}

async function start() {
  speak(settings.language);
  await recall(parts, new URLSearchParams(location.search).get("variant")).catch(listener.fail);
  history.replaceState(null, "", location.pathname);
  bindClicks();
  for (const bind of [bindMoves, bindNotes, bindPlay, bindStudy, bindSetUp, bindFiles, bindShelf, bindKeys])
    bind(parts, events);
  events.onPick("tabs", (tab) => (layout.tab = tab));
  events.onPick("languages", (language) => settings.set({ language }));
  events.clicks({ language: () => dialog("language-dialog").showModal() });
  // The content security policy allows no form to be sent, so a dialog's buttons close it here.
  for (const closer of document.querySelectorAll("[data-close]")) {
    closer.addEventListener("click", () => closer.closest("dialog")?.close());
  }
  byId("board").addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", () => (document.hidden ? leave() : library.refresh()));
  // The user may be back from editing a game's file.
  addEventListener("focus", () => void library.refresh());
  setInterval(() => {
    play.tick();
    if (play.ticking) page.drawClocks();
  }, TICK_MILLIS);
  update();
  // If they are out of reach, the offer stands again.
  if (settings.moreTables) supply.fetchTables().catch(() => {});
  void backend.offline?.then(announceOffline);
}

void start();
