// What fits on small screens, in each language. With SCREENSHOTS, the pictures go into that folder.

import assert from "node:assert/strict";
import { LAPTOP, PHONE, scenario } from "./rig.js";

const LANDSCAPE = { width: 568, height: 300, hasTouch: true };

/** The parts that are out of view, and the controls that are too small for a finger or cut their text. */
function misfits(smallest) {
  scrollTo(0, 0);
  const outside = (box) =>
    box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > innerWidth || box.height === 0;
  const parts = [...document.querySelectorAll("#board, .clock:not(:empty), #status")].filter((node) =>
    outside(node.getBoundingClientRect()),
  );
  const controls = [...document.querySelectorAll("button, select, input, textarea")].filter((node) => {
    const { width, height, right } = node.getBoundingClientRect();
    const cut = node.matches(".buttons > button") && node.scrollWidth > node.clientWidth;
    return (
      node.checkVisibility() &&
      (Math.min(width, height) < smallest || cut || (right > innerWidth && !node.closest("#tables")))
    );
  });
  return [...parts, ...controls].map((node) => node.id || node.outerHTML);
}

for (const [name, viewport] of Object.entries({ phone: PHONE, landscape: LANDSCAPE, laptop: LAPTOP })) {
  scenario(`board, clocks and status are in view together on a ${name}`, { viewport }, async (tab) => {
    const check = async (view) => {
      assert.deepEqual(await tab.page.evaluate(misfits, viewport.hasTouch ? 44 : 24), [], view);
      if (process.env.SCREENSHOTS)
        await tab.page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${view}.png` });
    };
    await tab.start({ clock: "15+10" });
    await tab.has("#resign");
    await tab.play("c3-d4");
    await tab.has("#moves .move", 2);
    for (const language of ["ru", "pt", "en"]) {
      await tab.click("#language", `#languages [value=${language}]`);
      await check(language);
    }
    await tab.click("#resign", "#confirm-yes", "#language", "#languages [value=ru]");
    for (const panel of ["notes", "games", "study"]) {
      await tab.panel(panel);
      await check(panel);
    }
  });
}

scenario("the move list keeps its room beside five lines, table results and a graph", async (tab) => {
  await tab.open('[FEN "W:WKa5,Kd8,Ke1:BKb8"] 1. e1-f2 {[%eval 1.0]} *');
  await tab.click("#analyse");
  await tab.fill("#line-count", "5");
  await tab.has("#tables button");
  const room = (list) => [list.clientHeight, list.parentElement.scrollHeight - list.parentElement.clientHeight];
  const [height, hidden] = await tab.page.$eval("#moves", room);
  assert.ok(height >= 100 && hidden <= 0, `${height} px, with ${hidden} px hidden`);
});
