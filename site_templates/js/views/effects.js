// The atlas coloured by what each head alone does to a token's probability.

/** @import { Effects } from "../runs/types.js" */
/** @import { Shading } from "./tiles.js" */
import { peak } from "../base/numbers.js";
import { signed, t } from "../base/strings.js";
import { LEGEND, signedLegend, signedLevel } from "../draw/cells.js";
import { wrapped } from "../draw/labels.js";

const LINE = 16;
const SMALL = { size: 11, fill: "muted" };
const LEAST_LIMIT = 1; // point, so that rounding is not drawn as a finding
const SLIGHT = 5; // points: effects that are all below this get a decimal
const FAINT = 0.1; // a smaller share of the largest effect than this gets no sign of its own

/**
 * Effects are in percentage points. A tile has its number, or else its sign, as well as its colour.
 * @param {Effects} effects
 * @param {number} width
 * @returns {Shading}
 */
export function effectShading({ changes, label }, width) {
  const limit = Math.max(100 * peak([[...changes.values()]]), LEAST_LIMIT);
  const digits = limit < SLIGHT ? 1 : 0;
  const lines = wrapped(t("legend_effect", { token: label }), width, SMALL);
  return {
    tile(pen, name, x, y, size) {
      const points = 100 * (changes.get(name) ?? 0);
      const level = signedLevel(points, limit);
      const { css, ink } = pen.theme.signed;
      pen.rect(x, y, size, size, { fill: css[level] });
      const sign = Math.abs(points) > FAINT * limit ? (points > 0 ? "+" : "−") : "";
      const text = Math.abs(points) * 10 ** digits >= 0.5 ? signed(points, digits) : sign;
      const type = { size: size < 28 ? 10 : 12, fill: ink[level] };
      if (text) pen.text(text, x + size / 2, y + size / 2, { ...type, align: "center" });
    },
    height: LEGEND + LINE * lines.length + 8,
    paint(pen) {
      signedLegend(pen, 0, 4, 180, limit);
      for (const [i, line] of lines.entries()) pen.text(line, 0, LEGEND + LINE * (i + 0.7), SMALL);
    },
  };
}
