// A panel about one side, shown once for each side of a comparison.

/** @import { Lab, Part, Side } from "../frames/types.js" */
import { box, fill } from "../base/dom.js";
import { sideTitle } from "../views/title.js";

/**
 * @param {Lab} lab
 * @param {(side: Side, lab: Lab) => Part} make
 * @param {boolean} measured whether it shows the numbers that are drawn, or a head's arithmetic
 * @returns {Part}
 */
export function perSide(lab, make, measured = false) {
  /** @type {{node: HTMLElement, title: Part, body: Part}[]} */
  const made = [];
  const node = box("lab-per-side");

  /** @param {Side} side */
  function section(side) {
    const title = sideTitle(lab, side, measured);
    const body = make(side, lab);
    return { node: box("lab-section", title.node, body.node), title, body };
  }

  function shown() {
    const sides = measured ? lab.pictures : lab.sides;
    for (const side of sides) made[side.index] ??= section(side);
    return made.slice(0, sides.length);
  }

  return {
    node,
    update() {
      const sections = shown();
      fill(
        node,
        sections.map((each) => each.node),
      );
      for (const { title, body } of sections) {
        title.node.hidden = sections.length === 1;
        if (!title.node.hidden) title.update();
        body.update();
      }
    },
    light() {
      for (const { body } of shown()) body.light?.();
    },
  };
}
