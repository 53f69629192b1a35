// The positions figure: one query and one key as clock hands, and their score at every placing.

/** @import { Drawing } from "../draw/pen.js" */
/** @import { Matrix } from "../maths/attention.js" */
/** @import { FigureParts, Host } from "./element.js" */
import { peak } from "../base/numbers.js";
import { fixed, t } from "../base/strings.js";
import { choice, field } from "../controls/inputs.js";
import { cellsOf, LEGEND, signedLegend, signedLevel, whole } from "../draw/cells.js";
import { placed, SPEEDS } from "../maths/distance.js";
import { circle, lineChart, picture, SMALL, slider } from "./parts.js";

const DIALS = 4; // the fastest pairs; the rest barely move within this figure's positions

/**
 * The two dimensions that each dial shows. The encodings pair them up differently.
 * @param {Float64Array} x
 * @param {string} encoding
 */
function hands(x, encoding) {
  return Array.from({ length: DIALS }, (_, i) =>
    encoding === "rotary" ? [x[i], x[i + SPEEDS.length]] : [x[2 * i], x[2 * i + 1]],
  );
}

/**
 * @param {number[][]} queries a hand for each dial
 * @param {number[][]} keys
 * @param {number[]} rims the length that reaches each dial's rim
 * @param {number} width
 * @returns {Drawing}
 */
function dials(queries, keys, rims, width) {
  const pitch = width / DIALS;
  const radius = Math.min(58, pitch / 2 - 5);
  return {
    height: 2 * radius + 42,
    paint(pen) {
      queries.forEach((query, i) => {
        const [x, y, key] = [(i + 0.5) * pitch, radius + 5, keys[i]];
        pen.path(circle(x, y, radius), { fill: "panel", stroke: "rule" });
        for (const [role, [a, b]] of Object.entries({ query, key })) {
          const [tipX, tipY] = [x + (a * radius) / rims[i], y - (b * radius) / rims[i]];
          pen.path(`M${x} ${y}L${tipX} ${tipY}`, { stroke: role, width: 2.5 });
          if (role === "key") pen.path(circle(tipX, tipY, 4), { fill: role });
          else pen.rect(tipX - 4, tipY - 4, 8, 8, { fill: role });
        }
        const turn = Math.abs(Math.atan2(query[1], query[0]) - Math.atan2(key[1], key[0]));
        const angle = `${fixed((Math.min(turn, 2 * Math.PI - turn) * 180) / Math.PI, 0)}°`;
        pen.text(angle, x, y + radius + 13, { bold: true, align: "center" });
        pen.text(`θ = ${fixed(SPEEDS[i])}`, x, y + radius + 28, { ...SMALL, align: "center" });
      });
    },
  };
}

/**
 * @param {Matrix} scores
 * @param {number} query its position
 * @param {number} key
 * @param {number} width
 * @returns {Drawing}
 */
function grid(scores, query, key, width) {
  const [n, limit, left, top] = [scores.length, peak(scores), 38, 34];
  const cell = Math.min(9, Math.floor((width - left) / n));
  const side = n * cell;
  const cells = cellsOf(scores, whole(scores), [n, n], (score) => signedLevel(score, limit));
  return {
    height: top + side + 4 + LEGEND,
    paint(pen) {
      pen.heat(left, top, side, side, cells, pen.theme.signed);
      const mark = [left + key * cell, top + query * cell];
      pen.rect(mark[0], mark[1], cell, cell, { stroke: "paper", width: 5 });
      pen.rect(mark[0], mark[1], cell, cell, { stroke: "ink", width: 2 });
      for (let i = 0; i < n; i += 5) {
        pen.text(`${i}`, left + (i + 0.5) * cell, top - 8, { ...SMALL, align: "center" });
        pen.text(`${i}`, left - 5, top + (i + 0.5) * cell, { ...SMALL, align: "right" });
      }
      const type = /** @type {const} */ ({ size: 12, bold: true, align: "center" });
      pen.text(t("figure_positions_rows"), left + side / 2, 10, { ...type, fill: "key" });
      pen.text(t("figure_query_at"), 8, top + side / 2, { ...type, fill: "query", angle: -90 });
      signedLegend(pen, left, top + side + 4, side, limit);
    },
  };
}

/**
 * @param {Host} host
 * @returns {FigureParts}
 */
export function open(host) {
  const { state, choices, set } = host;
  /** @type {Record<string, ReturnType<typeof placed>>} */
  const all = Object.fromEntries(choices.encoding.map((name) => [name, placed(name)]));
  const query = () => state.position + state.distance;
  const scoresAt = (/** @type {number} */ key) => ({
    rotary: all.rotary.scores[key + state.distance][key],
    sinusoidal: all.sinusoidal.scores[key + state.distance][key],
  });
  const slots = () => {
    const { rotary, sinusoidal } = scoresAt(state.position);
    const scores = { rotary: fixed(rotary), sinusoidal: fixed(sinusoidal) };
    return { query: query(), key: state.position, ...scores };
  };
  const encoding = choice((value) => set({ encoding: value }));
  /** @type {[string, string][]} */
  const options = choices.encoding.map((name) => [name, t(`figure_${name}`)]);

  /** @param {number} width */
  function drawDials(width) {
    const { Q, K } = all[state.encoding];
    const pairs = (/** @type {Float64Array} */ x) => hands(x, state.encoding);
    const lengths = [...Q, ...K].map((x) => pairs(x).map(([a, b]) => Math.hypot(a, b)));
    const rims = lengths[0].map((_, i) => 1.15 * Math.max(...lengths.map((row) => row[i])));
    return dials(pairs(Q[query()]), pairs(K[state.position]), rims, width);
  }

  /** @param {number} width */
  function drawSlide(width) {
    const slide = choices.position.map(scoresAt);
    const [added, turned] = [slide.map((at) => at.sinusoidal), slide.map((at) => at.rotary)];
    // The scale holds for every distance, so that it does not jump as the sliders move.
    const every = Object.values(all).flatMap(({ scores }) => scores.flatMap((row) => [...row]));
    const [low, high] = [Math.floor(Math.min(...every)), Math.ceil(Math.max(...every))];
    const ticks = Array.from({ length: high - low + 1 }, (_, i) => low + i);
    const chart = { key: "position", axis: t("figure_positions_rows"), ticks };
    return lineChart(
      host,
      { ...chart, lines: [added, turned], height: width > 400 ? 270 : 170 },
      width,
    );
  }

  return {
    controls: [
      {
        node: field(t("figure_encoding"), encoding.node),
        update: () => encoding.show(options, state.encoding),
      },
      slider(host, "position", t("figure_move")),
      slider(host, "distance", t("figure_distance")),
    ],
    pictures: [
      picture(() => [t("figure_dials"), t("figure_hands", slots())], drawDials),
      picture(() => [t("figure_slide"), t("figure_both_encodings", slots())], drawSlide, set),
      picture(
        () => [t("figure_grid"), t(`figure_grid_${state.encoding}`)],
        (width) => grid(all[state.encoding].scores, query(), state.position, width),
      ),
    ],
    summary: () => t("figure_positions_summary", slots()),
    rows: () => choices.position.map((key) => [key, scoresAt(key)]),
  };
}
