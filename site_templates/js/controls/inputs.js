// Labelled native inputs, which work by keyboard, touch and screen reader as they are.

import { el, write } from "../base/dom.js";

/**
 * @param {string} label
 * @param {Node[]} inputs
 */
export function field(label, ...inputs) {
  return el("label", { className: "lab-field" }, el("span", {}, label), ...inputs);
}

/**
 * A drop-down list. Each option is a value, its label, and whether it is disabled.
 * @param {(value: unknown) => void} choose
 */
export function choice(choose) {
  /** @type {[unknown, string, boolean?][]} */
  let options = [];
  const node = el("select", { onchange: () => choose(options[node.selectedIndex][0]) });
  /** @type {(wanted: typeof options, value: unknown) => void} */
  const show = (wanted, value) => {
    if (node.length !== wanted.length) node.length = wanted.length;
    wanted.forEach(([own, label, disabled], i) => {
      if (options[i]?.[0] === own && options[i][1] === label && options[i][2] === disabled) return;
      write(Object.assign(node.options[i], { disabled, value: own ?? "" }), label);
    });
    options = wanted;
    const index = options.findIndex(([own]) => own === value);
    if (node.selectedIndex !== index) node.selectedIndex = index;
  };
  return { node, show };
}

/**
 * A checkbox. Given a reason, it is disabled and says why.
 * @param {string} label
 * @param {(on: boolean) => void} flip
 */
export function toggle(label, flip) {
  const input = el("input", { type: "checkbox", onchange: () => flip(input.checked) });
  const why = el("small");
  const node = el("label", { className: "lab-toggle" }, input, el("span", {}, label, why));
  /** @type {(on: boolean, reason?: string) => void} */
  const show = (on, reason = "") => {
    Object.assign(input, { checked: on, disabled: !!reason });
    write(why, reason);
  };
  return { node, show };
}
