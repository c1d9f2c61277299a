// The page's language.

import { CAUSES } from "./causes.js";
import { WORDS } from "./words.js";

/** @typedef {keyof typeof WORDS} Word */

/** In the order of the translations. */
const LANGUAGES = ["en", "ru", "pt"];
let chosen = 0;

/** @param {string} code any that the page lacks gives English */
export const speak = (code) => void (chosen = Math.max(0, LANGUAGES.indexOf(code)));

export const language = () => LANGUAGES[chosen];

/** @param {string} key @returns {key is Word} */
export const isWord = (key) => Object.hasOwn(WORDS, key);

/** @param {string} template @param {(string | number)[]} values one for each `{}` */
const fill = (template, values) =>
  template
    .split("{}")
    .map((part, at) => (at ? values[at - 1] : "") + part)
    .join("");

/** @param {Word} key @param {...(string | number)} values */
export const word = (key, ...values) => fill(WORDS[key][chosen], values);

/** @param {string} value as the engine's `state` gives it: `win in 3`, `loss or draw` */
export const tableValue = (value) => value.replace(/[a-z]+/g, (part) => (isWord(part) ? word(part) : part));

const PATTERNS = CAUSES.map(([english]) => {
  const parts = english.split("{}").map((part) => part.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  return new RegExp(`^${parts.join("(.*?)")}$`, "s");
});

/** What fills a template's gap may be a cause in its turn. @param {string} message @returns {string} */
function translate(message) {
  const at = PATTERNS.findIndex((pattern) => pattern.test(message));
  return at < 0 ? message : fill(CAUSES[at][chosen], (PATTERNS[at].exec(message) ?? []).slice(1).map(translate));
}

/** An error as a sentence. The engine reports in English; a cause with no translation stays so. @param {unknown} error */
export function explain(error) {
  const text = translate((error instanceof Error ? error.message : String(error)).trim());
  // A square's name keeps its small letter.
  return text.replace(/^\p{Ll}(?!\d)/u, (letter) => letter.toUpperCase());
}
