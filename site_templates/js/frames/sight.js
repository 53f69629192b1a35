// Which of a frame's cells are masked. A mask counts tokens, and a cell may stand for many.

/** @import { HeadChoice, Run, Settings } from "../runs/types.js" */
/** @import { Frame, Sight } from "./types.js" */
import { sum } from "../base/numbers.js";
import { layersOf } from "../runs/heads.js";
import { layersUpTo, maskOf } from "../runs/measure.js";
import { lastToken } from "../state/units.js";

/**
 * A mean sees whatever any of its layers sees. A rollout sees further with each layer, and the
 * residual stream always brings it the query.
 * @param {Run} run
 * @param {HeadChoice} choice
 * @param {Settings} settings
 * @returns {Sight}
 */
export function sightOf(run, choice, { mask, measure }) {
  const rolled = measure === "rollout";
  const layers = rolled ? layersUpTo(run, choice.members) : layersOf(choice);
  const masks = layers.map((layer) => maskOf(layer, mask));
  const farthest = rolled ? sum : (/** @type {number[]} */ reaches) => Math.max(...reaches);
  return {
    behind: farthest(masks.map(({ reach }) => reach)),
    ahead: farthest(masks.map(({ causal, reach }) => (causal ? 0 : reach))),
    hideSelf: masks[0].hideSelf && !rolled,
  };
}

/**
 * Whether a key lies wholly before (-1) or after (1) what a query sees, or else 0.
 * @param {Frame} frame
 * @param {number} query
 * @param {number} key
 * @returns {number}
 */
export function beyondSight({ sight, queries, keys, difference }, query, key) {
  if (difference) {
    const [a, b] = difference.of.map((frame) => beyondSight(frame, query, key));
    return a === b ? a : 0;
  }
  if (queries[query].members[0] - lastToken(keys[key]) > sight.behind) return -1;
  return keys[key].members[0] - lastToken(queries[query]) > sight.ahead ? 1 : 0;
}

/**
 * Whether the mask hides the whole of a key from the whole of a query.
 * @param {Frame} frame
 * @param {number} query
 * @param {number} key
 * @returns {boolean}
 */
export function isMasked(frame, query, key) {
  if (frame.difference) return frame.difference.of.every((side) => isMasked(side, query, key));
  if (beyondSight(frame, query, key)) return true;
  return frame.sight.hideSelf && key === query && frame.queries[query].members.length === 1;
}

/**
 * Whether a causal mask or a window blanks a corner of the matrix.
 * @param {Frame} frame
 */
export function hasBlankCorner(frame) {
  const { queries, keys } = frame;
  return (
    beyondSight(frame, 0, keys.length - 1) > 0 || beyondSight(frame, queries.length - 1, 0) < 0
  );
}
