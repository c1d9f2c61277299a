// A person at the board: tabs, a mouse or a finger, and waiting for what the page shows.
// BACKEND is `server` for `shashki gui`, or `static` for the site that bindings/web/build leaves.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { BROWSER, launch, repositoryFile, startGui, startHosting } from "../browser.js";

export const STATIC = process.env.BACKEND === "static";
export const LAPTOP = { width: 1366, height: 625 };
export const PHONE = { width: 320, height: 550, hasTouch: true };
export const START = "W:Wa1,c1,e1,g1,b2,d2,f2,h2,a3,c3,e3,g3:Bb6,d6,f6,h6,a7,c7,e7,g7,b8,d8,f8,h8";

/** Long, because nothing that passes waits for it, and a loaded machine is slow. */
const PATIENCE = Number(process.env.PATIENCE ?? 90_000);

/** Firefox logs these as errors of the page, although the page handles them. */
const SERVER_GONE =
  /^Firefox can’t establish a connection to the server at ws:|^The connection to ws:.* was interrupted/;

const scratch = mkdtempSync(join(tmpdir(), "shashki-"));
export const newFolder = () => mkdtempSync(join(scratch, "folder-"));

let browser;
before(async () => (browser = await launch()));
after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true, force: true });
});

/** Waits until `read` gives a value that equals, matches or satisfies `wanted`. */
export async function until(read, wanted = true) {
  const fits = (value) =>
    wanted instanceof RegExp
      ? wanted.test(value)
      : wanted instanceof Function
        ? wanted(value)
        : isDeepStrictEqual(value, wanted);
  for (const deadline = Date.now() + PATIENCE; ; await sleep(25)) {
    const value = await read();
    if (fits(value)) return value;
    assert.ok(Date.now() < deadline, `waited for ${wanted}, but it is ${JSON.stringify(value)}`);
  }
}

const squareAt = (name) => `.square[data-square=${name}]`;

class Tab {
  constructor(page, touch) {
    Object.assign(this, { page, touch });
  }

  /** The values of fields, or the texts of other elements, that are displayed. */
  texts(selector) {
    const read = (wanted) =>
      [...document.querySelectorAll(wanted)]
        .filter((node) => node.checkVisibility())
        .map((node) => (node.matches("input, textarea, select") ? node.value : node.textContent));
    return this.page.evaluate(read, selector);
  }

  text = async (selector) => (await this.texts(selector))[0] ?? "";
  count = async (selector) => (await this.texts(selector)).length;
  shows = (selector, wanted) => until(() => this.text(selector), wanted);
  has = (selector, count = (found) => found > 0) => until(() => this.count(selector), count);
  lists = (moves) => until(async () => (await this.texts("#moves .move span")).join(" "), moves);
  settled = () => this.has("body[data-ready=true]");
  squares = (kind) => this.page.$$eval(`.square.${kind}`, (all) => all.map((square) => square.dataset.square).sort());

  /** The middle of an element, once it is enabled and nothing covers it. */
  point(selector) {
    const find = (wanted) => {
      const node = document.querySelector(wanted);
      if (!node?.checkVisibility() || node.disabled) return `no ${wanted}`;
      const middle = () => {
        const box = node.getBoundingClientRect();
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        return node.contains(document.elementFromPoint(x, y)) && [x, y];
      };
      for (const block of ["center", "end"]) if (!middle()) node.scrollIntoView({ block });
      return middle() || `${wanted} is covered`;
    };
    return until(() => this.page.evaluate(find, selector), Array.isArray);
  }

  async click(...selectors) {
    for (const selector of selectors) {
      const point = await this.point(selector);
      // Only Chromium's mouse is told how many clicks it makes. Elsewhere two in one place would be a double click.
      const isNear = this.last?.every((at, axis) => Math.abs(at - point[axis]) < 20);
      if (isNear && (this.touch || BROWSER === "firefox")) await sleep(650);
      this.last = point;
      await (this.touch ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point));
    }
  }

  doubleClick = async (selector) => this.page.mouse.click(...(await this.point(selector)), { count: 2 });

  tap = (...squares) => this.click(...squares.map(squareAt));

  /** Each move is its squares, as in `c3-d4`. */
  async play(...moves) {
    for (const squares of moves.map((move) => move.split(/[-:]/))) {
      await this.has(`${squareAt(squares[0])}.movable`);
      await this.tap(...squares);
    }
  }

  async drag(from, to) {
    const [start, end] = [await this.point(squareAt(from)), await this.point(squareAt(to))];
    const { mouse, touchscreen } = this.page;
    if (this.touch) {
      await touchscreen.touchStart(...start);
      await touchscreen.touchMove(...end);
      return touchscreen.touchEnd();
    }
    await mouse.move(...start);
    await mouse.down();
    await mouse.move(...end, { steps: 2 });
    await mouse.up();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key === "Space" ? " " : key);
  }

  async fill(selector, value) {
    await this.has(selector);
    const set = (node, text) => {
      node.value = text;
      for (const type of ["input", "change"]) node.dispatchEvent(new Event(type, { bubbles: true }));
    };
    await this.page.$eval(selector, set, value);
  }

  async panel(name) {
    if (await this.count(`#tabs [value=${name}]`)) await this.click(`#tabs [value=${name}]`);
  }

  async load(text) {
    await this.click("#import");
    await this.fill("#import-text", text);
    await this.click("#import-load");
  }

  async open(text) {
    await this.load(text);
    await this.has("#import-dialog", 0);
    await this.settled();
  }

  async variant(name) {
    await this.click("#variant", `#variants [value=${name}]`);
    await this.settled();
  }

  async start(choices = {}) {
    await this.click("#new-game");
    await this.has("#play-dialog");
    await this.page.$eval("#play-clock", (select, clock) => clock && select.append(new Option(clock)), choices.clock);
    for (const [name, value] of Object.entries(choices)) await this.fill(`#play-${name}`, value);
    await this.click("#play-start");
  }

  /** The game as it is saved, on one line. */
  async pdn() {
    await this.click("#save");
    const text = await this.shows("#save-text", /\*/);
    await this.click("#save-dialog [data-close]");
    return text.replace(/\s+/g, " ").trim();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** Another tab of the same browser, which comes to the front. */
  another = () => this.opener();
  /** A tab in a browser profile that has never been used. */
  stranger = (address) => this.opener({ address, fresh: true });
}

/** Runs in the page: the clocks go only by `pass(millis)`, and look at the flag only while `ticks` is set. */
export function stopTime() {
  let now = 0;
  const { setInterval } = window;
  performance.now = () => now;
  Object.assign(window, { ticks: true, pass: (millis) => void (now += millis) });
  window.setInterval = (tick, millis) => setInterval(() => window.ticks && tick(), millis);
}

/** Runs in the page: the answers to requests of this name wait for `release()`, in this tab until a reload. */
export function holdBack(name) {
  const released = new Promise((release) => Object.assign(window, { release }));
  const [{ fetch }, { postMessage }] = [window, Worker.prototype];
  window.fetch = async (url, ...rest) => (String(url).startsWith(name) && (await released), fetch(url, ...rest));
  Worker.prototype.postMessage = function (call) {
    if (call.request?.startsWith(name)) released.then(() => postMessage.call(this, call));
    else postMessage.call(this, call);
  };
}

/**
 * A test with a browser profile and a back end of its own. Analysis is off, and an uncaught error fails it.
 * `prepare` runs in the page before its scripts, `environment` is the server's, and `pages` are the host's.
 */
export function scenario(name, options, body) {
  const { viewport = LAPTOP, prepare, skip, environment, pages } = body ? options : {};
  test(name, { skip }, async (context) => {
    const server = await (STATIC
      ? startHosting(repositoryFile("target/web/site"), { pages })
      : startGui(newFolder(), { environment }));
    const profiles = [];
    context.after(async () => {
      await Promise.all(profiles.map((profile) => profile.close()));
      await server.stop();
    });
    const faults = [];
    const opener = async ({ address = server.address, fresh } = {}) => {
      if (fresh) profiles.push(await browser.createBrowserContext());
      const page = await profiles.at(fresh ? -1 : 0).newPage();
      page.on("pageerror", (error) => SERVER_GONE.test(error.message) || faults.push(error.message));
      await page.setViewport(viewport);
      await page.evaluateOnNewDocument(() => {
        if (location.host)
          localStorage["shashki.settings.2"] ??= '{"analyse":false,"language":"en","toldOffline":true}';
      });
      if (prepare) await page.evaluateOnNewDocument(prepare);
      await page.goto(address);
      const tab = Object.assign(new Tab(page, viewport.hasTouch), { opener });
      await tab.settled();
      return tab;
    };
    await (body ?? options)(await opener({ fresh: true }), server, context);
    assert.deepEqual(faults, []);
  });
}
