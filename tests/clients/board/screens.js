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
    return node.checkVisibility() && (Math.min(width, height) < smallest || cut || right > innerWidth);
  });
  const names = [...document.querySelectorAll(".name, #variant-name, .game span, #messages")].filter(
    (node) => node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1,
  );
  return [...parts, ...controls, ...names].map((node) => node.id || node.outerHTML);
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

scenario("the move list keeps its room beside the verdicts and a graph", async (tab) => {
  await tab.open('[FEN "W:WKa5,Kd8,Ke1:BKb8"] 1. e1-f2 {[%eval 1.0]} *');
  await tab.click("#analyse");
  await tab.fill("#line-count", "5");
  await tab.shows("#lines .verdict", /^win in/);
  const room = (list) => [list.clientHeight, list.parentElement.scrollHeight - list.parentElement.clientHeight];
  const [height, hidden] = await tab.page.$eval("#moves", room);
  assert.ok(height >= 100 && hidden <= 0, `${height} px, with ${hidden} px hidden`);
});

scenario(
  "on a phone a notice covers no control, and long names and coordinates can be read",
  { viewport: PHONE },
  async (tab) => {
    await tab.click("#language", "#languages [value=ru]");
    await tab.variant("spantsiretti");
    await tab.open('[White "Цукерник Эдуард Григорьевич"][Black "Carlos Alberto Ferrari"][Variant "spantsiretti"] *');
    await tab.fill("#move-text", "a1-b2");
    await tab.click("#move-text");
    await tab.press("Enter");
    await tab.point("#notice.error");
    assert.deepEqual(await tab.page.evaluate(misfits, 44), []);
    const covered = () => {
      const notice = document.getElementById("notice").getBoundingClientRect();
      const overlaps = (box) => box.height > 0 && box.top < notice.bottom && box.bottom > notice.top;
      return [...document.querySelectorAll("button, input, #board")]
        .filter((node) => overlaps(node.getBoundingClientRect()))
        .map((node) => node.id);
    };
    assert.deepEqual(await tab.page.evaluate(covered), []);

    await tab.variant("bashni");
    await tab.open("W:Wc3:Bd6(bb)");
    const legibility = () => {
      const linear = (value) => ((value / 255 + 0.055) / 1.055) ** 2.4;
      const light = (colour) =>
        colour.match(/\d+/g).reduce((sum, value, at) => sum + [0.2126, 0.7152, 0.0722][at] * linear(value), 0.05);
      const contrast = (...colours) => Math.max(...colours.map(light)) / Math.min(...colours.map(light));
      const [squares, side] = [
        [...document.querySelectorAll(".square")].map((it) => getComputedStyle(it)),
        getComputedStyle(document.querySelector(".black .side")),
      ];
      const coordinates = Math.min(...squares.map((style) => contrast(style.color, style.backgroundColor)));
      return [parseFloat(squares[0].fontSize) >= 11, coordinates >= 4.5, contrast(side.stroke, side.fill) >= 3];
    };
    assert.deepEqual(await tab.page.evaluate(legibility), [true, true, true]);
  },
);
