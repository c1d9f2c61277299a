// Prints the bench of the npm package in Chromium and of the binary that SHASHKI names, and how long `stop` takes.

import { execFileSync } from "node:child_process";
import { launch, repositoryFile, startHosting } from "./browser.js";

const ROUNDS = Number(process.argv[2] ?? 3);
const STOPS = 40;

const host = await startHosting(repositoryFile("target/web/package"), { pages: { "index.html": "<!doctype html>" } });
const browser = await launch();
const page = await browser.newPage();
await page.goto(host.address);
await page.evaluate(async (module) => {
  let listen;
  const engine = await (await import(module)).startEngine({ onLine: (line) => listen(line) });
  window.ask = (commands, last) =>
    new Promise((resolve) => {
      const started = performance.now();
      listen = (line) => new RegExp(last).test(line) && resolve({ line, millis: performance.now() - started });
      engine.send(commands);
    });
}, `${host.address}index.js`);
const ask = (commands, last) => page.evaluate((...given) => window.ask(...given), commands, last);

const devtools = await browser.target().createCDPSession();
const browserSeconds = async () =>
  (await devtools.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
await ask("ucinewgame\nisready", "^readyok");

for (let round = 0; round < ROUNDS; round += 1) {
  const timed = 'TIMEFORMAT="%U+%S s of processor"; { time "$SHASHKI" bench | tail -n 1; } 2>&1';
  console.log(
    "native ",
    String(execFileSync("bash", ["-c", timed]))
      .trim()
      .replace("\n", ", "),
  );
  const before = await browserSeconds();
  const { line } = await ask("bench", "^\\d+ nodes \\d+ nps");
  console.log("browser", `${line}, ${((await browserSeconds()) - before).toFixed(3)} s of processor`);
}
const times = [];
while (times.length < STOPS) {
  await ask("position startpos\ngo infinite", "^info depth");
  await new Promise((done) => setTimeout(done, 100 + 7 * times.length));
  times.push((await ask("stop", "^bestmove")).millis);
}
times.sort((a, b) => a - b);
console.log(`stop: median ${times[STOPS / 2].toFixed(0)} ms, longest ${times.at(-1).toFixed(0)} ms`);
await Promise.all([browser.close(), host.stop()]);
