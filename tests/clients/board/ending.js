// The end of a game: the flag, double clicks, and the line that a result belongs to.

import assert from "node:assert/strict";
import { PHONE, scenario, stopTime, until } from "./rig.js";

/** White wins at once by h6:f8:b4:e1. */
const WON = "W:Wh6:Bg7,c5,d2";
const LOST = "W:Wa1,c1,e1,g1,b2,d2:Bh8";

scenario("a move at the flag is no move, before the flag is seen or after", { prepare: stopTime }, async (tab) => {
  const lost = async () => {
    await tab.shows("#status", "You lost: White ran out of time");
    await tab.lists("");
    await tab.shows("#moves .result", "0–1");
  };
  await tab.start({ clock: "0.02+0" });
  await tab.has("#player-white .running");
  await tab.tap("c3");
  await tab.page.evaluate("ticks = false; pass(1500)");
  await tab.tap("d4");
  await lost();
  await tab.click("#take-back");
  await tab.page.mouse.move(...(await tab.point(".square.movable[data-square=c3]")));
  await tab.page.mouse.down();
  await tab.page.evaluate("ticks = true; pass(1500)");
  await lost();
  await tab.page.mouse.move(...(await tab.point(".square[data-square=d4]")));
  await tab.page.mouse.up();
  await tab.tap("c3", "d4");
  await lost();
  await tab.click("#move-text");
  await tab.page.keyboard.type("cd4\n");
  await tab.shows("#notice-text", "The game is over");
  await tab.click("#after-game");
  await tab.has(".square.movable");
});

scenario("closing the page or leaving the game refunds no time", { prepare: stopTime }, async (tab) => {
  const spend = async (page, left) => {
    await page.has("#player-white .running");
    await page.page.evaluate("pass(1900)");
    await page.shows("#player-white .clock", left);
  };
  await tab.start({ clock: "1+0" });
  await spend(tab, "0:58");
  await tab.page.goto("about:blank");
  const next = await tab.another();
  await next.shows("#player-white .clock", "0:58");
  await next.click("#resume");
  await spend(next, "0:56");
  await next.variant("laska");
  await next.reload();
  await next.click("#game-list .game");
  await next.shows("#player-white .clock", "0:56");
});

scenario("a win says so and why, and undo takes back its move too", async (tab) => {
  await tab.open(WON);
  await tab.start();
  await tab.play("h6:e1");
  await tab.shows("#status", "You won: Black has no move left");
  await tab.has("#after-game");
  await tab.click("#undo");
  await tab.lists("");
  await tab.click("#redo");
  await tab.shows("#moves .result", "1–0");
  await tab.has("#resign", 0);
});

scenario("a double click on a button of a match counts once", async (tab) => {
  const play = async (move, plies) => {
    await tab.has("#player-white .running");
    await tab.play(move);
    await tab.has("#moves .move", plies);
  };
  await tab.open("W:Wa1,c1,e1,g1,b2,d2:Bh8,f8");
  await tab.click("#new-game");
  await tab.has("#play-dialog");
  await tab.fill("#play-clock", "15+10");
  await tab.doubleClick("#play-start");
  await tab.has("#game-list li", 2);
  await play("b2-a3", 2);
  await play("g1-h2", 4);
  await tab.doubleClick("#take-back");
  await tab.has("#moves .move", 2);
  await tab.variant("laska");
  await tab.click("#game-list .game");
  await tab.doubleClick("#resume");
  await tab.has("#player-white .running");
  await tab.doubleClick("#resign");
  await tab.doubleClick("#confirm-yes");
  await tab.shows("#status", "You lost: White resigned");
  assert.deepEqual([await tab.count("#moves .move"), await tab.count("#arrows .hint")], [2, 0]);
  await tab.open(LOST);
  await tab.start();
  await tab.doubleClick("#offer-draw");
  await tab.shows("#status", "Draw: by agreement");
  await tab.doubleClick("#after-game");
  await tab.has("#delete");
  assert.deepEqual(
    [await tab.text("#moves .result"), await tab.count("dialog[open], #review[aria-busy=true]")],
    ["½–½", 0],
  );
});

scenario("a double click on a button that edits counts once, but steps twice", async (tab) => {
  await tab.open("1. c3-d4 (1. a3-b4 b6-a5 (1... f6-g5)) b6-a5 *");
  await tab.doubleClick("#forward");
  await tab.shows("#moves .current", "b6-a5");
  await tab.doubleClick("#delete");
  await tab.has("#moves .move", 4);
  await tab.click("#moves .aside .move:last-of-type");
  await tab.doubleClick("#promote");
  await tab.lists("c3-d4 1. a3-b4 f6-g5 1… b6-a5");
  await tab.click("#analyse");
  await tab.doubleClick("#lines button");
  await tab.has("#moves .move", 5);
  await tab.click("#analyse");
  await tab.doubleClick("#review");
  await tab.has("#graph polygon");
  await tab.click("#edit");
  await tab.doubleClick("#editor-done");
  await tab.has("#editor", 0);
  await tab.has("#game-list li", 2);
  await tab.doubleClick("#game-list .remove");
  await tab.doubleClick("#confirm-yes");
  await tab.has("#game-list li", 1);
});

scenario("two quick taps count once where the browser does not count them", { viewport: PHONE }, async (tab) => {
  await tab.open("1. c3-d4 b6-a5 *");
  await tab.click("#to-end");
  await tab.page.$eval("#delete:enabled", (button) => {
    const taps = [1, 2].map(() => new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
    for (const tap of taps) {
      button.dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch" }));
      button.dispatchEvent(tap);
    }
  });
  await tab.lists("c3-d4");
});

scenario("a result goes with its line, comes back with it, and is not deleted unasked", async (tab) => {
  const result = async () => (await tab.pdn()).match(/\[(Result|Termination) "[^"]*"\]/g).join("");
  const resigned = '[Termination "resignation"][Result "1-0"]';
  await tab.open('[Termination "resignation"] 1. c3-d4 (1. a3-b4) b6-a5 1-0');
  await tab.click("#moves .aside .move", "#promote");
  await tab.has("#moves .result", 0);
  await tab.shows("#status", "Black to move");
  await until(() => tab.texts(".game b"), [""]);
  assert.equal(await result(), '[Result "*"]');
  await tab.reload();
  await tab.click("#moves .aside .move", "#promote", "#to-end");
  await tab.shows("#status", "White wins: Black resigned");
  assert.equal(await result(), resigned);
  await tab.press("Delete");
  await tab.shows("#confirm-text", /The result 1–0 goes/);
  await tab.click("#confirm-yes");
  assert.equal(await result(), '[Result "*"]');
  await tab.click("#undo");
  assert.equal(await result(), resigned);
});

scenario("a result that is given before the moves stays while they are entered", async (tab) => {
  await tab.click("#tabs [value=notes]", "#edit-tags");
  await tab.fill("#tag-result", "0-1");
  await tab.click("#tags-done");
  await tab.play("c3-d4", "b6-a5");
  await tab.lists("c3-d4 b6-a5");
  await tab.shows("#moves .result", "0–1");
  await tab.shows("#status", "White to move");
});
