// The explorer, the solver and practice.

import assert from "node:assert/strict";
import { PHONE, holdBack, scenario, until } from "./rig.js";

scenario("the explorer counts across transpositions, and leads to the games", async (tab) => {
  const games = ["1. cd4 ba5 2. gh4 fe5 1-0", "1. gh4 ba5 2. cd4 ab6 0-1", "1. cd4 fg5 1/2-1/2"];
  await tab.open(games.map((moves, at) => `[White "P${at}"][GameType "25"]\n${moves}`).join("\n\n"));
  await tab.panel("study");
  await until(() => tab.texts("#explorer-moves button:has(.count) > :is(b, .count)"), ["c3-d4", "2", "g3-h4", "1"]);
  await tab.click("#explorer-moves [value=c3-d4]", "#explorer-moves [value=b6-a5]", "#explorer-moves [value=g3-h4]");
  await until(async () => (await tab.texts("#explorer-moves button:has(.count) b")).sort(), ["a7-b6", "f6-e5"]);
  await tab.play("a7-b6");
  await tab.shows("#explorer-note", "Games: 1");
  await tab.click("#back");
  await tab.click('#explorer-games [value="1"]');
  await tab.shows("#player-white .name", "P1");
  await tab.panel("moves");
  await tab.shows("#moves .current", "c3-d4");
  await tab.click("#game-list .game");
  await tab.lists("c3-d4 b6-a5 g3-h4 f6-e5");
  await tab.fill("#source", "");
  await tab.shows("#game-count", "Games: 0");
});

scenario("the explorer opens an edited game at the position, and says how many games it lists", async (tab) => {
  await tab.open(
    Array.from({ length: 100 }, (_, at) => `[White "P${at}"][GameType "25"] 1. cd4 ba5 2. gh4 *`).join("\n\n"),
  );
  await tab.play("a3-b4");
  await tab.click("#promote", "#moves .aside .move", "#forward", "#tabs [value=study]");
  await tab.shows("#explorer-more", "Games listed: 30 of 100. Show more");
  const fen = await tab.text("#fen");
  await tab.click("#explorer-more");
  await tab.has("#explorer-games button", 100);
  await tab.has("#explorer-more", 0);
  await tab.click('#explorer-games [value="1"]');
  await tab.shows("#player-white .name", "P1");
  await tab.click('#explorer-games [value="0"]');
  await tab.shows("#player-white .name", "P0");
  await tab.shows("#fen", fen);
  await tab.panel("moves");
  await tab.shows("#moves .aside .current", "b6-a5");
});

scenario("the solver names its limit, gives White's score, and is silent during a game", async (tab) => {
  await tab.open("B:Wa1,c1,e1,g1,b2,d2,f2,h2:Bb6,d6,f6,h6,a7,c7,e7,g7,b8,d8,f8,h8");
  await tab.click("#tabs [value=study]", "#solve");
  await until(() => tab.page.$eval("#solver-progress", (bar) => bar.value > 0 || bar.hidden));
  await tab.shows(
    "#solver-note",
    /^Nothing was proved\. It stopped at its limit of \d+ (million|MB).*\((-\d|#-|0–1).* for White\)/,
  );
  await tab.start({ clock: "15+10" });
  await tab.has("#resign");
  await tab.panel("study");
  await tab.has("#solve:disabled");
  await tab.shows("#solver-note", /^Not during a game/);
});

scenario("a review shows its progress, and it and a proof go on after a reload", async (tab) => {
  await tab.open("1. c3-d4 d6-c5 2. a3-b4 *");
  await tab.page.evaluate(holdBack, "review");
  await tab.click("#review");
  await tab.shows("#review", "Stop the review: 0%");
  await tab.page.evaluateOnNewDocument(() => {
    // Of the lines that arrive together only the last is drawn, so here each comes alone.
    const { fetch } = window;
    window.fetch = async (url, ...rest) => {
      const response = await fetch(url, ...rest);
      if (url !== "review") return response;
      const lines = (await response.text()).split(/(?<=\n)/);
      const pull = async (stream) => {
        await new Promise((done) => setTimeout(done));
        if (lines.length) stream.enqueue(new TextEncoder().encode(lines.shift()));
        else stream.close();
      };
      return new Response(new ReadableStream({ pull }));
    };
    window.shown = new Set();
    new MutationObserver(() => window.shown.add(document.getElementById("review")?.textContent)).observe(document, {
      subtree: true,
      childList: true,
    });
  });
  await tab.reload();
  await tab.has("#graph polygon");
  assert.ok(await tab.page.evaluate(() => window.shown.has("Stop the review: 50%")));
  await tab.open("W:Wc3,e3,g3:Bc5,g7");
  await tab.page.evaluate(holdBack, "solve");
  await tab.click("#tabs [value=study]", "#solve");
  await tab.has("#solver-progress");
  for (let reloads = 0; reloads < 2; reloads += 1) {
    await tab.reload();
    await tab.shows("#solver-note", /^Proved/);
  }
});

for (const language of ["ru", "pt"]) {
  scenario(`a review, a proof and the tags have no English in ${language}`, async (tab) => {
    const english =
      /\b(best|play|after|proved|wins?|the|keys|tables|white|black|time control|resignation|termination)\b/i;
    const assertTranslated = async (selector) =>
      assert.doesNotMatch(
        (
          await until(
            () => tab.texts(selector),
            (all) => all.length > 0,
          )
        ).join(" "),
        english,
      );
    await tab.click("#language", `#languages [value=${language}]`);
    await tab.open(
      '[TimeControl "60"][Termination "resignation"][FEN "B:Wa3,c3,f4,h4:Bb6,d6,g7,f8"] 1... b6-c5 2. a3-b4 0-1',
    );
    await tab.click("#review");
    await assertTranslated("#moves .comment");
    await tab.click("#tabs [value=notes]", "#edit-tags");
    await assertTranslated("#tag-list span");
    assert.doesNotMatch(await tab.page.$eval("#tag-list select", (select) => select.textContent), english);
    await tab.click("#tags-done");
    await tab.open("W:Wc3,e3,g3:Bc5,g7");
    await tab.click("#tabs [value=study]", "#solve", "#proof");
    await assertTranslated("#moves .comment");
  });
}

scenario("on a phone the board stays in view above the study tools", { viewport: PHONE }, async (tab) => {
  await tab.open("1. cd4 ba5 *\n\n1. cd4 fg5 *");
  await tab.click("#tabs [value=study]", "#explorer-moves [value=c3-d4]");
  await tab.point("#explorer-games button:last-child");
  assert.ok(await tab.page.$eval("#board", (board) => scrollY > 0 && board.getBoundingClientRect().top >= 0));
});

scenario("the solver's proof opens as a tree", async (tab) => {
  await tab.open("W:Wc3,e3,g3:Bc5,g7");
  await tab.panel("study");
  await tab.click("#solve");
  const [, key] = /Winning moves: ([^,.]+)/.exec(await tab.shows("#solver-note", /^Proved: the side to move wins/));
  await tab.click("#proof");
  await tab.has("#moves .aside .move");
  assert.ok((await tab.texts("#moves .move span")).some((move) => move.includes(key)));
});

/** What the tab keeps of its exercise, with the solution that the networks of the day have led to. */
const exerciseOf = (tab) =>
  tab.page.evaluate(() => {
    const { exercises, index } = JSON.parse(sessionStorage["shashki.tab.3"]).practice;
    return exercises[index];
  });

async function answer(tab, move) {
  await tab.has(".square.movable");
  await tab.fill("#move-text", move);
  await tab.page.focus("#move-text");
  await tab.press("Enter");
  await tab.shows("#move-text", "");
}

async function solve(tab) {
  const { solution } = await exerciseOf(tab);
  for (const move of solution.filter((_, ply) => ply % 2 === 0)) await answer(tab, move);
  await tab.shows("#status", /^Right!/);
  await tab.lists(solution.join(" "));
}

scenario("a missed shot becomes an exercise, which a reload keeps", async (tab) => {
  await tab.open('[FEN "W:Wa3,c3,f4,h4:Bc5,d6,g7,f8"] 1. a3-b4 *');
  await tab.click("#review");
  await tab.panel("study");
  await tab.click("#practise");
  await tab.shows("#status", "Find the move that wins");
  await tab.has("#engine", 0);
  await tab.play("a3-b4");
  await tab.shows("#status", /Try again/);
  await tab.reload();
  await tab.shows("#detail", /^Exercise 1 of \d · Level \d$/);
  await solve(tab);
  await tab.click("#leave-practice");
  await tab.has("#graph circle");
});

scenario("exercises of a chosen level come without a file", async (tab) => {
  await tab.panel("study");
  await tab.fill("#exercise-level", "1");
  await tab.click("#practise-graded");
  await tab.shows("#detail", "Exercise 1 · Level 1");
  await solve(tab);
  await tab.shows("#detail", /^Exercise 1 · Level 1 · \w/);
  await tab.click("#next-exercise");
  await tab.shows("#detail", "Exercise 2 · Level 1");
  await tab.click("#reveal");
  await tab.shows("#status", "This is the solution");
  await tab.has("#game-list li", 0);
});

scenario("the book's verdicts stand beside the counts, and it is fetched only for that", async (tab, host) => {
  await tab.start({ side: "black", level: "1" });
  await tab.has("#moves .move", 1);
  await tab.open("1. cd4 ba5 *\n\n1. cd4 fg5 *");
  assert.ok(!host.asked?.some((name) => name.endsWith(".book")));
  await tab.panel("study");
  await tab.has("#explorer-moves .verdict", 7);
  assert.deepEqual(await tab.texts("#explorer-moves [value=c3-d4] :is(.verdict, .count)"), ["draw", "2"]);
});
