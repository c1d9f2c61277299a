// The explorer, the solver and practice.

import assert from "node:assert/strict";
import { scenario, until } from "./rig.js";

scenario("the explorer counts across transpositions, and leads to the games", async (tab) => {
  const games = ["1. cd4 ba5 2. gh4 fe5 1-0", "1. gh4 ba5 2. cd4 ab6 0-1", "1. cd4 fg5 1/2-1/2"];
  await tab.open(games.map((moves, at) => `[White "P${at}"][GameType "25"]\n${moves}`).join("\n\n"));
  await tab.panel("study");
  await until(() => tab.texts("#explorer-moves button > :not(.tally)"), ["c3-d4", "2", "g3-h4", "1"]);
  await tab.click("#explorer-moves [value=c3-d4]", "#explorer-moves [value=b6-a5]", "#explorer-moves [value=g3-h4]");
  await until(async () => (await tab.texts("#explorer-moves b")).sort(), ["a7-b6", "f6-e5"]);
  await tab.click('#explorer-games [value="1"]');
  await tab.shows("#player-white .name", "P1");
  await tab.panel("moves");
  await tab.shows("#moves .current", "c3-d4");
});

scenario("the solver's proof opens as a tree", async (tab) => {
  await tab.open("W:Wc3,e3,g3:Bc5,g7");
  await tab.panel("study");
  await tab.click("#solve");
  const [, key] = /Winning moves: ([^,.]+)/.exec(await tab.shows("#solver-note", /^Proved: the side to move wins/));
  await tab.click("#proof");
  await tab.has("#moves .aside .move");
  assert.ok((await tab.texts("#moves .move span")).some((move) => move.includes(key)));
});

scenario("a missed shot becomes an exercise", async (tab) => {
  await tab.open('[FEN "B:Wa3,c3,f4,h4:Bb6,d6,g7,f8"] 1... b6-c5 2. a3-b4 *');
  await tab.click("#review");
  await tab.panel("study");
  await tab.click("#practise");
  await tab.shows("#status", "Find the best move");
  await tab.has("#engine", 0);
  await tab.play("a3-b4");
  await tab.shows("#status", /Try again/);
  await tab.play("c3-d4");
  await tab.shows("#status", /^Right/);
  await tab.lists("c3-d4 c5:e3:g5 h4:f6:h8");
  await tab.click("#leave-practice");
  await tab.has("#graph circle");
});
