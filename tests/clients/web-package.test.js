// The README's example, in a project that has installed the packed npm package.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { build } from "esbuild";
import { createServer } from "vite";
import { launch, repositoryFile, startHosting } from "./browser.js";

const EXAMPLE = /```js\n(.*?)```/s.exec(readFileSync(repositoryFile("bindings/web/README.md"), "utf8"))[1];
const project = mkdtempSync(join(tmpdir(), "shashki-"));
const run = (program, ...args) => String(execFileSync(program, args, { cwd: project, timeout: 120_000 }));
const page = (script) => `<!doctype html><script type="module" src="${script}"></script>`;

before(() => {
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  writeFileSync(join(project, "main.js"), EXAMPLE);
  writeFileSync(join(project, "index.html"), page("main.js"));
  const packed = run("npm", "pack", "--silent", repositoryFile("target/web/package")).trim();
  run("npm", "install", "--silent", "--offline", "--no-audit", `./${packed}`);
});
after(() => rmSync(project, { recursive: true }));

async function assertPlaysAt(context, address) {
  const browser = await launch();
  context.after(() => browser.close());
  const tab = await browser.newPage();
  const answer = new Promise((resolve, reject) => {
    tab.on("pageerror", reject);
    tab.on("console", (message) => message.text().startsWith("bestmove") && resolve(message.text()));
  });
  const [line] = await Promise.all([answer, tab.goto(address)]);
  assert.match(line, /^bestmove [a-h]/);
}

test("Node plays, and the script then ends", () => assert.match(run("node", "main.js"), /^bestmove [a-h]/m));

test("Node stops a search", () => {
  const script = `import { startEngine } from "shashki";
    const engine = await startEngine({ onLine: (line) => /^info depth 5 /.test(line) ? engine.send("stop") : console.log(line) });
    engine.send("go infinite");`;
  assert.match(run("node", "--input-type=module", "--eval", script), /^bestmove [a-h]/m);
});

test("a bundle by esbuild plays", { timeout: 120_000 }, async (context) => {
  const outdir = join(project, "bundle");
  await build({ entryPoints: [join(project, "main.js")], bundle: true, format: "esm", outdir });
  const host = await startHosting(outdir, { pages: { "index.html": page("main.js") } });
  context.after(host.stop);
  await assertPlaysAt(context, host.address);
});

test("Vite's development server plays", { timeout: 120_000 }, async (context) => {
  const server = await createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  context.after(() => server.close());
  await server.listen();
  await assertPlaysAt(context, server.resolvedUrls.local[0]);
});
