// Files and collections.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { newFolder, scenario, until } from "./rig.js";

async function upload(tab, name, bytes) {
  const folder = newFolder();
  writeFileSync(join(folder, name), bytes);
  await tab.click("#import");
  await (await tab.page.$("#import-file")).uploadFile(join(folder, name));
}

scenario("20,000 games are searched and sorted, and the list stays open", async (tab) => {
  const game = (_, at) =>
    `[White "${at === 12_345 ? "João" : `White ${20_000 - at}`}"]\n[Black "Пётр ${at % 7}"]\n[Event "Cup ${at % 100}"]\n[GameType "25"]\n` +
    `1. ${at === 12_345 ? "a3-b4" : "c3-d4"} b6-a5 ${["1-0", "0-1", "1/2-1/2", "*"][at % 4]}\n\n`;
  await upload(tab, "many.pdn", Array.from({ length: 20_000 }, game).join(""));
  await tab.shows("#game-count", "Games: 20000");
  await tab.has("#import-dialog", 0);
  assert.ok((await tab.count("#game-list li")) <= 200);
  await tab.fill("#query-result", "0-1");
  await tab.fill("#query-order", "white");
  await tab.shows("#game-count", "Games: 5000");
  await until(
    async () => (await tab.texts(".game span")).slice(0, 3),
    ["João – Пётр 4", "White 3 – Пётр 5", "White 7 – Пётр 1"],
  );
  await tab.fill("#query-text", "петр joao");
  await tab.shows("#game-count", "Games: 1");
  await tab.click(".game");
  await tab.lists("a3-b4 b6-a5");
  await tab.panel("notes");
  await tab.fill("#comments", "mine");
  await tab.reload();
  await tab.shows("#game-count", "Games: 20000");
  await tab.click(".game");
  await tab.lists("c3-d4 b6-a5");
  await tab.fill("#query-text", "joao");
  await tab.click(".game");
  await tab.shows("#moves .comment", "mine");
});

scenario("a file without tags is read as Russian, and the page says so", async (tab) => {
  await tab.variant("bashni");
  await upload(tab, "notepad.pdn", Buffer.from("\ufeff1. c3-d4 {ход} b6-a5 *\r\n", "utf16le"));
  await tab.shows("#notice-text", /no variant.*Russian\. The text was read as UTF-16LE\./);
  await tab.shows("#variant-name", "Russian");
  await tab.shows("#moves .comment", "ход");
  await tab.click("#notice-offer");
  await tab.shows("#variant-name", "Bashni");
  await tab.lists("c3-d4 b6-a5");
});

scenario("a set-up game keeps its move numbers", async (tab) => {
  await tab.open('[FEN "B:Wc3:Bh8"] 24... h8-g7 25. c3-d4 *');
  await until(() => tab.texts("#moves .number"), ["24", "25"]);
  assert.match(await tab.pdn(), /24\.\.\. h8-g7 25\. c3-d4/);
});

scenario("bad input gets its cause once, in the page's language", async (tab) => {
  const refused = async (text, cause) => {
    await tab.load(text);
    await tab.shows("#import-errors", cause);
    await tab.click("#import-dialog [data-close]");
  };
  await refused("W:Wc3,c3:Bd6", "Bad FEN: c3 is named twice");
  for (const nearMiss of ["X:Wc3:Bd6", "Wc3,e3:Bd6", "W;Wc3;Bd6;x"]) await refused(nearMiss, /^Bad FEN/);
  await tab.click("#language", "#languages [value=ru]");
  const faults = [
    "W:Wc4:Bd6",
    "W:Wc3",
    "W:Wd8:Bd6",
    "W:Wc3(w):Bd6",
    "W:W40:B1",
    "1. c3-c5 *",
    "1. cd4 fe5 2. ab4 *",
    "1. cd4 ) *",
    "1. cd4 (1. ab4 *",
    "привет",
  ];
  for (const text of faults)
    await refused(text, (cause) => /[а-я]{3}/.test(cause) && !/[a-z]{3}/.test(cause) && !/чтение/.test(cause));
  await tab.click("#language", "#languages [value=pt]");
  await refused(
    "1. cd4 *\n\n1. ab4 *\n\n1. cd4 fe5 2. ab4 *",
    /lidas: 1\.\nPartida 3, linha 5: lance ilegal "ab4": a captura é obrigatória/,
  );
  await tab.shows("#game-count", "Partidas: 2");
});
