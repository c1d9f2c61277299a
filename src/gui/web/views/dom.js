// Small helpers for the page. Text always goes in as text nodes, never as markup.

/** @param {string} id @returns {HTMLElement} */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * A button that stands for a value. Its container listens for it: see `Events.onPick`.
 * @param {string} className @param {string | number} value @param {...(Node | string)} children
 */
export function choice(className, value, ...children) {
  const made = element("button", className, ...children);
  made.setAttribute("value", String(value));
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {Element} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** A row that has not changed stays, so that a click on it counts. @param {Element} list @param {Element[]} rows */
export function replaceChanged(list, rows) {
  const { children } = list;
  while (children.length > rows.length) list.lastChild?.remove();
  for (const [at, row] of rows.entries()) {
    if (!children[at]) list.append(row);
    else if (!children[at].isEqualNode(row)) children[at].replaceWith(row);
  }
}

/** @param {Record<string, boolean>} shown by id */
export function showOnly(shown) {
  for (const [id, visible] of Object.entries(shown)) byId(id).hidden = !visible;
}

/**
 * Wraps a drawing function so that it runs only for new arguments or a new language. What is rebuilt
 * under the pointer loses a click.
 * @template {unknown[]} T @param {(...values: T) => void} draw @returns {(...values: T) => void}
 */
export function whenChanged(draw) {
  /** @type {unknown[]} */
  let last = [];
  return (...values) => {
    const now = [...values, document.documentElement.lang];
    if (now.every((value, at) => value === last[at])) return;
    last = now;
    draw(...values);
  };
}
