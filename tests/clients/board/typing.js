// That typed text and set-ups are used, or visibly refused.

import assert from "node:assert/strict";
import { scenario, until } from "./rig.js";

scenario("Open starts empty each time", async (tab) => {
  await tab.open("1. c3-d4 *");
  await tab.load("1. c3-c5 *");
  await tab.shows("#import-errors", /c3-c5/);
  await tab.click("#import-dialog [data-close]", "#import");
  await until(() => tab.texts("#import-text, #import-errors"), [""]);
});

scenario("Done, Set up and Play use a FEN that was put in its field", async (tab) => {
  await tab.click("#edit");
  await tab.has("#editor");
  await tab.fill("#fen", "W:Wc4:Bd6");
  await tab.click("#editor-done");
  await tab.shows("#notice-text", /^Bad FEN: c4/);
  await tab.shows("#fen", "W:Wc4:Bd6");
  await tab.fill("#fen", "w: Wc3 : Bd6");
  await tab.click("#editor-done");
  await tab.has("#editor", 0);
  await tab.shows("#fen", "W:Wc3:Bd6");
  await tab.fill("#fen", "W:Wa3,c1:Bh6");
  await tab.click("#edit");
  await tab.has(".tower", 3);
  await tab.click("#editor-cancel");
  await tab.fill("#fen", "W:Wa1:Bh8");
  await tab.start();
  await tab.has("#resign");
  await tab.has(".tower[data-square=a1]");
});

scenario("Done adds the tag that is typed, or says what it lacks", async (tab) => {
  await tab.click("#tabs [value=notes]", "#edit-tags");
  await tab.fill("#tag-value", "Coach");
  await tab.click("#tags-done");
  await tab.has("#tag-name:invalid:focus");
  await tab.fill("#tag-name", "Annotator");
  await tab.click("#tags-done");
  assert.match(await tab.pdn(), /\[Annotator "Coach"\]/);
});

scenario("another game takes a set-up's place only when the user agrees", async (tab) => {
  await tab.play("c3-d4");
  await tab.click("#edit", "#editor-clear");
  await tab.tap("c3");
  for (const opening of [["#game-list .game"], ["#variant", "#variants [value=laska]"]]) {
    await tab.click(...opening);
    await tab.shows("#confirm-text", /^Discard the position/);
    await tab.click("#confirm-dialog [data-close]");
    await tab.shows("#fen", "B:Wc3:B");
  }
  await tab.click("#game-list .game", "#confirm-yes");
  await tab.has("#editor", 0);
});
