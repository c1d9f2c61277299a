// Games against the engine, and how they end.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startGui } from "../browser.js";
import { PHONE, STATIC, scenario, until } from "./rig.js";

scenario("a game is played to its end by touch", { viewport: PHONE }, async (tab) => {
  await tab.open("W:Wa3,c1:Bb6,d6,f6,h6,c7,e7");
  await tab.start({ level: "5", clock: "10+5" });
  for (;;) {
    await tab.has(".square.movable, #status.over");
    const [square] = [...(await tab.squares("target")), ...(await tab.squares("movable"))];
    if (!square && (await tab.count("#status.over"))) break;
    if (square) await tab.tap(square);
  }
  await tab.shows("#status", "Black wins: no move left");
  await tab.shows("#moves .result", "0–1");
  assert.match(await tab.pdn(), /\[Result "0-1"\].*\{\[%clk 0:\d+:\d\d\.\d\]\}/);
});

scenario("a move is taken back, a hint is shown, and a reload keeps the game going", async (tab) => {
  await tab.start();
  await tab.has("#resign");
  await tab.play("a3-b4");
  await tab.reload();
  await tab.has("#moves .move", 2);
  await tab.click("#take-back");
  await tab.lists("");
  await tab.click("#hint");
  await tab.has("#arrows .hint");
});

scenario("resigning asks first, later moves are a variation, and taking back plays on", async (tab) => {
  await tab.start({ level: "1" });
  await tab.has("#resign");
  await tab.play("a3-b4");
  await tab.has("#moves .move", 2);
  await tab.click("#resign", "#confirm-dialog [data-close]", "#hint", "#resign", "#confirm-yes");
  await tab.shows("#status", "Black wins: White resigned");
  await tab.has("#arrows .hint");
  await tab.press("Space");
  await tab.has("#moves .aside .move", 2);
  assert.match(await tab.pdn(), /"resignation".*"0-1".* 1\. a3-b4 (\S+) \(1\.\.\. \1 2\. \S+\) \*$/);
  await tab.click("#language", "#languages [value=ru]", "#to-start", "#to-end");
  await tab.shows("#status", "Победа чёрных: белые сдались");
  await tab.click("#take-back");
  await tab.has("#resign");
  await tab.lists("");
});

scenario("taking back after a loss on time restores the clocks", async (tab) => {
  await tab.start({ clock: "0.03+0" });
  await tab.shows("#status", "Black wins: White ran out of time");
  await tab.shows("#player-white .clock", "0:00.0");
  const takeBack = async () => {
    document.getElementById("take-back").click();
    await new Promise((done) => setTimeout(done));
    return ["#player-white .running", "#status"].map((selector) => document.querySelector(selector).textContent);
  };
  const [clock, status] = await tab.page.evaluate(takeBack);
  assert.match(clock, /^0:01\.\d/);
  assert.equal(status, "White to move");
});

scenario("the engine declines a draw at the start, and takes one when it is lost", async (tab) => {
  await tab.start();
  await tab.click("#offer-draw");
  await tab.shows("#notice-text", "The engine declines the draw.");
  await tab.open("W:Wa1,c1,e1,g1,b2,d2:Bh8");
  await tab.start();
  await tab.click("#offer-draw");
  await tab.shows("#status", "Draw: by agreement");
});

scenario("a weak level varies from game to game", async (tab) => {
  const firstMoves = new Set();
  for (let games = 0; firstMoves.size < 2; games += 1) {
    assert.ok(games < 25);
    await tab.start({ side: "black", level: "1" });
    await tab.has("#game-list li", games + 1);
    await tab.has("#moves .move", 1);
    firstMoves.add(await tab.text("#moves .move"));
  }
});

scenario(
  "a server that is killed stops the clocks, and the game goes on when it is back",
  { ownBackend: true, skip: STATIC },
  async (tab, server, context) => {
    await tab.start({ clock: "5+0" });
    await tab.has("#resign");
    await tab.play("a3-b4");
    await server.stop();
    await tab.shows("#connection", /^No connection/);
    const clocks = await tab.texts(".clock");
    await sleep(2500);
    assert.deepEqual(await tab.texts(".clock"), clocks);
    await tab.has("#connection");
    context.after((await startGui(new URL(server.address).port)).stop);
    await tab.has("#connection", 0);
    await tab.has("#moves .move", 2);
    await tab.has("#player-white .running");
  },
);

scenario(
  "closing the tab ends its engines",
  { ownBackend: true, skip: STATIC || process.platform !== "linux" },
  async (tab, { pid }) => {
    const engines = () => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim();
    await tab.click("#analyse");
    await tab.has("#lines button:enabled");
    assert.notEqual(engines(), "");
    await tab.page.close();
    await until(engines, "");
  },
);

scenario(
  "with its host gone, the site still loads, plays, reviews and saves",
  { ownBackend: true, skip: !STATIC },
  async (tab, host) => {
    const isKept = (name) => tab.page.evaluate(async (url) => Boolean(await caches.match(url)), `engine/nets/${name}`);
    await tab.variant("laska");
    await tab.start({ side: "black" });
    await tab.has("#moves .move", 1);
    await until(() => isKept("laska.net"));
    assert.ok(!host.asked.includes("engine/nets/bashni.net"));
    await host.stop();
    await tab.reload();
    await tab.start({ side: "black" });
    await tab.has("#game-list li", 2);
    await tab.has("#moves .move", 1);
    await tab.open("1. c3-d4 d6-c5 2. a3-b4 *");
    await tab.click("#review");
    await tab.has("#graph polygon");
    assert.match(await tab.pdn(), /a3-b4\?/);
    await tab.variant("bashni");
    await tab.click("#analyse");
    await tab.shows("#notice-text", "Cannot download bashni.net; check the connection");
  },
);
