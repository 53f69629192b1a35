// The buttons that go through the steps, and the formula with the current step's term lit.

/** @import { Lab, Part } from "../frames/types.js" */
import { box, button, el } from "../base/dom.js";
import { t } from "../base/strings.js";
import { reasonedChoice, scaleToggle } from "../controls/state.js";
import { obstacle } from "./steps.js";
import { STEPS } from "./working.js";

// Each piece of the formula, with the steps that light it.
/** @type {[string, ...number[]][][]} */
const FORMULA = [
  [["s = ("], ["q·k", 0], [" ÷ √d", 1], [" + mask", 2], [")"], [" ÷ τ", 3]],
  [["w = "], ["exp(", 5], ["s − max s", 4], [")", 5], [" ÷ Σ exp", 6]],
  [["z = "], ["Σ ", 8], ["w × v", 7]],
];

/**
 * A piece of the formula, with q, k and v in their colours.
 * @param {string} text
 */
function coloured(text) {
  return text.split(/\b([qkv]|mask)\b/).map((part) => {
    const role = { q: "query", k: "key", v: "value" }[part];
    if (!role) return part === "mask" ? t("step_mask") : part;
    const letter = el("span", {}, part);
    letter.dataset.role = role;
    return letter;
  });
}

/**
 * @param {Lab} lab
 * @returns {Part}
 */
export function stepControls(lab) {
  const go = (/** @type {number} */ step) => STEPS[step] && lab.act({ step });
  const back = button(`← ${t("back")}`, () => go(lab.state.step - 1));
  const next = button(`${t("next")} →`, () => go(lab.state.step + 1));
  const stops = STEPS.map((name, step) => button(t(`step_${name}`), () => go(step)));
  const terms = FORMULA.map((line) => line.map(([text]) => el("span", {}, ...coloured(text))));
  const formula = el(
    "p",
    { className: "lab-formula" },
    ...terms.map((line) => el("span", {}, ...line)),
  );
  const switches = [scaleToggle(lab), reasonedChoice(lab, "mask")];

  function update() {
    const { step } = lab.state;
    stops.forEach((stop, i) => {
      const reasons = lab.sides.map(({ frame }) => obstacle(frame, i));
      const title = reasons.every(Boolean) ? reasons[0] : "";
      stop.ariaCurrent = i === step ? "step" : null;
      Object.assign(stop, { disabled: i !== step && !!title, title });
    });
    back.ariaDisabled = `${step === 0}`;
    next.ariaDisabled = `${step === STEPS.length - 1}`;
    FORMULA.forEach((line, i) => {
      for (const [j, [, ...steps]] of line.entries())
        terms[i][j].classList.toggle("lit", steps.includes(step));
    });
    for (const part of switches) part.update();
  }

  const controls = box(
    "lab-row",
    box("lab-chips lab-wide", back, ...stops, next),
    ...switches.map((part) => part.node),
  );
  return { node: box("lab-stepper", controls, formula), update };
}
