// The scaling figure: one random row of weights, and three averages as d grows.

/** @import { Drawing } from "../draw/pen.js" */
/** @import { FigureParts, Host } from "./element.js" */
import { button } from "../base/dom.js";
import { brief, fixed, percent, t } from "../base/strings.js";
import { measure, randomDraws } from "../maths/scaling.js";
import { lineChart, picture, SMALL, slider } from "./parts.js";

const CHARTS = /** @type {const} */ ([
  ["variance", { ticks: [1, 10, 100, 1000], stretch: Math.log }],
  ["entropy", { ticks: [0, 1, 2, 3] }],
  ["gradient", { ticks: [0, 0.2, 0.4] }],
]);

/**
 * @param {Float64Array} weights
 * @param {string} fill
 * @param {number} width
 * @returns {Drawing}
 */
function bars(weights, fill, width) {
  const [pitch, tall] = [width / weights.length, 72];
  return {
    height: tall + 24,
    paint(pen) {
      weights.forEach((weight, key) => {
        const [x, wide] = [key * pitch + 1.5, pitch - 3];
        pen.rect(x, 4, wide, tall, { fill: "panel" });
        pen.rect(x, 4 + tall * (1 - weight), wide, tall * weight, { fill });
        if (pitch < 36) return;
        pen.text(percent(weight, 0), x + wide / 2, tall + 15, { ...SMALL, align: "center" });
      });
    },
  };
}

/**
 * @param {Host} host
 * @returns {FigureParts}
 */
export function open(host) {
  const { state, choices, set } = host;
  const draws = randomDraws();
  const results = choices.d.map((d) => [measure(draws, d, false), measure(draws, d, true)]);
  const now = () => results[choices.d.indexOf(state.d)];
  const largest = (/** @type {number} */ side) =>
    percent(Math.max(...now()[side].weights[state.draw]), 0);

  const examples = ["unscaled", "scaled"].map((name, side) =>
    picture(
      () => [t(`figure_${name}`), t("figure_largest", { weight: largest(side) })],
      (width) => bars(now()[side].weights[state.draw], side ? "weight" : "ink", width),
    ),
  );
  const charts = CHARTS.map(([name, look]) => {
    const [unscaled, scaled] = [0, 1].map((side) => results.map((pair) => pair[side][name]));
    const chart = { key: "d", axis: t("figure_dimensions"), ...look, ticks: [...look.ticks] };
    const values = () => {
      const [unscaled, scaled] = now().map((each) =>
        name === "gradient" ? fixed(each[name], 3) : brief(each[name]),
      );
      return t("figure_both_scalings", { unscaled, scaled });
    };
    return picture(
      () => [t(`figure_${name}_title`), values()],
      (width) => lineChart(host, { ...chart, lines: [unscaled, scaled], height: 136 }, width),
      set,
    );
  });
  const another = () => set({ draw: (state.draw + 1) % draws.length });
  /** @type {ReturnType<FigureParts["rows"]>} */
  const rows = results.map(([unscaled, scaled], step) => [
    choices.d[step],
    Object.fromEntries(
      CHARTS.flatMap(([name]) => [
        [name, unscaled[name]],
        [`scaled_${name}`, scaled[name]],
      ]),
    ),
  ]);
  return {
    controls: [
      slider(host, "d", t("figure_dimensions")),
      { node: button(t("figure_another"), another), update() {} },
    ],
    pictures: [...examples, ...charts],
    summary: () =>
      t("figure_scaling_summary", { d: state.d, unscaled: largest(0), scaled: largest(1) }),
    rows: () => rows,
  };
}
