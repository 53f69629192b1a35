// Measuring, shortening and choosing labels, so that none overlaps or is cut off.

/** @import { Scene } from "../frames/types.js" */
/** @import { Unit } from "../state/types.js" */
/** @import { Type } from "./pen.js" */
import { bySize } from "../base/numbers.js";
import { isolated } from "../base/strings.js";
import { contextOf, fontOf } from "./pen.js";
import { theme } from "./theme.js";

const ruler = contextOf(document.createElement("canvas"));
/** @type {Map<string, number>} */
const widths = new Map();
let rulerFont = "";

/**
 * @param {string} text
 * @param {Type} [type]
 */
export function textWidth(text, type = {}) {
  const key = `${type.size}${type.bold}${type.italic}:${text}`;
  let width = widths.get(key);
  if (width === undefined) {
    const font = fontOf(type, theme().font);
    if (font !== rulerFont) ruler.font = rulerFont = font;
    width = ruler.measureText(text).width;
    widths.set(key, width);
  }
  return width;
}

/**
 * The room that the longest label takes when it is lit.
 * @param {{label: string}[]} units
 */
export function widest(units, size = 13) {
  return Math.ceil(Math.max(...units.map(({ label }) => textWidth(label, { size, bold: true }))));
}

/**
 * The text, or as much of it as fits with an ellipsis.
 * @param {string} text
 * @param {number} room
 * @param {Type} [type]
 */
export function fitted(text, room, type) {
  const width = textWidth(text, type);
  if (width <= room + 0.5) return text;
  const letters = [...text];
  letters.length = Math.max(1, Math.floor((letters.length * room) / width));
  while (letters.length > 1 && textWidth(`${letters.join("")}…`, type) > room) letters.pop();
  return `${letters.join("")}…`;
}

/**
 * Break a sentence into lines.
 * @param {string} text
 * @param {number} room
 * @param {Type} [type]
 */
export function wrapped(text, room, type) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, type) <= room) lines[lines.length - 1] = longer;
    else lines.push(fitted(word, room, type));
  }
  return lines;
}

/**
 * How a token's label looks: lit in its role's colour, or in italics if it is special.
 * @param {Pick<Unit, "special">} unit
 * @param {"query" | "key" | false} lit
 * @returns {Type}
 */
export function labelType({ special }, lit) {
  return { fill: lit || (special ? "muted" : "ink"), bold: !!lit, italic: special };
}

/**
 * Which of `count` evenly spaced labels there is room for. Those in `first` go before the rest.
 * @param {number} count
 * @param {number} pitch from one label to the next
 * @param {(number | null)[]} first
 */
export function withRoom(count, pitch, first, room = 13) {
  const step = Math.ceil(room / pitch);
  const all = Array.from({ length: count }, (_, i) => i);
  if (step <= 1) return all;
  /** @type {number[]} */
  const kept = [];
  for (const i of [...first, ...all.filter((i) => i % Math.ceil(step * 2) === 0)]) {
    const free = i !== null && kept.every((other) => Math.abs(other - i) >= step);
    if (free && i >= 0 && i < count) kept.push(i);
  }
  return kept;
}

/**
 * The keys whose labels matter most: the one that is lit, then the query's strongest.
 * @param {Scene} scene
 */
export function leadingKeys({ frame, query, key }) {
  return [key, ...(query === null ? [] : bySize(frame.weights[query], 5))];
}

/**
 * A unit as an axis labels it. Where only some labels fit, each gives its position,
 * so that they do not read as a sentence.
 * @param {Unit[]} units
 * @param {number} position
 * @param {boolean} sparse
 */
export function numbered(units, position, sparse) {
  const unit = units[position];
  return sparse ? { ...unit, label: `${position} ${isolated(unit.label)}` } : unit;
}
