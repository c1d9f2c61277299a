// That no work is lost: to another game, another tab, a reload or an upgrade.

import assert from "node:assert/strict";
import { START, scenario, until } from "./rig.js";

/** The moves of each game in the library, in a fixed order. */
async function keptGames(tab) {
  const games = [];
  for (let row = 1; row <= (await tab.count("#game-list li")); row += 1) {
    await tab.click(`#game-list li:nth-child(${row}) .game`);
    await tab.has(`#game-list li:nth-child(${row}) .current`);
    games.push((await tab.texts("#moves .move span")).join(" "));
  }
  return games.sort();
}

scenario("changing the variant, pasting, editing and playing each leave the last game in the library", async (tab) => {
  await tab.play("c3-d4");
  await tab.page.focus("#variant");
  await tab.press("ArrowDown", "ArrowRight");
  await tab.lists("c3-d4");
  await tab.variant("brazilian");
  await tab.play("a3-b4");
  await tab.page.evaluate(() => {
    const clipboardData = { getData: () => "1. e3-f4 *" };
    document.body.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
  });
  await tab.lists("e3-f4");
  await tab.click("#edit", "#editor-done");
  await tab.has("#game-list li", 4);
  await tab.start();
  await tab.has("#game-list li", 5);
  assert.deepEqual(await keptGames(tab), ["", "", "a3-b4", "c3-d4", "e3-f4"]);
  await tab.click("#game-list .game");
  await tab.shows("#status", "The game is paused");
  await tab.click("#game-list .remove", "#confirm-yes");
  await tab.has("#game-list li", 4);
});

scenario("two tabs that edit one game each keep their own", async (first) => {
  await first.play("c3-d4");
  const second = await first.another();
  await second.lists("c3-d4");
  await second.play("b6-a5");
  await first.page.bringToFront();
  await first.reload();
  await first.lists("c3-d4");
  await first.play("f6-g5");
  await first.has("#game-list li", 2);
  await second.page.bringToFront();
  await second.reload();
  await second.lists("c3-d4 b6-a5");
  await Promise.all([first.page.close(), second.page.close()]);
  assert.deepEqual(await keptGames(await first.another()), ["c3-d4 b6-a5", "c3-d4 f6-g5"]);
});

scenario("a save that the database never got is there for the next tab", async (tab) => {
  await tab.page.evaluate(
    () => (IDBDatabase.prototype.transaction = () => ({ objectStore: () => ({ put() {}, delete() {} }) })),
  );
  await tab.play("c3-d4", "b6-a5");
  await tab.page.close();
  assert.deepEqual(await keptGames(await tab.another()), ["c3-d4 b6-a5"]);
});

scenario("reloads at random points of random editing lose nothing", async (tab) => {
  let seed = Number(process.env.SEED ?? 1);
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = (items) => items[below(items.length)];
  const press = async (selector) => (await tab.count(`${selector}:enabled`)) && tab.click(selector);
  const move = async () => {
    for (let squares = await tab.squares("movable"); squares.length > 0; squares = await tab.squares("target"))
      await tab.tap(pick(squares));
  };
  const edits = [
    ...[move, move, move, move],
    () => tab.fill("#comments", `note ${seed}`),
    () => press(`#signs :nth-child(${1 + below(12)})`),
    () => press(pick(["#back", "#back", "#promote"])),
    () => press(pick(["#undo", "#undo", "#redo"])),
    async () => {
      await press("#delete");
      if (await tab.count("#confirm-dialog")) await tab.click("#confirm-yes");
    },
  ];
  const view = () =>
    Promise.all(["#moves", "#moves .current", "#undo:enabled", "#redo:enabled"].map((part) => tab.texts(part)));
  await tab.panel("notes");
  await move();
  for (let step = 0; step < 40; step += 1) {
    await pick(edits)();
    if (below(5) === 0) {
      const before = await view();
      await tab.reload();
      assert.deepEqual(await view(), before, `step ${step}`);
    }
    await tab.settled();
  }
  const saved = await tab.pdn();
  await tab.page.close();
  const next = await tab.another();
  assert.equal(await next.pdn(), saved);
  await next.has("#game-list li", 1);
  while (await next.count("#undo:enabled")) await next.click("#undo");
  await next.lists("");
  await next.shows("#fen", START);
});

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
