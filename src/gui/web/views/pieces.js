// The pictures of men, kings and towers.

import { shape } from "./dom.js";

const CROWN = "M-19 8L-23-11-10-2 0-15 10-2 23-11 19 8Z";

/** @param {number} y @param {number} depth @param {boolean} king */
function face(y, depth, king) {
  const ring = (/** @type {number} */ rx) =>
    shape("ellipse", { class: "ring", cx: 50, cy: y, rx, ry: (depth * rx) / 40 });
  const crown = shape("path", { class: "crown", d: CROWN, transform: `translate(50 ${y + 2}) scale(1 ${depth / 33})` });
  return [shape("ellipse", { cx: 50, cy: y, rx: 40, ry: depth }), ring(30), king ? crown : ring(19)];
}

/**
 * A tower seen from a little above, so that every piece in it shows its edge.
 * @param {string} letters the pieces from the top down
 */
export function towerPicture(letters) {
  const height = letters.length;
  const depth = height === 1 ? 33 : Math.max(15, 31 - 2.5 * height);
  const thickness = Math.min(11, (94 - 2 * depth) / height);
  const top = 50 - (thickness * height) / 2;
  const discs = [...letters].map((letter, level) => {
    const [y, king] = [top + level * thickness, letter < "a"];
    const side = `M10 ${y}v${thickness}a40 ${depth} 0 0 0 80 0v${-thickness}z`;
    const kind = `disc ${"wW".includes(letter) ? "white" : "black"}${king && level > 0 ? " king" : ""}`;
    // Thin pieces get thin outlines, or a tall tower would be all outline.
    const edge = shape("path", { class: "side", d: side, "stroke-width": Math.min(1.8, thickness / 6) });
    return shape("g", { class: kind }, edge, ...(level === 0 ? face(y, depth, king) : []));
  });
  const count = height > 1 ? [shape("text", { x: 99, y: 97 }, String(height))] : [];
  return shape("svg", { viewBox: "0 0 100 100" }, ...discs.reverse(), ...count);
}
