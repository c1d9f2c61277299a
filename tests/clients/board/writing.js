// Comments, signs, tags, variations and reviews.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { repositoryFile } from "../browser.js";
import { scenario } from "./rig.js";

scenario("comments, signs and tags are written, undone and redone", async (tab) => {
  await tab.open("1. c3-d4 {[%clk 0:04:55] old} b6-a5 {[%clock W0:04:55 b1:02:03]} *");
  await tab.click("#to-end");
  await tab.shows("#player-black .clock", "1:02:03");
  assert.deepEqual(await tab.texts("#moves .move small, #moves .comment"), ["4:55", "old", "1:02:03"]);
  await tab.click("#back", "#tabs [value=notes]", "#comments");
  await tab.page.keyboard.type(" and fl new");
  await tab.click('#signs [value="2"]', '#signs [value="5"]', '#signs [value="16"]', "#edit-tags");
  await tab.fill("#tag-list [name=Event]", 'Кубок "А"');
  await tab.fill("#tag-result", "1/2-1/2");
  await tab.fill("#tag-name", "annotator");
  await tab.fill("#tag-value", "Coach");
  await tab.click("#tag-form button", "#tags-done");
  await tab.shows("#detail", 'Кубок "А"');
  await tab.lists("c3-d4!? ± b6-a5");
  const written = await tab.pdn();
  assert.match(written, /^\[Event "Кубок \\"А\\""\] \[Annotator "Coach"\] \[Result "1\/2-1\/2"\]/);
  assert.match(written, /1\. c3-d4!\? \$16 \{old and fl new\} \{\[%clk 0:04:55\]\}/);
  await tab.click(...Array(7).fill("#undo"));
  await tab.shows("#comments", "old");
  await tab.has("#undo:disabled");
  await tab.click(...Array(7).fill("#redo"));
  assert.equal(await tab.pdn(), written);
});

scenario("promoting and deleting keep the comments, and Delete asks before it takes many moves", async (tab) => {
  await tab.open("1. c3-d4 b6-a5 {main} ({before} 1... f6-g5 {after} 2. g3-f4) 2. d4-c5 *");
  await tab.press("ArrowRight", "ArrowRight", "ArrowDown");
  await tab.click("#promote");
  assert.match(
    await tab.pdn(),
    /1\. c3-d4 \{before\} 1\.\.\. f6-g5 \{after\} \(1\.\.\. b6-a5 \{main\} 2\. d4-c5\) 2\. g3-f4 \*$/,
  );
  await tab.click("#undo", "#to-start", "#forward", "#forward");
  await tab.press("Delete");
  await tab.shows("#confirm-text", /deleted: 2/);
  await tab.click("#confirm-dialog [data-close]");
  await tab.has("#moves .move", 5);
  await tab.click("#delete", "#confirm-yes");
  await tab.lists("c3-d4 f6-g5 g3-f4");
  assert.deepEqual(await tab.texts("#moves .comment"), ["before", "after"]);
  await tab.reload();
  await tab.page.keyboard.down("Control");
  await tab.press("z");
  await tab.has("#moves .move", 5);
});

scenario("a question that is cancelled does not answer the next one", async (tab) => {
  await tab.open("1. c3-d4 b6-a5 2. d4-c5 *");
  await tab.click("#to-start", "#forward", "#forward", "#delete");
  await tab.shows("#confirm-text", /deleted: 2/);
  // All in one task, so that the dialog is open again before its `close` event comes.
  await tab.page.evaluate(() => {
    for (const selector of ["#confirm-dialog [data-close]", "#delete"]) document.querySelector(selector).click();
  });
  await tab.click("#confirm-yes");
  await tab.lists("c3-d4");
});

scenario("a review keeps what is done meanwhile, and its graph lasts", async (tab) => {
  const markup = "<img src=x onerror=alert(1)><b>Иванов</b>";
  await tab.open(`[White "${markup}"]\n1. c3-d4 {${markup}} d6-c5 2. a3-b4 *`);
  // All in one task, so that the review cannot end first.
  await tab.page.evaluate(async () => {
    for (const selector of ["#to-end", "#review", '#signs [value="17"]', "#to-start"]) {
      document.querySelector(selector).click();
      await Promise.resolve();
    }
    document.getElementById("edit").click();
  });
  await tab.has("#graph polygon, #editor");
  await tab.shows("#review, #editor-done", "Done");
  await tab.page.waitForSelector("#graph polygon");
  await tab.click("#editor-cancel", "#to-end");
  await tab.shows("#moves .current span", /^a3-b4\?+ ∓$/);
  await tab.play("c5:a3");
  await tab.shows("#moves .current span", /c5:a3/);
  assert.equal(await tab.text("#player-white .name"), markup);
  assert.equal(await tab.text("#moves .comment"), markup);
  assert.equal(await tab.count("img"), 0);
  await tab.has("#graph circle");
  await tab.open(await tab.pdn());
  await tab.has("#graph circle");
});

scenario("the graph holds the dots of the worst mistakes, and a table win reads as a win", async (tab) => {
  await tab.open("1. c3-d4?? {[%eval #-3]} b6-a5?? {[%eval win]} 2. d4-c5 {[%eval 89.89]} *");
  assert.deepEqual(await tab.texts("#moves small"), ["#-3", "1–0", "1–0"]);
  const inside = (graph) => {
    const box = graph.getBoundingClientRect();
    return [...graph.querySelectorAll("circle")]
      .map((dot) => dot.getBoundingClientRect())
      .map(({ top, bottom }) => top >= box.top && bottom <= box.bottom);
  };
  assert.deepEqual(await tab.page.$eval("#graph", inside), [true, true]);
});

scenario("deeply nested variations open and are saved", async (tab) => {
  await tab.open(readFileSync(repositoryFile("tests/data/nested.pdn"), "utf8"));
  assert.equal((await tab.pdn()).match(/a3-b4/g).length, 31);
});
