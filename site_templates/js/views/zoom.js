// Which part of a large matrix is on show, and the buttons that change it.
// Both sides of a comparison look through one lens.

/** @import { Crop } from "../draw/cells.js" */
/** @import { Frame, Lab, Part } from "../frames/types.js" */
import { box, button } from "../base/dom.js";
import { clamp } from "../base/numbers.js";
import { t } from "../base/strings.js";

/** @typedef {ReturnType<typeof sharedLens>} Lens */

const CLOSEST = 12; // cells a side
const SMALL = 16; // a matrix with no more cells a side than this needs no zoom

/** @param {Frame} frame */
const sizeOf = ({ queries, keys }) => [queries.length, keys.length];

/**
 * Pairs of numbers here are a row and a column.
 * @param {Lab} lab
 */
export function sharedLens(lab) {
  /** @type {(() => void)[]} each side's redraw */
  const watchers = [];
  let size = [0, 0]; // the most on either side
  let span = 0;
  let middle = [0, 0];
  let grabbed = middle;
  /** @type {(number | null)[][]} each side's selection */
  const selections = [];
  /** @type {(number | null)[]} the selection that changed last */
  let latest = [];

  const zoomed = () => span < Math.max(...size);
  const half = () => Math.round(span) / 2;
  const useful = () =>
    lab.pictures.some(({ frame }) => Math.max(...sizeOf(frame), frame.mostKeys) > SMALL);

  function redraw() {
    for (const { index } of lab.pictures) watchers[index]?.();
    return true;
  }

  /** @type {(target: number | null, axis: number) => void} */
  const bringIntoView = (target, axis) => {
    if (target !== null) middle[axis] = clamp(middle[axis], target + 1 - half(), target + half());
  };

  /** The lens starts wide open, and follows a query or key that is chosen outside it. */
  function follow() {
    const sizes = lab.pictures.map(({ frame }) => sizeOf(frame));
    const most = size.map((_, axis) => Math.max(...sizes.map((each) => each[axis])));
    if (`${most}` !== `${size}`) span = Math.max(...most);
    size = most;
    // Where both sides have moved, the first has the last word.
    for (const { index, frame } of lab.pictures.toReversed()) {
      const selection = [frame.state.query, frame.state.key];
      selection.forEach((target, axis) => {
        if (target === selections[index]?.[axis]) return;
        latest = selection;
        bringIntoView(target, axis);
      });
      selections[index] = selection;
    }
    middle = middle.map((at, axis) => clamp(at, half(), size[axis] - half()));
  }

  /** @param {number} factor */
  function scale(factor) {
    const [query = null, key] = latest;
    if (!zoomed() && query !== null) middle = [query, key ?? query];
    const inView = latest.every((at, axis) => at === null || Math.abs(at - middle[axis]) <= half());
    span = Math.min(Math.max(span * factor, CLOSEST), Math.max(...size));
    if (inView) latest.forEach(bringIntoView);
    return redraw();
  }

  return {
    watchers,
    zoomed,
    useful,
    scale,
    /**
     * @param {Frame} frame
     * @returns {Crop}
     */
    cropOf(frame) {
      follow();
      const counts = sizeOf(frame);
      const [rows, columns] = counts.map((count) => Math.min(count, Math.round(span)));
      const [row, column] = [rows, columns].map((length, axis) =>
        clamp(Math.round(middle[axis] - length / 2), 0, counts[axis] - length),
      );
      return { row, column, rows, columns };
    },
    /** @type {(down: number, right: number) => void} in halves of what is on show */
    pan(down, right) {
      middle = [middle[0] + (down * span) / 2, middle[1] + (right * span) / 2];
      redraw();
    },
    /** @type {(right: number, down: number, first: boolean) => boolean} in cells */
    drag(right, down, first) {
      if (!zoomed()) return false;
      if (first) grabbed = middle;
      middle = [grabbed[0] - down, grabbed[1] - right];
      return redraw();
    },
    press: (/** @type {KeyboardEvent} */ { key }) =>
      "+=-".includes(key) && scale(key === "-" ? 2 : 0.5),
    /** A pinch on a trackpad arrives as a wheel with Ctrl held. */
    wheel(/** @type {WheelEvent} */ event) {
      if (!event.ctrlKey || !useful()) return;
      event.preventDefault();
      scale(Math.exp(clamp(event.deltaY, -30, 30) / 100));
    },
  };
}

/**
 * @param {Lens} lens
 * @returns {Part}
 */
export function zoomButtons({ scale, pan, zoomed, useful }) {
  /** @type {(sign: string, name: string, act: () => void) => HTMLButtonElement} */
  const tool = (sign, name, act) => button(sign, act, { ariaLabel: t(name), title: t(name) });
  const whenZoomed = [
    tool("−", "zoom_out", () => scale(2)),
    tool("←", "pan_left", () => pan(0, -1)),
    tool("↑", "pan_up", () => pan(-1, 0)),
    tool("↓", "pan_down", () => pan(1, 0)),
    tool("→", "pan_right", () => pan(0, 1)),
  ];
  const closer = tool("+", "zoom_in", () => scale(0.5));
  const node = box("lab-zoom", t("zoom"), closer, ...whenZoomed);
  const update = () => {
    node.hidden = !useful();
    for (const each of whenZoomed) each.ariaDisabled = `${!zoomed()}`;
  };
  return { node, update };
}
