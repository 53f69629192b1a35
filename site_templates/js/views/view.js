// What the views share: pointing, picking and the arrow keys.

/** @import { Handlers } from "../draw/figure.js" */
/** @import { Drawing } from "../draw/pen.js" */
/** @import { Frame, Part, Scene, Side } from "../frames/types.js" */
import { clamp } from "../base/numbers.js";
import { t } from "../base/strings.js";
import { arrowStep, figure } from "../draw/figure.js";
import { rowSummary } from "../frames/describe.js";
import { hasOneText } from "../frames/frame.js";
import { chosenQuery } from "../frames/row.js";

/**
 * A part that can be exported: what it draws at a given width, and when it has caught up.
 * @typedef {Part & {draw(width: number): Drawing, settled?(): Promise<unknown>}} View
 */

/**
 * What a word in running text stands for: pointing lights it as a key, picking makes it the query.
 * @param {Frame} frame
 * @param {number} position
 */
export function wordSpot(frame, position) {
  return { key: position, ...(hasOneText(frame) && { picked: { query: position, key: null } }) };
}

/**
 * @param {Side} side
 * @param {object} view
 * @param {string} view.name
 * @param {(scene: Scene, width: number) => Drawing} view.draw
 * @param {boolean} [view.across] whether left and right, rather than up and down, move the query
 * @param {Partial<Handlers>} [view.handlers]
 */
export function sceneView(side, { name, draw, across = false, handlers = {} }) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const step = arrowStep(event);
    if (event.key === "Escape") side.select({ query: null, key: null });
    if (!step) return event.key === "Escape" || !!handlers.press?.(event);
    const [down, right] = across && event.key.startsWith("Arrow") ? step.toReversed() : step;
    const { frame } = side;
    const query = clamp((frame.state.query ?? -1) + down, 0, frame.queries.length - 1);
    const key = clamp((frame.state.key ?? -1) + right, 0, frame.keys.length - 1);
    side.select(down ? { query } : { key, query: chosenQuery(frame) });
    return true;
  }

  const view = figure((width) => draw(side.scene(), width), {
    ...handlers,
    label: () => `${t(`about_${name}`)} ${rowSummary(side.scene())}. ${t("keys_help")}`,
    point: (spot) => side.pointAt(spot ?? {}),
    pick: (spot) => side.select({ query: side.scene().subject, ...(spot.picked ?? spot) }),
    press,
  });
  return { ...view, light: view.update };
}

/**
 * The links worth a line, weakest first: the query's own, or else the strongest of all.
 * @param {Scene} scene
 */
export function linksOf({ frame, query }) {
  const rows = query === null ? [...frame.weights.keys()] : [query];
  const least = query === null && rows.length > 24 ? 0.08 : 0.004;
  const links = [];
  for (const from of rows) {
    const row = frame.weights[from];
    for (let to = 0; to < row.length; to++) {
      if (row[to] >= least) links.push({ from, to, weight: row[to] });
    }
  }
  return links.sort((a, b) => a.weight - b.weight).slice(-400);
}

/**
 * A link's thickness and opacity follow its weight.
 * @param {number} weight
 * @param {number} thickest
 */
export function beam(weight, thickest, lit = false) {
  const alpha = lit ? 1 : Math.min(0.92, 0.1 + 1.1 * Math.sqrt(weight));
  return { stroke: lit ? "key-mark" : "weight", width: 0.5 + thickest * weight, alpha };
}
