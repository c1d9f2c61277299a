// Browsers and servers for the tests. BROWSER is chromium or firefox; CHROMIUM and FIREFOX may name their programs.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";

export const BROWSER = process.env.BROWSER === "firefox" ? "firefox" : "chromium";
export const repositoryFile = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

const programPath = (...names) =>
  String(execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join("||")])).trim();

export function launch() {
  const patience = { timeout: 120_000, protocolTimeout: 300_000 };
  if (BROWSER === "firefox") {
    const executablePath = process.env.FIREFOX ?? programPath("firefox-esr", "firefox");
    return puppeteer.launch({ browser: "firefox", executablePath, ...patience });
  }
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update", "--lang=en"];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ executablePath: process.env.CHROMIUM ?? programPath("chromium"), args, ...patience });
}

/** `shashki gui`, from the binary that SHASHKI names, with `home` as its data folder. */
export async function startGui(home, { port = 0, environment } = {}) {
  const env = { ...process.env, SHASHKI_HOME: home, SHASHKI_BUILD_PIECES: "0", ...environment };
  const child = spawn(process.env.SHASHKI, ["gui", "--port", String(port), "--no-open"], { env });
  const address = String(await once(child.stdout, "data")).trim();
  const exited = once(child, "exit");
  return { address, home, pid: child.pid, stop: () => (child.kill("SIGKILL"), exited) };
}

/**
 * Plain hosting of a folder, below the root as on a project's pages. It lists the files that were asked for.
 * A function among `pages` answers the request itself.
 */
export async function startHosting(folder, { pages = {}, headers = {} } = {}) {
  const asked = [];
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://host").pathname.replace(/^\/board\//, "") || "index.html";
    const content = pages[name] ?? (await readFile(join(folder, name)).catch(() => null));
    if (content === null) return response.writeHead(404).end();
    asked.push(name);
    if (content instanceof Function) return content(response, request);
    response
      .writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream", ...headers })
      .end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => (server.close(), server.closeAllConnections());
  return { address: `http://127.0.0.1:${server.address().port}/board/`, asked, pages, stop };
}
