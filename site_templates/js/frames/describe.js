// A lab's state in words: for titles, read-outs and screen readers.

/** @import { HeadName, Source } from "../runs/types.js" */
/** @import { State } from "../state/types.js" */
/** @import { Frame, Lab, Scene, Side } from "./types.js" */
import { strongest } from "../base/numbers.js";
import { exact, fixed, isolated, shortened, t } from "../base/strings.js";
import { parseHead } from "../runs/heads.js";
import { ownMask } from "../runs/measure.js";
import { isMasked } from "./sight.js";

export const LETTERS = ["A", "B"]; // the sides of a comparison, which a phone puts one above the other

/**
 * Some words about a side, after its letter if there is another side.
 * @param {Lab} lab
 * @param {Side} side
 * @param {string} words
 */
export function lettered({ sides }, { index }, words) {
  return sides.length > 1 ? `${LETTERS[index]} · ${words}` : words;
}

/**
 * @param {Source} source
 * @param {HeadName} name
 */
export function headTitle(source, name) {
  const { layer, index } = parseHead(source.layers, name);
  if (!layer) return t("head_model_mean");
  if (index === null) return t("head_layer_mean", { layer: `${layer.number}` });
  if (layer.number !== null) return t("head_of_layer", { layer: layer.number, head: index });
  const label = source.headLabels?.[index] ?? "";
  return t(label ? "head_named" : "head_numbered", { head: index, name: label });
}

/**
 * @param {Source} source
 * @param {State} state
 */
export function textOf(source, state) {
  return state.text || source.sentences[state.sentence];
}

/**
 * How the settings differ from plain attention under each layer's own mask.
 * @param {Frame} frame
 */
export function alterations({ state: { temperature, scale, mask }, choice }) {
  const found = [];
  if (temperature !== 1) found.push(`τ = ${exact(temperature)}`);
  if (!scale) found.push(t("altered_scale"));
  if (choice.members.some(({ layer }) => mask !== ownMask(layer))) {
    found.push(t(`altered_mask_${mask}`));
  }
  return found;
}

/**
 * What a picture must say of itself where no controls are on show: in print, or exported.
 * @param {Source} source
 * @param {Frame} frame
 */
export function fullTitle(source, frame) {
  const { head, projection, positions } = frame.state;
  const parts = [
    headTitle(source, head),
    isolated(shortened(textOf(source, frame.state), 120)),
    projection && t(`projection_${projection}`),
    positions && t("positions"),
    ...alterations(frame),
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * Where the followed query's attention goes.
 * @param {Scene} scene
 */
export function rowSummary({ frame, subject }) {
  const row = frame.weights[subject];
  const top = strongest(row, 3).filter((key, rank) => row[key] > (rank > 0 ? 0.005 : 0));
  const keys = top
    .map((key) => `${isolated(frame.keys[key].label)}\u00a0${fixed(row[key])}`)
    .join(" · ");
  return t(keys ? "summary" : "summary_empty", { query: frame.queries[subject].label, keys });
}

/**
 * The cell that is pointed at or chosen, or else the row.
 * @param {Scene} scene
 */
export function readout(scene) {
  const { frame, subject, key } = scene;
  if (key === null) return rowSummary(scene);
  const weight = isMasked(frame, subject, key)
    ? t("masked")
    : fixed(frame.weights[subject][key], 3);
  return t("readout", { query: frame.queries[subject].label, key: frame.keys[key].label, weight });
}
