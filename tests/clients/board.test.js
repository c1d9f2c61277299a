// Drives the board in headless Chromium. SHASHKI names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { chromium } from "playwright-core";

let server, address, browser, page, faults;

before(async () => {
  server = spawn(process.env.SHASHKI, ["gui", "--port", "0", "--no-open"]);
  address = String(await once(server.stdout, "data")).trim();
  const executablePath = process.env.CHROMIUM ?? String(execFileSync("sh", ["-c", "command -v chromium"])).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  await browser?.close();
  server.kill();
});

beforeEach(async () => {
  page = await browser.newPage({ locale: "en", viewport: { width: 1200, height: 760 }, reducedMotion: "reduce" });
  faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  await page.goto(address);
  await page.waitForSelector(".tower");
  await page.uncheck("#analyse");
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(faults, []);
});

const fenIs = (fen) => page.waitForFunction((wanted) => document.getElementById("fen").value === wanted, fen);
const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const squares = (kind) => page.$$eval(`.square.${kind}`, (all) => all.map((square) => square.dataset.square).sort());

async function click(...names) {
  for (const name of names) await page.click(`.square[data-square=${name}]`);
}

async function open(text) {
  await page.click("#import");
  await page.fill("#import-text", text);
  await page.click("#import-load");
  await page.waitForSelector("#import-dialog", { state: "hidden" });
}

async function variant(name) {
  await page.goto(`${address}?variant=${name}`);
  await page.waitForFunction((wanted) => document.getElementById("variant").value === wanted, name);
}

test("a game against the engine is played to its end", async () => {
  await page.click("#new-game");
  await page.selectOption("#play-level", "5");
  await page.selectOption("#play-clock", "10+5");
  await page.click("#play-start");
  await page.waitForSelector("#resign");
  for (let clicks = 0; !/wins|Draw/.test(await page.textContent("#status")); clicks += 1) {
    assert.ok(clicks < 600);
    await page.waitForSelector('.square.movable, #status:text-matches("wins|Draw")');
    await click(...[...(await squares("target")), ...(await squares("movable"))].slice(0, 1));
  }
  await page.waitForSelector("#resign", { state: "hidden" });
  await page.click("#save");
  await page.waitForSelector("#save-dialog");
  assert.match(await page.inputValue("#save-text"), /\[Result "(0-1|1\/2-1\/2|1-0)"\]/);
});

test("a move is taken back, a hint is shown, and a reload keeps the game", async () => {
  await page.click("#new-game");
  await page.click("#play-start");
  await page.waitForSelector("#resign");
  await page.dragAndDrop(".square[data-square=a3]", ".square[data-square=b4]");
  await page.locator("#moves button.move").nth(1).waitFor();
  const fen = await page.inputValue("#fen");
  await page.reload();
  await fenIs(fen);
  await page.click("#take-back");
  await page.waitForSelector(".tower[data-square=a3]");
  await page.click("#hint");
  await page.waitForSelector("#arrows .hint");
  assert.equal(await page.locator("#moves button.move").count(), 0);
});

test("an ambiguous multiple capture is entered jump by jump", async () => {
  await open("W:WKd2:Be3,c5,e5,f6");
  await click("d2", "a3");
  assert.deepEqual(await squares("target"), ["f4", "g5"]);
  await click("g5", "e7", "a3");
  await fenIs("B:WKa3:Be5");
});

test("a tower takes a prisoner and frees a piece", async () => {
  await variant("bashni");
  await open("W:Wc3(w):BKd4(w),h8");
  await click("c3", "e5");
  await fenIs("B:Wd4,e5(wB):Bh8");
  assert.equal(await page.locator(".tower[data-square=e5] .disc").count(), 3);
});

test("a Vigman turn takes a move in each game", async () => {
  await variant("vigman");
  await click("d3", "e4", "c3", "d4");
  await shows("#moves", "c3-d4+d3-e4");
});

test("analysis shows lines, arrows and table results, and works from the keyboard", async () => {
  await page.check("#analyse");
  await page.locator("#lines button").nth(2).waitFor();
  await page.waitForSelector("#arrows g");
  await open("1. c3-d4 (1. a3-b4) b6-a5 *");
  await page.keyboard.press("ArrowRight");
  await shows(".current", "c3-d4");
  await page.keyboard.press("ArrowDown");
  await shows(".current", "a3-b4");
  await open("W:WKa5,Kd8,Ke1:BKb8");
  await shows("#tables", "win in");
  await shows("#score", "#");
});

test("markup in a PDN stays text, through a review and a save", async () => {
  const markup = "<img src=x onerror=alert(1)><b>Иванов</b>";
  await open(`[White "${markup}"]\n1. c3-d4 {${markup}} d6-c5 2. a3-b4 *`);
  await page.click("#review");
  await page.waitForSelector("#graph polygon");
  assert.equal(await page.textContent("#player-bottom .name"), markup);
  assert.equal(await page.textContent("#moves .comment"), markup);
  assert.equal(await page.locator("img").count(), 0);
  await shows("#moves", "a3-b4?");
  await page.click("#save");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save-pdn")]);
  assert.ok(readFileSync(await download.path(), "utf8").includes(`[White "${markup}"]`));
});

test("the editor's position is judged by the engine", async () => {
  await page.click("#edit");
  await page.click("#editor-clear");
  await click("c3", "d8");
  await page.click("#editor-done");
  await shows("#notice", "crowning rank");
  await page.getByLabel("Black king").click();
  await click("d8");
  await page.click("#editor-done");
  await page.waitForSelector("#panel");
  await fenIs("W:Wc3:BKd8");
});

test("the page speaks Russian and fits a phone", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.click("#language");
  await shows("#status", "Ход белых");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
});

test("closing the tab ends its engines", { skip: process.platform !== "linux" }, async () => {
  const engines = () => readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, "utf8").trim();
  await page.check("#analyse");
  await page.waitForSelector("#lines button");
  assert.notEqual(engines(), "");
  await page.close();
  for (let tries = 0; engines() !== "" && tries < 600; tries += 1) await new Promise((done) => setTimeout(done, 100));
  assert.equal(engines(), "");
});
