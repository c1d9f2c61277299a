// That what earlier versions kept in the browser is taken over.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { repositoryFile } from "../browser.js";
import { scenario, until } from "./rig.js";

function storeAsFirstVersionDid() {
  const node = (text, more) => ({ text, nags: [], comments: [], variations: [], ...more });
  const variation = { comments: ["or"], nodes: [node("f6-g5")] };
  const line = {
    comments: [],
    nodes: [node("c3-d4", { comments: ["kept"] }), node("b6-a5", { variations: [variation] })],
  };
  const tree = {
    variant: "bashni",
    fen: "startpos",
    tags: [["White", "Вы"]],
    result: "*",
    drawRules: "fmjd",
    lastPieceLoses: false,
    line,
  };
  const match = {
    human: "white",
    level: 2,
    clocks: { white: 600_000, black: 123_000 },
    increment: 0,
    over: false,
    ending: "",
  };
  const settings = { language: "ru", flipped: true, analyse: false, lines: 2 };
  const slot = { settings, tree, place: ["c3-d4"], match, graph: { moves: "", expected: [] }, editing: null };
  if (location.host) localStorage["shashki.board.1"] ??= JSON.stringify(slot);
}

scenario("the game of version 0.1 is taken over whole, and once", { prepare: storeAsFirstVersionDid }, async (tab) => {
  await tab.lists("c3-d4 b6-a5 1… f6-g5");
  assert.deepEqual(await tab.texts("#variant-name, #moves .current, #moves .comment"), [
    "Башни",
    "c3-d4",
    "kept",
    "or",
  ]);
  await tab.shows("#player-black .clock", "2:03");
  await tab.has("#player-white .running");
  await tab.has("#bar.flipped");
  const other = await tab.another();
  await until(() => other.count("#game-list li"), 1);
});

/** Runs in the page. */
async function restore({ summaries, bodies, slots }) {
  const request = indexedDB.open("shashki", 1);
  await new Promise((done) => (request.onsuccess = done));
  const transaction = request.result.transaction(["summaries", "bodies"], "readwrite");
  for (const [at, summary] of summaries.entries()) {
    transaction.objectStore("summaries").put(summary, summary.key);
    transaction.objectStore("bodies").put(bodies[at], summary.key);
  }
  await new Promise((done) => (transaction.oncomplete = done));
  Object.assign(localStorage, slots);
}

// The sample is what the released page stored: a collection with a note on its second game, a resigned match,
// and a game whose last move had reached only the log.
scenario("the library of the last release is taken over whole, and once", async (earlier) => {
  await earlier.page.evaluate(
    restore,
    JSON.parse(readFileSync(repositoryFile("tests/data/board-library-2.json"), "utf8")),
  );
  await earlier.page.close();
  const tab = await earlier.another();
  await tab.lists("e3-f4 b6-a5");
  await tab.has("#game-list li", 3);
  await tab.click("#undo");
  await tab.lists("e3-f4");
  await tab.click("#game-list li:nth-child(2) .game");
  await tab.shows("#status", "You lost: White resigned");
  await tab.click("#undo");
  await tab.shows("#status", "The game is paused");
  await tab.click("#redo");
  await tab.shows("#moves .result", "0–1");
  await tab.click("#game-list .remove", "#confirm-yes");
  await tab.has("#game-list li", 2);
  await tab.reload();
  await tab.has("#game-list li", 2);
  await tab.fill("#source", await tab.page.$eval("#source", (select) => select.options[1].value));
  await until(() => tab.texts(".game span"), ["Ana – ?", "Пётр – ?"]);
  await tab.click("#game-list li:nth-child(2) .game");
  await tab.shows("#moves .comment", "mine");
  await tab.shows("#moves .result", "1–0");
});
