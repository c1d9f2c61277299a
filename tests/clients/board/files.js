// The program's folder of games.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startGui } from "../browser.js";
import { STATIC, scenario, until } from "./rig.js";

const skip = STATIC;

function filesOf({ home }) {
  const folder = join(home, "games");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".pdn")) : [];
  return names.map((name) => join(folder, name));
}

const textsOf = (server) =>
  filesOf(server)
    .map((file) => readFileSync(file, "utf8"))
    .join("");

scenario(
  "a game that is annotated in one profile opens in a fresh one, on another port",
  { skip },
  async (tab, server, context) => {
    await tab.open('[White "A"] 1. cd4 *\n\n[White "B/../Б"] 1. ab4 ba5 *');
    await tab.click("#game-list li:nth-child(2) .game");
    await tab.lists("a3-b4 b6-a5");
    await tab.click("#forward", "#tabs [value=notes]", '#signs [value="1"]');
    await tab.fill("#comments", "мой ход");
    await until(() => textsOf(server), /1\. a3-b4! \{мой ход\}/);
    const other = await startGui(server.home);
    context.after(other.stop);
    assert.notEqual(other.address, server.address);
    const fresh = await tab.stranger(other.address);
    await fresh.lists("a3-b4! b6-a5");
    await fresh.shows("#moves .comment", "мой ход");
    await fresh.click("#undo");
    await fresh.has("#moves .comment", 0);
    await fresh.fill("#source", await fresh.page.$eval("#source", (select) => select.options[1].value));
    await fresh.shows("#game-count", "Games: 2");
    await fresh.has("#game-list li:nth-child(2) .current");
  },
);

scenario(
  "a file that is edited elsewhere is followed, and never written over unseen",
  { skip },
  async (tab, server) => {
    const edit = (from, to) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
    await tab.play("c3-d4");
    await until(() => textsOf(server), /c3-d4/);
    const [file] = filesOf(server);
    edit("c3-d4", "c3-d4 {first}");
    await tab.page.evaluate(() => dispatchEvent(new Event("focus")));
    await tab.shows("#moves .comment", "first");
    edit("first", "second");
    await tab.play("b6-a5");
    await tab.shows("#notice-text", /Both versions/);
    await until(() => textsOf(server), /\{first\} 1\.\.\. b6-a5/);
    assert.match(readFileSync(file, "utf8"), /\{second\} \*/);
    await tab.has("#game-list li", 2);
  },
);

scenario(
  "a folder that cannot be written is reported, and the game is kept until it can",
  { skip },
  async (tab, server) => {
    const folder = join(server.home, "games");
    writeFileSync(folder, "");
    await tab.play("c3-d4");
    await tab.shows("#notice-text", /^The folder of games could not be changed/);
    await tab.reload();
    await tab.lists("c3-d4");
    await tab.play("b6-a5");
    rmSync(folder);
    mkdirSync(folder, { recursive: true });
    await until(() => textsOf(server), /c3-d4 b6-a5/);
    assert.equal(filesOf(server).length, 1);
  },
);
