// The followed query's strongest keys, as bars.

/** @import { Drawing } from "../draw/pen.js" */
/** @import { Scene, Side } from "../frames/types.js" */
import { strongest, sum } from "../base/numbers.js";
import { fixed, shortened, t } from "../base/strings.js";
import { fitted, labelType, widest } from "../draw/labels.js";
import { isMasked } from "../frames/sight.js";
import { sceneView } from "./view.js";

const [TOP, PITCH] = [28, 24];

/**
 * @param {Scene} scene
 * @param {number} width
 * @param {number} most
 * @returns {Drawing}
 */
function drawBars({ frame, subject, key }, width, most) {
  const row = frame.weights[subject];
  const seen = strongest(row, row.length).filter((j) => !isMasked(frame, subject, j));
  const listed = seen.length > most + 1 ? seen.slice(0, most) : seen;
  const rest = seen.length - listed.length;
  const left =
    Math.min(Math.max(widest(frame.keys), row.length > most + 1 ? 72 : 0), 0.3 * width) + 10;
  const track = width - left - 44;
  return {
    height: TOP + PITCH * Math.min(row.length, most + 1), // the same for every query
    paint(pen) {
      const title = t("bars_title", { query: shortened(frame.queries[subject].label, 24) });
      pen.text(fitted(title, width, { bold: true }), 0, 10, { fill: "query", bold: true });
      /** @type {(line: number, label: string, weight: number, type: object) => void} */
      const bar = (line, label, weight, type) => {
        const y = TOP + (line + 0.5) * PITCH;
        pen.text(fitted(label, left - 10, type), left - 10, y, { ...type, align: "right" });
        pen.rect(left, y - 6, track, 12, { fill: "panel", radius: 2 });
        const fill = listed[line] === key ? "key-mark" : line < listed.length ? "weight" : "edge";
        pen.rect(left, y - 6, track * Math.min(1, weight), 12, { fill, radius: 2 });
        pen.text(fixed(weight), width - 2, y, { align: "right" });
      };
      listed.forEach((j, line) => {
        bar(line, frame.keys[j].label, row[j], labelType(frame.keys[j], j === key && "key"));
      });
      const others = sum(row) - sum(listed.map((j) => row[j]));
      if (rest) bar(listed.length, t("others", { count: rest }), others, { fill: "muted" });
    },
    hit(_, y) {
      const j = listed[Math.floor((y - TOP) / PITCH)];
      return j === undefined ? null : { key: j };
    },
  };
}

/** @param {Side} side */
export function barsView(side, longest = 10) {
  // There is room for many bars only beside a tall view.
  const short = () => side.frame.state.view === "text" && side.frame.keys.length < 100;
  const most = () => (innerWidth < 700 || short() ? 4 : longest);
  return sceneView(side, { name: "bars", draw: (scene, width) => drawBars(scene, width, most()) });
}
