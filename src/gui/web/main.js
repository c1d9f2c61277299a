// Starts the page. Input runs an action on the parts; then the parts catch up, and the views draw them.

import { backend } from "./backend.js";
import { assemble, synchronise } from "./control/parts.js";
import { recall, remember } from "./control/tab.js";
import { bindFiles, bindSetUp, bindShelf } from "./input/documents.js";
import { Events } from "./input/events.js";
import { bindMoves, bindNotes, bindPlay, bindStudy } from "./input/game.js";
import { bindKeys } from "./input/keys.js";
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
  tell: (text, offer) => notify(text, { offer }),
};

const parts = assemble(backend, listener);
const { desk, editor, layout, library, moves, play, settings, shelf } = parts;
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
  keepTab(desk.game, desk.document.flipped, play.paused, editor.draft, shelf.source, layout.tab);
  page.draw();
}

async function start() {
  speak(settings.language);
  await recall(parts, new URLSearchParams(location.search).get("variant")).catch(listener.fail);
  history.replaceState(null, "", location.pathname);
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
  addEventListener("pagehide", () => remember(parts));
  document.addEventListener("visibilitychange", () => remember(parts));
  setInterval(() => {
    play.tick();
    if (play.ticking) page.drawClocks();
  }, TICK_MILLIS);
  update();
  if (backend.usualAddress && library.entries.length === 0) notify(word("otherAddress", backend.usualAddress));
}

void start();
