// Which of a frame's cells are masked. A mask counts tokens, and a cell may stand for many.

/** @import { HeadChoice } from "../runs/types.js" */
/** @import { Frame, Sight } from "./types.js" */
import { layersOf } from "../runs/heads.js";
import { maskOf } from "../runs/measure.js";
import { lastToken } from "../state/units.js";

/**
 * A mean sees whatever any of its layers sees.
 * @param {HeadChoice} choice
 * @param {string} mask the state key's value
 * @returns {Sight}
 */
export function sightOf(choice, mask) {
  const masks = layersOf(choice).map((layer) => maskOf(layer, mask));
  return {
    behind: Math.max(...masks.map(({ reach }) => reach)),
    ahead: Math.max(...masks.map(({ causal, reach }) => (causal ? 0 : reach))),
    hideSelf: masks[0].hideSelf,
  };
}

/**
 * Whether a key lies wholly before (-1) or after (1) what a query sees, or else 0.
 * @param {Frame} frame
 * @param {number} query
 * @param {number} key
 */
export function beyondSight({ sight, queries, keys }, query, key) {
  if (queries[query].members[0] - lastToken(keys[key]) > sight.behind) return -1;
  return keys[key].members[0] - lastToken(queries[query]) > sight.ahead ? 1 : 0;
}

/**
 * Whether the mask hides the whole of a key from the whole of a query.
 * @param {Frame} frame
 * @param {number} query
 * @param {number} key
 */
export function isMasked(frame, query, key) {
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
