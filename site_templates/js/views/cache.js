// The marks on a matrix that tell a generated row from what was reused to make it.

/** @import { Pen } from "../draw/pen.js" */
/** @import { Scene } from "../frames/types.js" */
import { t } from "../base/strings.js";
import { fitted, textWidth } from "../draw/labels.js";

export const CACHE_MARKS = 22; // the room that they take below the last row

/**
 * After a step of generation, box the new row, and bracket the keys that came from the cache.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {{cell: number, left: number, top: number, across: number, down: number}} at the matrix's place
 */
export function paintCache(pen, { frame }, { cell, left, top, across, down }) {
  if (frame.axes.query.ids.length === frame.run.generation?.prompt) return;
  const y = top + down;
  const edge = left + across;
  pen.rect(left, y - cell, across, cell, { stroke: "ink", dash: [3, 3] });
  pen.path(`M${left + 1} ${y + 4}v3H${edge - cell - 2}v-3`, { stroke: "key-mark", width: 1.5 });
  const type = { size: 11, bold: true };
  const newAt = edge - Math.max(cell, textWidth(t("generation_new"), type));
  pen.text(t("generation_new"), newAt, y + 17, type);
  const cached = fitted(t("generation_cached"), newAt - 8, type);
  pen.text(cached, newAt - 8, y + 17, { ...type, fill: "key", align: "right" });
}
