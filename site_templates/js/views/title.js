// What names one side of a comparison, wherever that side is shown.

/** @import { Lab, Part, Side } from "../frames/types.js" */
import { el, write } from "../base/dom.js";
import { fullTitle, LETTERS } from "../frames/describe.js";

/**
 * @param {Lab} lab
 * @param {Side} side
 * @param {boolean} [measured]
 * @returns {Part}
 */
export function sideTitle(lab, side, measured) {
  const letter = el("strong", { className: "lab-letter" }, LETTERS[side.index]);
  const name = el("strong");
  return {
    node: el("p", { className: "lab-title" }, letter, " ", name),
    update: () => write(name, fullTitle(lab.source, side.frame, measured)),
  };
}
