// The running text, each token shaded by the weight that the query gives it.

/** @import { Drawing } from "../draw/pen.js" */
/** @import { Scene, Side } from "../frames/types.js" */
/** @import { Unit } from "../state/types.js" */
import { memo } from "../base/memo.js";
import { t } from "../base/strings.js";
import { frameLegend, LEGEND, shadingOf } from "../draw/cells.js";
import { fitted, textWidth } from "../draw/labels.js";
import { hasOneText } from "../frames/frame.js";
import { hasBlankCorner, isMasked } from "../frames/sight.js";
import { worded } from "../frames/wording.js";
import { sceneView, wordSpot } from "./view.js";

const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u;

/**
 * Set tokens in lines. The pieces of a word stay together where they can.
 * @param {Unit[]} units
 * @param {number} width
 * @param {number} top
 */
function typeset(units, width, top) {
  const size = units.length > 100 ? 14 : units.length < 40 && width > 500 ? 22 : 17;
  const line = size + 11;
  const pad = units.length > 100 ? 3 : 6;
  const widths = units.map(({ label, special }) =>
    Math.min(width - 4, textWidth(label, { size, italic: special }) + pad),
  );
  const starts = (/** @type {number} */ i) =>
    !units[i] || units[i].space || units[i].special || units[i - 1]?.special;
  const mirrored = RIGHT_TO_LEFT.test(units.find((unit) => !unit.special)?.label ?? "");
  let [x, y] = [2, top];
  const boxes = units.map((_, i) => {
    let needed = widths[i];
    for (let j = i + 1; starts(i) && !starts(j) && needed < width / 3; j++) needed += widths[j];
    x += x === 2 ? 0 : starts(i) ? size / 4 : 1;
    if (x > 2 && (x + needed > width - 2 || units[i - 1].label.endsWith("↵")))
      [x, y] = [2, y + line];
    x += widths[i];
    return { x: mirrored ? width - x : x - widths[i], y, wide: widths[i] };
  });
  return { boxes, size, line, bottom: y + line };
}

/**
 * @param {Scene} scene
 * @param {number} width
 * @param {ReturnType<typeof memo>} kept
 * @returns {Drawing}
 */
function drawText({ frame, subject, key }, width, kept) {
  const [queries, keys] = kept([frame.queries, frame.keys, width], () => {
    const upper = typeset(frame.room ?? frame.queries, width, 26);
    return [upper, hasOneText(frame) ? upper : typeset(frame.keys, width, upper.bottom + 30)];
  });
  const shading = shadingOf(frame);
  /** @type {(set: typeof keys, x: number, y: number) => number} */
  const find = ({ boxes, line }, x, y) =>
    boxes.findIndex(
      (at) => y >= at.y && y < at.y + line && x >= at.x - 2 && x < at.x + at.wide + 2,
    );

  return {
    height: keys.bottom + 8 + LEGEND,
    paint(pen) {
      const ramp = pen.theme[shading.ramp];
      const heading = worded(frame, "text_title", { query: frame.queries[subject].label });
      pen.text(fitted(heading, width, { bold: true }), 0, 10, { fill: "query", bold: true });
      if (keys !== queries)
        pen.text(t("keys"), 0, queries.bottom + 16, { fill: "key", bold: true });
      for (const set of new Set([queries, keys])) {
        const { size, line } = set;
        (set === keys ? frame.keys : frame.queries).forEach(({ label, special }, i) => {
          const { x, y, wide } = set.boxes[i];
          const shaded = set === keys && !isMasked(frame, subject, i);
          const level = shaded ? shading.level(frame.weights[subject][i]) : 0;
          if (level > (frame.difference ? 0 : 1))
            pen.rect(x, y + 2, wide, line - 4, { fill: ramp.css[level] });
          // A difference below zero is underlined too, so that colour is not the only cue.
          if (shaded && frame.weights[subject][i] <= -0.005) {
            pen.path(`M${x + 2} ${y + line - 5}h${wide - 4}`, {
              stroke: ramp.ink[level],
              dash: [3, 3],
            });
          }
          const type = { size, italic: special, fill: ramp.ink[level] };
          pen.text(fitted(label, wide, type), x + wide / 2, y + line / 2, {
            ...type,
            align: "center",
          });
        });
      }
      /** @type {(set: typeof keys, i: number, stroke: string) => void} */
      const outline = ({ boxes, line }, i, stroke) =>
        pen.rect(boxes[i].x - 1, boxes[i].y + 1, boxes[i].wide + 2, line - 2, {
          stroke,
          width: 2,
          radius: 3,
        });
      if (key !== null) outline(keys, key, "key-mark");
      outline(queries, subject, "query-mark");
      const end = frameLegend(pen, 0, keys.bottom + 8, frame);
      const cues = frame.difference ? ["legend_dashed"] : [];
      if (hasBlankCorner(frame) || frame.sight.hideSelf) cues.push("legend_grey");
      for (const [i, cue] of cues.entries()) {
        pen.text(t(cue), end + 12, keys.bottom + 16 + 15 * i, { size: 11, fill: "muted" });
      }
    },
    hit(x, y) {
      const [i, j] = [find(queries, x, y), find(keys, x, y)];
      return frame.keys[j] ? wordSpot(frame, j) : frame.queries[i] ? { query: i } : null;
    },
  };
}

/** @param {Side} side */
export function textView(side) {
  const kept = memo();
  const draw = (/** @type {Scene} */ scene, /** @type {number} */ width) =>
    drawText(scene, width, kept);
  return sceneView(side, { name: "text", draw, across: true });
}
