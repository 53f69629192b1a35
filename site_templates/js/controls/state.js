// A control for each state key. Each one only calls `lab.act`, and shows the state that results.

/** @import { Lab, Part, Side } from "../frames/types.js" */
/** @import { Source } from "../runs/types.js" */
import { box, el, write } from "../base/dom.js";
import { exact, isolated, shortened, t } from "../base/strings.js";
import { unitsFor } from "../frames/frame.js";
import { whyNot } from "../state/limits.js";
import { choice, field, toggle } from "./inputs.js";

/**
 * A list for one state key.
 * @param {Lab} lab
 * @param {string} key
 * @param {() => [unknown, string, boolean?][]} options
 * @returns {Part}
 */
export function stateChoice(lab, key, options) {
  const list = choice((value) => lab.act({ [key]: value }));
  list.node.name = key;
  return { node: field(t(key), list.node), update: () => list.show(options(), lab.state[key]) };
}

/**
 * @param {Lab} lab
 * @param {string} key
 * @param {() => string} [reason]
 * @returns {Part}
 */
export function stateToggle(lab, key, reason) {
  const tick = toggle(t(key), (on) => lab.act({ [key]: on }));
  return { node: tick.node, update: () => tick.show(!!lab.state[key], reason?.()) };
}

/**
 * @param {Source} source
 * @returns {[unknown, string][]}
 */
export function sentenceOptions({ sentences }) {
  return sentences.map((text, i) => [i, shortened(text, 110) || `${t("sentence")} ${i}`]);
}

/**
 * @param {Lab} lab
 * @returns {Part}
 */
export function sentenceChoice(lab) {
  const list = choice((sentence) => lab.act({ sentence }));
  const baked = sentenceOptions(lab.source);
  const shown = el("span", { ariaHidden: "true", dir: "auto" });
  const node = field(
    t("sentence"),
    box("lab-wrapping", shown, Object.assign(list.node, { name: "sentence" })),
  );
  node.classList.add("lab-wide");
  const update = () => {
    const { text, sentence } = lab.state;
    list.show(text ? [...baked, [null, t("your_text"), true]] : baked, text ? null : sentence);
    write(shown, list.node.selectedOptions[0].text);
  };
  return { node, update };
}

/**
 * @param {Side} side
 * @param {"query" | "key"} role
 * @param {string} label
 * @returns {Part}
 */
export function wordChoice(side, role, label = t(role)) {
  const list = choice((position) => side.select({ [role]: position }));
  const node = field(label, list.node);
  const name = side.index > 0 ? `compare_${role}` : role;
  list.node.name = name;
  node.classList.add(`lab-${role}`);

  function update() {
    const { frame } = side;
    /** @type {[number, string][]} */
    const words = unitsFor(frame, role).map(({ label }, i) => [
      i,
      `${isolated(shortened(label, 18))} (${i})`,
    ]);
    const unset = t(side.index > 0 ? "as_first" : "none");
    list.show([[null, unset], ...words], frame.state[name]);
  }
  return { node, update };
}

/**
 * The slider is logarithmic, so that halving and doubling τ are equal moves.
 * @param {Lab} lab
 * @returns {Part}
 */
export function temperatureSlider(lab) {
  const value = el("span", { className: "lab-value", ariaHidden: "true" });
  const oninput = () =>
    lab.act({ temperature: Number((10 ** input.valueAsNumber).toPrecision(2)) });
  const input = el("input", {
    type: "range",
    name: "temperature",
    min: -1,
    max: 1,
    step: 0.05,
    oninput,
  });
  const node = field(t("temperature"), box("lab-slider", input, value));
  node.classList.add("lab-temperature");
  const update = () => {
    const text = exact(lab.state.temperature);
    input.ariaValueText = text;
    if (!input.matches(":active")) input.valueAsNumber = Math.log10(lab.state.temperature);
    write(value, text);
  };
  return { node, update };
}

/** @param {Lab} lab */
export function scaleToggle(lab) {
  return stateToggle(lab, "scale", () => whyNot(lab, "scale", false));
}

/**
 * @param {Lab} lab
 * @returns {Part}
 */
export function maskChoice(lab) {
  const { choices } = lab.payload.rules.mask;
  const reasons = () => choices.map((mask) => whyNot(lab, "mask", mask));
  const list = stateChoice(lab, "mask", () =>
    reasons().map((reason, i) => [choices[i], t(`mask_${choices[i]}`), !!reason]),
  );
  const why = el("small");
  const update = () => {
    list.update();
    write(why, reasons().find(Boolean) ?? "");
  };
  return { node: box("lab-reasoned", list.node, why), update };
}
