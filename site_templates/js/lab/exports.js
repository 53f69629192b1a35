// A lab's picture as PNG or SVG, and its numbers as CSV or JSON.

/** @import { Frame, Lab } from "../frames/types.js" */
/** @import { Unit } from "../state/types.js" */
/** @import { Lead } from "../views/area.js" */
import { el } from "../base/dom.js";
import { t } from "../base/strings.js";
import { paintCanvas } from "../draw/pen.js";
import { toSvg } from "../draw/svg.js";
import { LETTERS, textOf } from "../frames/describe.js";
import { exportPicture } from "./picture.js";

/** @param {Lab} lab */
const creditOf = (lab) => lab.element.querySelector(".lab-credit")?.textContent ?? "";

/**
 * A spreadsheet runs a cell that starts like a formula, unless an apostrophe goes first.
 * @param {string} text
 */
function csvText(text) {
  return `"${text.replace(/^(?=\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;
}

/** @param {number} x */
const rounded = (x) => Number(x.toPrecision(6));

/**
 * The frames whose numbers are exported: each side's, or the one of their difference.
 * @param {Lab} lab
 */
const tablesOf = ({ difference, sides }) =>
  difference ? [difference] : sides.map((side) => side.frame);

/** @param {Frame} frame */
function numbersOf({ state, queries, keys, weights }) {
  const labels = (/** @type {Unit[]} */ units) => units.map((unit) => unit.label);
  const rows = weights.map((row) => Array.from(row, rounded));
  return { state, queries: labels(queries), keys: labels(keys), weights: rows };
}

/**
 * A side's table. In a comparison, a line above it names the side, the same in every language.
 * @param {Lab} lab
 * @param {Frame} frame
 * @param {number} index
 */
function csvTable(lab, frame, index) {
  const { state, queries, keys, weights } = numbersOf(frame);
  const rows = [
    ["query", ...keys].map(csvText),
    ...weights.map((row, i) => [csvText(queries[i]), ...row]),
  ];
  const origin = state.text ? "typed" : `sentence ${state.sentence}`;
  const text = textOf(lab.source, state);
  const name = `${LETTERS[index]}, head ${state.head}, ${origin}${text && `: ${text}`}`;
  if (tablesOf(lab).length > 1) rows.unshift([csvText(name)]);
  return rows.map((row) => `${row}\r\n`).join("");
}

/** @type {Record<string, (lab: Lab, leads: Lead[]) => Blob | Promise<Blob>>} */
const WRITERS = {
  async png(lab, leads) {
    const { drawing, ...setting } = exportPicture(lab, leads, creditOf(lab));
    const canvas = el("canvas");
    paintCanvas(canvas, drawing, { ...setting, density: 3 });
    const blob = await new Promise((resolve) => canvas.toBlob(resolve));
    if (!blob) throw new Error(t("export_failed"));
    return blob;
  },
  svg(lab, leads) {
    const { drawing, ...setting } = exportPicture(lab, leads, creditOf(lab));
    return new Blob([toSvg(drawing, setting)], { type: "image/svg+xml" });
  },
  csv(lab) {
    const tables = tablesOf(lab).map((frame, index) => csvTable(lab, frame, index));
    // The byte order mark tells spreadsheets that this is UTF-8.
    return new Blob(["\ufeff", tables.join("\r\n")], { type: "text/csv" });
  },
  json(lab) {
    const [first, compared] = tablesOf(lab).map((frame) => ({
      ...numbersOf(frame),
      predictions: lab
        .predictions(frame)
        ?.map(({ label, probability }) => ({ label, probability: rounded(probability) })),
    }));
    const data = { source: creditOf(lab), ...first, compared };
    return new Blob([JSON.stringify(data)], { type: "application/json" });
  },
};

/**
 * @param {Lab} lab
 * @param {Lead[]} leads
 * @param {string} format
 */
export function exported(lab, leads, format) {
  if (Object.hasOwn(WRITERS, format)) return WRITERS[format](lab, leads);
  const known = Object.keys(WRITERS).join(", ");
  throw new RangeError(`format must be one of ${known}, not ${JSON.stringify(format)}`);
}
