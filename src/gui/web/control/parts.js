// The parts of the page, and which of them may be at work together.

import { Library } from "../storage/library.js";
import { Settings } from "../storage/settings.js";
import { Analysis } from "./analysis.js";
import { Desk } from "./desk.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import { Explorer } from "./explorer.js";
import { Files } from "./files.js";
import { Moves } from "./moves.js";
import { Play } from "./play.js";
import { Practice } from "./practice.js";
import { Review } from "./review.js";
import { Shelf } from "./shelf.js";
import { Solver } from "./solver.js";
import { Supply } from "./supply.js";

/** @typedef {ReturnType<typeof assemble>} Parts */

/** @param {import("./backend.js").Backend} backend @param {import("./job.js").Listener} listener */
export function assemble(backend, listener) {
  // One engine answers on the rules at once, while the other searches.
  const [rules, searcher] = [new Engine(backend, listener.changed), new Engine(backend, listener.changed)];
  const library = new Library(backend.store, listener);
  const desk = new Desk(rules, library, backend, listener);
  const shelf = new Shelf(desk, library, backend, listener);
  const supply = new Supply(desk, backend, listener);
  const play = new Play(desk, searcher, supply, listener);
  const practice = new Practice(desk, backend, listener);
  return {
    ...{ backend, listener, library, desk, shelf, supply, play, practice },
    engines: [rules, searcher],
    settings: new Settings(),
    layout: { tab: "moves" },
    moves: new Moves(desk, play, practice),
    analysis: new Analysis(desk, searcher, supply, listener),
    editor: new Editor(desk),
    review: new Review(desk, backend, listener),
    files: new Files(desk, library, shelf, backend),
    explorer: new Explorer(desk, shelf, backend, listener),
    solver: new Solver(desk, backend, listener),
  };
}

/** Whether help from the engine would spoil a game or an exercise. @param {Parts} parts */
export const isTesting = ({ play, practice }) => play.match !== null || practice.asking;

/** Starts and stops the work in the background, to suit what is on the board now. @param {Parts} parts */
export function synchronise(parts) {
  const {
    engines,
    desk,
    shelf,
    supply,
    editor,
    play,
    moves,
    analysis,
    explorer,
    solver,
    review,
    practice,
    settings,
    layout,
  } = parts;
  const online = engines.every((engine) => engine.online);
  const possible = online && !editor.draft;
  const free = possible && !isTesting(parts);
  const exploring = free && layout.tab === "study";
  desk.sync();
  shelf.sync();
  moves.sync(possible && practice.allowsMove);
  moves.browsing = exploring && shelf.source !== "" && !desk.document.key;
  solver.sync(!isTesting(parts), online);
  analysis.sync(free && settings.analyse && !solver.busy ? settings.lines : 0, moves.allowed);
  supply.sync(online, play.match !== null || settings.analyse || analysis.hinting, play.wantsBook);
  play.sync(possible && supply.ready);
  explorer.sync(exploring);
  review.sync(online);
  practice.sync(online);
}
