// A server that goes away, and downloads that fail, hang or come damaged.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startGui } from "../browser.js";
import { START, STATIC, scenario, stopTime, until } from "./rig.js";

const isKept = (tab, name) => tab.page.evaluate(async (url) => Boolean(await caches.match(url)), `engine/nets/${name}`);

scenario(
  "a server that is killed stops the clocks, and the game goes on when it is back",
  { skip: STATIC },
  async (tab, server, context) => {
    await tab.start({ clock: "5+0" });
    await tab.has("#resign");
    await tab.play("a3-b4");
    await server.stop();
    await tab.shows("#connection", /^No connection/);
    const clocks = await tab.texts(".clock");
    await sleep(2500);
    assert.deepEqual(await tab.texts(".clock"), clocks);
    await tab.has("#connection");
    context.after((await startGui(server.home, { port: new URL(server.address).port })).stop);
    await tab.has("#connection", 0);
    await tab.has("#moves .move", 2);
    await tab.has("#player-white .running");
    await tab.has("#game-list li", 1);
  },
);

scenario("with the server down, the move list and the board stay together", { skip: STATIC }, async (tab, server) => {
  await tab.open("1. c3-d4 b6-a5 *");
  await server.stop();
  await tab.has("#connection");
  await tab.click("#forward");
  await tab.shows("#notice-text", "There is no connection to the engine");
  assert.deepEqual([await tab.count("#moves .current"), await tab.text("#fen")], [0, START]);
  await tab.click("#variant", "#variants [value=laska]");
  await tab.has("#board.unknown");
});

scenario("with its host gone, the site still loads, plays, reviews and saves", { skip: !STATIC }, async (tab, host) => {
  await tab.shows("#storage-note", /ready for offline use/);
  await tab.variant("laska");
  await tab.start({ side: "black" });
  await tab.has("#moves .move", 1);
  await until(() => isKept(tab, "laska.net"));
  assert.ok(!host.asked.includes("engine/nets/bashni.net"));
  await host.stop();
  await tab.reload();
  await tab.start({ side: "black" });
  await tab.has("#game-list li", 2);
  await tab.has("#moves .move", 1);
  await tab.open("1. c3-d4 d6-c5 2. a3-b4 *");
  await tab.click("#review");
  await tab.has("#graph polygon");
  assert.match(await tab.pdn(), /a3-b4\?/);
  await tab.variant("bashni");
  await tab.click("#analyse");
  await tab.shows("#connection", /^Cannot download bashni.net; check the connection/);
});

const FAULTS = {
  fails: (response) => response.writeHead(503).end(),
  "comes damaged": (response) => response.writeHead(200, { "Cache-Control": "max-age=86400" }).end("<html>Log in"),
};

for (const [fault, answer] of Object.entries(FAULTS)) {
  const options = { skip: !STATIC, prepare: stopTime, pages: { "engine/nets/laska.net": answer } };
  scenario(`a download that ${fault} stops the clocks, and is made again`, options, async (tab, host) => {
    await tab.shows("#storage-note", /offline/);
    await tab.variant("laska");
    await tab.start({ side: "black", clock: "5+0" });
    await tab.shows("#connection", /^Cannot download laska.net/);
    await tab.page.evaluate("pass(1500)");
    await tab.click("#flip");
    assert.deepEqual([await tab.texts(".clock"), await tab.count(".running")], [["5:00", "5:00"], 0]);
    assert.equal(await isKept(tab, "laska.net"), false);
    delete host.pages["engine/nets/laska.net"];
    await tab.has("#moves .move", 1);
    await tab.has("#connection", 0);
    await until(() => isKept(tab, "laska.net"));
  });
}

/** Runs in the page: a wait of many seconds ends only by `expire()`. */
function holdLongTimers() {
  const [{ setTimeout, clearTimeout }, held] = [window, new Map()];
  window.setTimeout = (run, millis) => {
    const id = setTimeout(millis >= 15_000 ? () => {} : run, millis);
    if (millis >= 15_000) held.set(id, run);
    return id;
  };
  window.clearTimeout = (id) => (held.delete(id), clearTimeout(id));
  window.expire = () => held.forEach((run) => run());
}

scenario(
  "a download that hangs holds up no other game, and is given up",
  { skip: !STATIC, prepare: holdLongTimers, pages: { "engine/nets/laska.net": (response) => response.write("SHASH") } },
  async (tab, host) => {
    await tab.variant("laska");
    await tab.start({ side: "black", clock: "5+0" });
    await tab.shows("#status", /^Loading the engine/);
    await until(() => host.asked.includes("engine/nets/laska.net"));
    await tab.variant("russian");
    await tab.start({ side: "black" });
    await tab.has("#moves .move", 1);
    await tab.click("#game-list li:nth-child(2) .game", "#resume");
    await tab.shows("#status", /^Loading the engine/);
    delete host.pages["engine/nets/laska.net"];
    await tab.page.evaluate("expire()");
    await tab.shows("#player-black .running", /^[45]:/);
    await tab.has("#moves .move", 1);
  },
);

const echo = (response, request) => response.end(`${request.method} ${request.headers["x-token"]}`);

scenario(
  "the site says once that it works offline, and leaves its host's other pages alone",
  { skip: !STATIC, pages: { form: echo } },
  async (tab) => {
    await tab.shows("#storage-note", /offline/);
    await tab.page.evaluate(() => (localStorage["shashki.settings.2"] = '{"analyse":false,"language":"en"}'));
    await tab.reload();
    await tab.shows("#notice-text", "The board is ready for offline use.");
    const post = async () => [
      Boolean(navigator.serviceWorker.controller),
      await (await fetch("form", { method: "POST", headers: { "X-Token": "kept" } })).text(),
    ];
    assert.deepEqual(await tab.page.evaluate(post), [true, "POST kept"]);
    await tab.reload();
    await tab.shows("#storage-note", /offline/);
    await tab.has("#notice", 0);
  },
);

const FIVE_PIECES = "W:WKa5,Kd8,Ke1,Kg1:BKb8";

scenario("five-piece tables are fetched on request, and from then on", { skip: !STATIC }, async (tab, host) => {
  await tab.open(FIVE_PIECES);
  await tab.click("#analyse");
  await tab.has("#lines button");
  await tab.panel("study");
  await tab.shows("#tables-note", /up to 4 pieces/);
  assert.ok(!host.asked.some((name) => name.endsWith("-5.tables")));
  await tab.click("#fetch-tables");
  await tab.shows("#tables-note", "Exact results with up to 5 pieces.");
  await tab.panel("moves");
  await tab.shows("#lines .verdict", /^win in \d/);
  await until(() => isKept(tab, "russian-5.tables"));
  await host.stop();
  await tab.reload();
  await tab.shows("#lines .verdict", /^win in \d/);
});

scenario(
  "tables that are built in the background come into use",
  { skip: STATIC, environment: { SHASHKI_BUILD_PIECES: "3" } },
  async (tab) => {
    await tab.click("#analyse");
    await tab.variant("brazilian");
    await tab.open("W:WKa5,Kd8:BKb8");
    await tab.panel("study");
    await tab.shows("#tables-note", "Exact results with up to 3 pieces.");
    await tab.panel("moves");
    // A row has a score only where the tables do not give its value.
    await until(async () => (await tab.count("#lines button")) > 0 && (await tab.texts("#lines b")).join("") === "");
    await tab.variant("bashni");
    await tab.panel("study");
    await tab.shows("#tables-note", "There are none for this game.");
  },
);
