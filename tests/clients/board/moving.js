// Entering moves and positions, and the analysis.

import assert from "node:assert/strict";
import { LAPTOP, PHONE, scenario, until } from "./rig.js";

for (const [pointer, viewport] of [
  ["mouse", LAPTOP],
  ["finger", PHONE],
]) {
  scenario(`a capture is dragged or tapped jump by jump with a ${pointer}`, { viewport }, async (tab) => {
    await tab.open("W:WKd2:Bf6,c5,e5,e3");
    await tab.drag("d2", "f4");
    await tab.drag("f4", "d6");
    await tab.drag("d6", "a3");
    await tab.shows("#fen", "B:WKa3:Bf6");
    await tab.click("#back");
    await tab.play("d2:a3");
    await until(() => tab.squares("target"), ["f4", "g5"]);
    await tab.tap("g5", "e7", "a3");
    await tab.shows("#fen", "B:WKa3:Be5");
  });

  scenario(`the editor places, drags and judges with a ${pointer}`, { viewport }, async (tab) => {
    await tab.click("#edit", "#editor-clear");
    await tab.tap("c3", "d8");
    await tab.click("#editor-done");
    await tab.shows("#notice-text", "Bad FEN: the man on d8 is on its crowning rank; write Kd8 for a king");
    await tab.click("#notice", "#palette [value=B]");
    await tab.tap("d8");
    await tab.drag("c3", "e3");
    await tab.shows("#fen", "W:We3:BKd8");
    await tab.reload();
    assert.match(await tab.pdn(), /\[FEN "W:We3:BKd8"\]/);
  });
}

scenario("Play starts from the editor's position, and the clocks stay in view while it is open", async (tab) => {
  await tab.click("#edit");
  await tab.drag("a3", "a5");
  await tab.start({ clock: "5+3" });
  await tab.has("#player-white .running");
  assert.match(await tab.text("#fen"), /g3,a5:B/);
  await tab.click("#edit");
  await tab.shows("#status", /paused/);
  await tab.shows("#player-black .clock", "5:00");
  await tab.click("#editor-cancel");
  await tab.has("#player-white .running");
});

scenario("a tower takes a prisoner and frees a piece", async (tab) => {
  await tab.variant("bashni");
  await tab.open("W:Wc3(w):BKd4(w),h8");
  await tab.play("c3:e5");
  await tab.shows("#fen", "B:Wd4,e5(wB):Bh8");
  await tab.has(".tower[data-square=e5] .disc", 3);
});

scenario("a Vigman turn takes a move in each game, and the page says when one ends", async (tab) => {
  await tab.variant("vigman");
  await tab.open("W:Wc3,d3:Bd4,c8");
  await tab.play("d3-e4");
  await tab.shows("#status", "Now move in the other game");
  await tab.play("c3:e5");
  await tab.lists("c3:e5+d3-e4");
  await tab.shows("#detail", "Dark squares. White wins: no move left");
});

scenario("half a Vigman turn is taken back by touch", { viewport: PHONE }, async (tab) => {
  await tab.variant("vigman");
  for (const takeBack of [() => tab.tap("d4"), () => tab.click("#back")]) {
    await tab.play("c3-d4");
    await tab.shows("#status", "Now move in the other game");
    await takeBack();
    await tab.shows("#status", "White to move");
    await tab.has(".tower[data-square=c3]");
  }
});

scenario("every legal move has its verdict, on the board and in a list that scrolls", async (tab) => {
  const verdicts = (selector, name) =>
    tab.page.$$eval(
      selector,
      (all, key) =>
        all.map((node) => `${node.getAttribute(key)} ${(node.querySelector("i") ?? node).classList[1]}`).sort(),
      name,
    );
  await tab.click("#analyse");
  await tab.has("#lines button", 7);
  await tab.has(".badge", 7);
  await tab.tap("c3");
  await tab.has(".badge", 2);
  await tab.open("B:Wa3,c3,f4,h4:Bb6,d6,g7,f8");
  await tab.has("#lines [value=b6-c5] .loss");
  await tab.has('.badge.loss[data-route="b6-c5"]');
  await tab.open("W:WKa5,Kd8,Ke1:BKb8");
  await tab.shows("#lines .verdict", /^win in/);
  const listed = await verdicts("#lines button", "value");
  assert.ok(listed.length > 12);
  assert.deepEqual(await verdicts(".badge", "data-route"), listed);
  await tab.click("#lines button:last-child");
  await tab.has("#moves .move", 1);
});

function comeFromBrazil() {
  Object.defineProperty(navigator, "language", { value: "pt-BR" });
  if (location.host) localStorage["shashki.settings.2"] = '{"analyse":false}';
}

scenario("a Brazilian visitor starts on Brazilian rules, in Portuguese", { prepare: comeFromBrazil }, async (tab) => {
  await tab.shows("#variant-name", "Brasileiras");
});

scenario("moves are typed, and a bad one gets its cause", async (tab) => {
  await tab.press("Enter");
  await tab.page.keyboard.type("cd4\n");
  await tab.shows("#status", "Black to move");
  await tab.page.keyboard.type("F6-E5\n");
  await tab.lists("c3-d4 f6-e5");
  await tab.shows("#status", "White to move");
  await tab.page.keyboard.type("a3-b4\n");
  await tab.shows("#notice-text", /^Illegal move "a3-b4": a capture is compulsory: d4:f6/);
});

scenario("analysis shows lines, arrows and wins, and Space plays its move", async (tab) => {
  await tab.open("1. c3-d4 (1. a3-b4) b6-a5 *");
  await tab.click("#analyse", "#flip");
  await tab.has("#lines button", 7);
  await tab.has("#arrows g");
  await tab.press("ArrowRight");
  await tab.shows("#moves .current", "c3-d4");
  await tab.press("ArrowDown");
  await tab.shows("#moves .current", "1. a3-b4");
  await tab.shows("#status", "Black to move");
  await tab.has("#lines button", 7);
  await tab.press("Space");
  await tab.has("#moves .move", 4);
  assert.equal(await tab.page.$eval("#board", (board) => board.className), "flipped", "Space pressed the last button");
  await tab.open("W:WKa5,Kd8,Ke1:BKb8");
  await tab.shows("#score", /^#\d/);
});

scenario("a press on an engine line counts, though the lines change meanwhile", async (tab) => {
  await tab.click("#analyse");
  await tab.page.mouse.move(...(await tab.point("#lines button:nth-child(2)")));
  await tab.page.mouse.down();
  const [move, progress] = [(await tab.texts("#lines span"))[1].split(" ")[0], await tab.text("#search-info")];
  await tab.shows("#search-info", (text) => text !== progress);
  await tab.page.mouse.up();
  await tab.lists(move);
});
