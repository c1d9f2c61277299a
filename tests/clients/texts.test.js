// That the page has every text in each of its languages. It needs no browser.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { repositoryFile } from "./browser.js";

const read = (name) => readFileSync(repositoryFile(name), "utf8");
/** The page's folder has no package.json to tell Node that these are modules. */
const load = (name) => import(`data:text/javascript,${encodeURIComponent(read(`src/gui/web/text/${name}`))}`);
const [{ WORDS }, { ERRORS }] = await Promise.all([load("words.js"), load("errors.js")]);

const rust = readdirSync(repositoryFile("src"), { recursive: true })
  .filter((name) => name.endsWith(".rs"))
  .map((name) => read(`src/${name}`))
  .join("\n");
const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1));
const gaps = (text) => text.split("{}").length - 1;

function assertTranslated(key, english, translations) {
  assert.equal(translations?.length, 2, `${key} needs Russian and Portuguese`);
  for (const text of translations) assert.ok(text && gaps(text) === gaps(english), `${key}: ${text}`);
  if (/[a-z]{3}/.test(english)) assert.match(translations[0], /[а-я]/i, key);
}

test("each message of the engine is translated, and nothing else", () => {
  const messages = all(rust, /message!\(\s*"(\w+)",\s*"((?:[^"\\]|\\.)*)"/g);
  for (const [code, english] of messages) assertTranslated(code, english, ERRORS[code]);
  assert.deepEqual(Object.keys(ERRORS).sort(), [...new Set(messages.map(([code]) => code))].sort());
});

test("each word of the page is translated", () => {
  for (const [key, [english, ...others]] of Object.entries(WORDS)) assertTranslated(key, english, others);
});

// The type checker sees to the words that the scripts name.
test("there is a word for each label, each way in which a game ends, and each theme of an exercise", () => {
  const labels = all(read("src/gui/web/index.html"), /data-(?:word|label)="([^"]+)"/g).flat();
  const endings = all(/fn code\(.*?\n {4}\}/s.exec(read("src/rules/outcome.rs"))[0], /"(\w+)"/g).flat();
  const themes = all(read("src/study/exercise/theme.rs"), /Theme::\w+ => "([\w-]+)"/g).map(([code]) => `theme-${code}`);
  assert.ok(labels.length > 50 && endings.length > 5 && themes.length > 5);
  assert.deepEqual(
    [...labels, ...endings, ...themes].filter((key) => !WORDS[key]),
    [],
  );
});
