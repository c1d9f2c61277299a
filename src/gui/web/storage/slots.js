// JSON in the browser's small synchronous stores, which may be full, switched off or damaged.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @param {Area} area @param {string} name @returns {any} null if there is nothing to read */
export function readSlot(area, name) {
  try {
    return JSON.parse(window[area].getItem(name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * A slot that cannot take its new value is emptied, so that an old one never passes for it.
 * @param {Area} area @param {string} name @param {unknown} value null empties the slot
 */
export function writeSlot(area, name, value) {
  try {
    window[area].removeItem(name);
    if (value !== null) window[area].setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {Area} area @param {string} prefix */
export function slotNames(area, prefix) {
  try {
    return Object.keys(window[area]).filter((name) => name.startsWith(prefix));
  } catch {
    return [];
  }
}
