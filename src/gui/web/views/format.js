// Times, results and signs as people write them.

/** @type {Record<number, string>} */
const SIGNS = {
  ...{ 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: "=", 11: "=", 13: "∞" },
  ...{ 14: "+=", 15: "=+", 16: "±", 17: "∓", 18: "+−", 19: "−+", 22: "⊙", 23: "⊙", 146: "N" },
};

/** @param {number[]} nags */
export const signText = (nags) =>
  nags.map((nag, at) => (nag > 6 || at > 0 ? " " : "") + (SIGNS[nag] ?? `$${nag}`)).join("");

/** @param {string} result as PDN writes it */
export const resultText = (result) => result.replaceAll("1/2", "½").replace("-", "–");

/** @param {number} millis */
export function clockText(millis) {
  const seconds = Math.max(0, millis) / 1000;
  const two = (/** @type {number} */ value) => String(Math.floor(value % 60)).padStart(2, "0");
  const minutes = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${minutes}:${two(seconds)}${seconds < 10 ? `.${Math.floor(seconds * 10) % 10}` : ""}`;
}
