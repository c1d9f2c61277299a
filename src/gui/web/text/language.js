// The page's language.

import { ERRORS } from "./errors.js";
import { Refusal } from "./refusal.js";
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

/** For a key that is made from data, which may hold what the page has no word for. @param {string} key */
export const wordOr = (key, otherwise = key) => (isWord(key) ? word(key) : otherwise);

/** @param {string} value as the engine's `state` gives it: `win in 3`, `loss or draw` */
export const tableValue = (value) => value.replace(/[a-z]+/g, (part) => wordOr(part));

/** What fills a message's gap may be a message in its turn. @param {import("./refusal.js").Message | string | number} message @returns {string} */
export function translate(message) {
  if (typeof message !== "object") return String(message);
  const { code, text, arguments: values } = message;
  const template = text === undefined && isWord(code) ? WORDS[code][chosen] : ERRORS[code]?.[chosen - 1];
  return template ? fill(template, values.map(translate)) : (text ?? code);
}

/** An error as a sentence. @param {unknown} error */
export function explain(error) {
  const text =
    error instanceof Refusal
      ? translate(error.told)
      : word("unexpected", error instanceof Error ? error.message : String(error));
  // A square's name keeps its small letter.
  return text.replace(/^\p{Ll}(?!\d)/u, (letter) => letter.toUpperCase());
}
