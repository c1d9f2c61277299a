// The npm package that bindings/web/build leaves, from plain hosting. SHASHKI names the native binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, repositoryFile, startHosting } from "./browser.js";

const PACKAGE = repositoryFile("target/web/package");
const VARIANTS = ["russian", "brazilian", "poddavki", "spantsiretti", "bashni", "laska", "vigman"];

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

/** Gives a function that sends commands, and answers with the lines up to one that starts as given. */
async function start(context, { headers, pauses = true } = {}) {
  const worker = `${pauses ? "" : "delete WebAssembly.Suspending; delete WebAssembly.promising;"}${readFileSync(`${PACKAGE}/worker.js`)}`;
  const host = await startHosting(PACKAGE, {
    pages: { "index.html": "<!doctype html>", "worker.js": worker },
    headers,
  });
  const page = await browser.newPage();
  context.after(() => Promise.all([page.close(), host.stop()]));
  await page.goto(host.address);
  await page.evaluate(async (module) => {
    const lines = [];
    let wake = () => {};
    const engine = await (await import(module)).startEngine({ onLine: (line) => wake(lines.push(line)) });
    window.talk = async (commands, last) => {
      engine.send(commands);
      const end = () => lines.findIndex((line) => new RegExp(`^${last}`).test(line));
      while (end() < 0) await new Promise((resolve) => (wake = resolve));
      return lines.splice(0, end() + 1);
    };
  }, `${host.address}index.js`);
  return {
    asked: host.asked,
    talk: (commands, last) => page.evaluate((...given) => window.talk(...given), commands, last),
  };
}

const native = (commands) =>
  String(execFileSync(process.env.SHASHKI, { input: `${commands}\n` }))
    .trim()
    .split("\n");
const untimed = (lines) => lines.slice(-2).map((line) => line.replace(/ (nps|time) \d+/g, ""));

test("every game is searched as by the native engine, and its network comes only then", async (context) => {
  const { talk, asked } = await start(context);
  await talk("uci\nisready", "readyok");
  for (const variant of VARIANTS) {
    assert.ok(!asked.includes(`nets/${variant}.net`));
    const commands = `setoption name UCI_Variant value ${variant}\nucinewgame\ngo depth 7`;
    assert.deepEqual(untimed(await talk(commands, "bestmove")), untimed(native(commands)), variant);
  }
});

test("the first Russian move takes under 1.5 MB, compressed", async (context) => {
  const { talk, asked } = await start(context);
  await talk("go depth 1", "bestmove [a-h]");
  const sizes = asked
    .filter((name) => name !== "index.html")
    .map((name) => gzipSync(readFileSync(`${PACKAGE}/${name}`)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  context.diagnostic(`${total} bytes`);
  assert.ok(total < 1_500_000);
});

const WAYS = {
  "by a message": {},
  "by an object URL": { pauses: false },
  "by a new worker": { pauses: false, headers: { "Content-Security-Policy": "default-src 'self' 'unsafe-eval'" } },
};

for (const [name, way] of Object.entries(WAYS)) {
  test(`a search that is reached ${name} stops, ponders and answers isready`, async (context) => {
    const { talk } = await start(context, way);
    await talk("setoption name UCI_Variant value laska\nposition startpos moves a3-b4\ngo infinite", "info depth 5");
    assert.ok(!(await talk("isready", "readyok")).some((line) => line.startsWith("bestmove")));
    assert.match((await talk("stop", "bestmove")).at(-1), /^bestmove c5:a3/);
    await talk("go ponder depth 3", "info depth");
    assert.match((await talk("ponderhit", "bestmove")).at(-1), /^bestmove c5:a3/);
    const lines = await talk("go infinite\nposition startpos\ngo infinite\nstop\nd", "Fen");
    assert.equal(lines.filter((line) => /^bestmove [a-g]/.test(line)).length, 2);
    assert.equal(lines.at(-1), native("setoption name UCI_Variant value laska\nd").at(-1));
  });
}

test("Hub is spoken too", async (context) => {
  const { talk } = await start(context);
  await talk("hub\nset-param name=variant value=brazilian\ninit\npos\nlevel infinite\ngo analyze", "info depth=5");
  assert.match((await talk("stop", "done")).at(-1), /^done move=\d+-\d+/);
});
