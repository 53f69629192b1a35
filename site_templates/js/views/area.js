// Which views are on show: the one that leads and what stands beside it, or a comparison's two.

/** @import { Lab, Part, Side } from "../frames/types.js" */
/** @import { View } from "./view.js" */
import { box, el, fill, write } from "../base/dom.js";
import { fullTitle, readout } from "../frames/describe.js";
import { notesBySide } from "../frames/notes.js";
import { patternSurvey } from "../frames/patterns.js";
import { arcsView } from "./arcs.js";
import { atlasView } from "./atlas.js";
import { barsView } from "./bars.js";
import { finder } from "./finder.js";
import { linesView } from "./lines.js";
import { matrixView } from "./matrix.js";
import { ringView } from "./ring.js";
import { stepControls } from "./stepper.js";
import { stepsView } from "./steps.js";
import { textView } from "./text.js";
import { sideTitle } from "./title.js";
import { sharedLens } from "./zoom.js";

/** @typedef {ReturnType<typeof viewArea>} ViewArea */

/** @type {Record<string, string[]>} */
const BESIDE = {
  matrix: ["arcs", "bars"],
  ring: ["bars"],
  lines: ["bars"],
  text: ["bars"],
  atlas: ["finder", "matrix"],
  steps: [],
  flow: [],
};

/**
 * What names one side of a comparison, with its read-out.
 * @param {Lab} lab
 * @param {Side} side
 * @returns {Part}
 */
function heading(lab, side) {
  const title = sideTitle(lab, side);
  const line = title.node.appendChild(el("span", { className: "lab-readout" }));
  const light = () => write(line, readout(side.scene()));
  const update = () => {
    title.update();
    light();
  };
  return { node: title.node, update, light };
}

/**
 * @param {Lab} lab
 * @param {Record<string, (side: Side, lab: Lab) => Part>} added the parts of a lab with outputs
 */
export function viewArea(lab, added = {}) {
  const lens = sharedLens(lab);
  const patterns = patternSurvey(lab, () => {
    if (lab.state.view === "atlas") for (const name of ["atlas", "finder"]) part(name).update();
  });
  /** @type {typeof added} */
  const makers = {
    matrix: (side) => matrixView(side, lens),
    ring: ringView,
    lines: linesView,
    text: textView,
    steps: stepsView,
    arcs: arcsView,
    bars: (side) => barsView(side),
    atlas: () => atlasView(lab, patterns),
    finder: () => finder(lab, patterns),
    stepper: () => stepControls(lab),
    heading: (side) => heading(lab, side),
    ...added,
  };
  /** @type {Record<string, Part>} */
  const made = {};
  const part = (/** @type {string} */ name, side = lab.sides[0]) => {
    made[name + side.index] ??= makers[name](side, lab);
    return made[name + side.index];
  };

  const printed = el("p", { className: "lab-printed" });
  const above = box("lab-above");
  const columns = [box("lab-side"), box("lab-side")];
  const notes = columns.map(() => el("p", { className: "lab-notes" }));
  const node = box("lab-area", printed, above, ...columns);
  /** @type {Part[]} */
  let shown = [];
  /** @type {string[]} */
  let sharedNotes = [];

  /** The sides that are drawn. The atlas has every head already, and room for one text only. */
  const sides = () => (lab.state.view === "atlas" ? [lab.sides[0]] : lab.sides);
  const nodesOf = (/** @type {Part[]} */ parts) => parts.map((each) => each.node);

  function update() {
    const { view } = lab.state;
    const paired = sides().length > 1;
    const controls = view === "steps" ? [part("stepper")] : [];
    const parts = paired
      ? sides().map((side) => [part("heading", side), part(view, side)])
      : [[part(view)], BESIDE[view].map((name) => part(name))];
    const { shared, own } = notesBySide(lab, sides());
    sharedNotes = shared;
    write(printed, paired ? "" : fullTitle(lab.source, lab.sides[0].frame));
    node.dataset.view = paired ? "paired" : view;
    fill(above, nodesOf(controls));
    columns.forEach((column, i) => {
      fill(column, [...nodesOf(parts[i]), ...(paired ? [notes[i]] : [])]);
      write(notes[i], own[i]?.join("\n") ?? "");
    });
    shown = [...controls, ...parts.flat()];
    for (const each of shown) each.update();
  }

  return {
    node,
    update,
    light() {
      for (const each of shown) each.light?.();
    },
    sides,
    sharedNotes: () => sharedNotes,
    leads: () => sides().map((side) => /** @type {View} */ (part(lab.state.view, side))),
  };
}
