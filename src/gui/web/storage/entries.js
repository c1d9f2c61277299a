// What the library holds, and how its entries are named. A key is also the name of a file.

/**
 * @typedef {import("../model/document.js").Stored} Stored
 * @typedef {{white: string, black: string, event: string, date: string, result: string, variant: string,
 *   plies: number, fen: string}} Row what a list shows of a game; only a set-up has a `fen`
 * @typedef {{key: string, changed: number, revision: string}} Entry
 * @typedef {Row & Entry & {kind: "game", source: string}} GameSummary
 * @typedef {Entry & {kind: "collection"}} CollectionSummary
 * @typedef {GameSummary | CollectionSummary} Summary
 * @typedef {Row & {pdn: string}} Listed a game of a collection
 *
 * @typedef {object} Store
 * @property {() => Promise<{folder: string, entries: Summary[]}>} list
 * @property {(key: string) => Promise<{revision: string, body: Stored}>} read
 * @property {(summary: GameSummary, body: Stored, expected: string | null) => Promise<string | null>} write
 *   gives the revision that it found, and has written only if that is the expected one
 * @property {(key: string) => Promise<{games: Listed[], errors: import("../text/refusal.js").Message[]}>} collection
 * @property {(key: string, games: Listed[]) => Promise<unknown>} add leaves a collection that is there already
 * @property {(key: string) => Promise<unknown>} remove
 */

/** In letters. Four bytes for each still leave room in a file's name. */
const LONGEST_TITLE = 48;

/** A checksum by which the same text is known again: two 32-bit FNV hashes. @param {string} text */
export function fingerprint(text) {
  let [low, high] = [0x811c9dc5, 0x2545f491];
  for (let at = 0; at < text.length; at += 1) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at) ^ (low >>> 16), 0x5bd1e995);
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

export const randomName = () => fingerprint(crypto.getRandomValues(new Uint32Array(4)).join());

/** Without the signs that some system refuses in a file's name. @param {string} title */
const plain = (title) => [...title.replace(/[^\p{L}\p{M}\p{N}_,()–-]+/gu, " ").trim()].slice(0, LONGEST_TITLE).join("");

/** @param {import("../model/game.js").Game} game @param {number} changed @param {string} unique */
export function gameKey(game, changed, unique) {
  const title = ["White", "Black"]
    .map((name) => game.tag(name))
    .filter(Boolean)
    .join(" - ");
  const day = new Date(changed).toLocaleDateString("sv");
  return `${day} ${plain(title || game.tag("Event")) || game.heading.variant} ${unique.slice(0, 8)}.pdn`;
}

/** What the key of a collection with these games ends in, under any name. @param {Listed[]} games */
export const collectionEnding = (games) => ` ${fingerprint(games.map((game) => game.pdn).join(""))}.pdn`;

/** @param {string} name @param {string} ending */
export const collectionKey = (name, ending) => (plain(name.replace(/\.\w{1,4}$/, "")) || "games") + ending;

/** @param {string} key */
export const collectionName = (key) => key.replace(/( [\da-f]{16})?\.pdn$/i, "");

/** @param {import("../model/document.js").GameDocument} document @param {Entry} entry @returns {GameSummary} */
export function summarise({ game, source }, entry) {
  const [white, black, event, date] = ["White", "Black", "Event", "Date"].map((name) => game.tag(name));
  const { variant, fen } = game.heading;
  const row = { white, black, event, date, result: game.result, variant, plies: game.continuation().length };
  return { kind: "game", ...entry, source, ...row, fen: fen === "startpos" ? "" : fen };
}
