// That no work is lost: to another game, another tab or a reload, and that one game stays one game.

import assert from "node:assert/strict";
import { START, STATIC, holdBack, scenario, until } from "./rig.js";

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

scenario("two tabs share one game, and one that is deleted in either is gone", async (first) => {
  await first.play("c3-d4");
  const second = await first.another();
  await second.lists("c3-d4");
  await second.play("b6-a5");
  await first.page.bringToFront();
  await first.lists("c3-d4 b6-a5");
  await first.click("#to-end");
  await first.play("d4-c5");
  await second.page.bringToFront();
  await second.lists("c3-d4 b6-a5 d4-c5");
  await second.has("#game-list li", 1);
  await second.click("#game-list .remove", "#confirm-yes");
  await first.page.bringToFront();
  await first.shows("#detail", /deleted/);
  await first.has("#game-list li", 0);
});

scenario("a match runs in one tab at a time", async (first) => {
  await first.start({ clock: "15+10" });
  await first.has("#player-white .running");
  const second = await first.another();
  await second.click("#resume");
  await second.play("a3-b4");
  await second.has("#moves .move", 2);
  await first.page.bringToFront();
  await first.has("#moves .move", 2);
  await first.shows("#status", "The game is paused");
  await first.has("#game-list li", 1);
});

/** Runs in the page: no save reaches the store, and no news of one the page, until `mend()`. */
function cutOffStore() {
  const [{ fetch }, { transaction }] = [window, IDBDatabase.prototype];
  window.fetch = (url, ...rest) =>
    String(url).startsWith("games/") ? Promise.reject(new TypeError()) : fetch(url, ...rest);
  IDBDatabase.prototype.transaction = () => {
    throw new DOMException("closed");
  };
  window.mend = () => void ([window.fetch, IDBDatabase.prototype.transaction] = [fetch, transaction]);
}

scenario("two tabs whose edits cross keep both, and say so", async (first) => {
  await first.play("c3-d4");
  const second = await first.another();
  await second.lists("c3-d4");
  await first.page.evaluate(cutOffStore);
  await second.play("b6-a5");
  await second.reload();
  await first.page.bringToFront();
  await first.play("f6-g5");
  await first.page.evaluate("mend()");
  await first.shows("#notice-text", /Both versions/);
  await first.has("#game-list li", 2);
  assert.deepEqual(await keptGames(first), ["c3-d4 b6-a5", "c3-d4 f6-g5"]);
});

scenario("a save that the store never got is there for the next tab", async (tab) => {
  await tab.play("c3-d4");
  await tab.page.evaluate(cutOffStore);
  await tab.play("b6-a5", "d4-c5");
  await tab.page.close();
  assert.deepEqual(await keptGames(await tab.another()), ["c3-d4 b6-a5 d4-c5"]);
});

function watchStorage() {
  const { transaction } = IDBDatabase.prototype;
  window.connections = new Set();
  IDBDatabase.prototype.transaction = function (...given) {
    window.connections.add(this);
    return transaction.apply(this, given);
  };
  StorageManager.prototype.persist = async () => (window.askedToPersist = true);
}

scenario(
  "the site asks for lasting storage, and opens a closed database again",
  { skip: !STATIC, prepare: watchStorage },
  async (tab) => {
    await tab.page.evaluate("connections.forEach((connection) => connection.close())");
    await tab.play("c3-d4");
    await tab.has("#game-list li", 1);
    await until(
      () => tab.page.evaluate(() => Object.keys(localStorage).filter((name) => name.startsWith("shashki.log."))),
      [],
    );
    assert.deepEqual([await tab.page.evaluate("askedToPersist"), await tab.count("#notice")], [true, 0]);
    assert.deepEqual(await keptGames(await tab.another()), ["c3-d4"]);
  },
);

const TWO_GAMES = '[White "A"][GameType "25"] 1. c3-d4 d6-c5 2. a3-b4 *\n\n[White "B"][GameType "25"] 1. a3-b4 *';

scenario(
  "a collection's game gets its review and its note in one document, also when the file is opened again",
  async (tab) => {
    await tab.open(TWO_GAMES);
    await tab.page.evaluate(holdBack, "review");
    await tab.click("#review", "#game-list li:nth-child(2) .game");
    await tab.lists("a3-b4");
    await tab.click("#game-list .game", "#tabs [value=notes]");
    await tab.shows("#player-white .name", "A");
    await tab.fill("#comments", "mine");
    await tab.page.evaluate("release()");
    await tab.has("#moves small");
    await tab.shows("#moves .comment", "mine");
    await tab.variant("laska");
    await tab.open(TWO_GAMES);
    await tab.shows("#moves .comment", "mine");
    assert.equal(await tab.page.$eval("#source", (select) => select.length), 2);
    await tab.open(TWO_GAMES.split("\n")[0]);
    await tab.shows("#notice-text", "This is your version of that game.");
    await tab.shows("#moves .comment", "mine");
    await tab.fill("#source", "");
    await tab.has("#game-list li", 1);
    await tab.click("#notice-offer");
    await tab.has("#game-list li", 2);
    await tab.has("#moves .comment", 0);
  },
);

scenario("a game that is deleted during its review stays deleted", async (tab) => {
  await tab.open("1. c3-d4 *");
  await tab.page.evaluate(holdBack, "review");
  await tab.click("#review", "#game-list .remove", "#confirm-yes");
  await tab.shows("#review", "Review");
  await tab.page.evaluate("release()");
  await tab.open("1. a3-b4 *");
  await tab.click("#review");
  await tab.has("#graph polygon");
  await tab.has("#game-list li", 1);
});

scenario("set-ups are told apart in the list", async (tab) => {
  await tab.open("1. c3-d4 *");
  await tab.shows(".game span", "Russian");
  await tab.click("#game-list .remove", "#confirm-yes");
  for (const fen of ["W:Wc3,e3:Bd6", "B:Wa3:Bh6"]) await tab.open(fen);
  await tab.reload();
  await until(
    () => tab.texts(".game span"),
    ["Position, 1 against 1. Black to move", "Position, 2 against 1. White to move"],
  );
  await tab.shows(".game small", /B:Wa3:Bh6$/);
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
