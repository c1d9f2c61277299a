// Games against the engine, and how they end.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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
  await tab.shows("#status", "You lost: White has no move left");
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
  await tab.click("#resign", "#confirm-dialog [data-close]", "#resign", "#confirm-yes");
  await tab.shows("#status", "You lost: White resigned");
  await tab.click("#after-game");
  await tab.press("h");
  await tab.has("#arrows .hint");
  await tab.press("Space");
  await tab.has("#moves .aside .move", 2);
  assert.match(await tab.pdn(), /"resignation".*"0-1".* 1\. a3-b4 (\S+) \(1\.\.\. \1 2\. \S+\) \*$/);
  await tab.click("#language", "#languages [value=ru]", "#to-start", "#to-end");
  await tab.shows("#status", "Вы проиграли: белые сдались");
  await tab.click("#take-back");
  await tab.has("#resign");
  await tab.lists("");
});

scenario("taking back after a loss on time restores the clocks", async (tab) => {
  await tab.start({ clock: "0.03+0" });
  await tab.shows("#status", "You lost: White ran out of time");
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

scenario("closing the tab ends its engines", { skip: STATIC || process.platform !== "linux" }, async (tab, { pid }) => {
  const engines = () => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim();
  await tab.click("#analyse");
  await tab.has("#lines button:enabled");
  assert.notEqual(engines(), "");
  await tab.page.close();
  await until(engines, "");
});
