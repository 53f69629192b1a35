// From a run, a choice of heads and the reader's settings to a matrix over tokens.

/** @import { Mask, Matrix } from "../maths/attention.js" */
/** @import { Head, Layer, Run, Settings } from "./types.js" */
import { paced } from "../base/memo.js";
import { sum } from "../base/numbers.js";
import { attentionWeights } from "../maths/attention.js";

/**
 * The value of the state key `mask` under which a layer was trained.
 * @param {Layer} layer
 */
export function ownMask(layer) {
  return layer.causal ? "causal" : "none";
}

/**
 * What a layer hides under a value of the state key `mask`. Its window always applies.
 * @param {Layer} layer
 * @param {string} mask
 * @returns {Required<Mask>}
 */
export function maskOf(layer, mask) {
  const hideSelf = mask === "self";
  const causal = hideSelf ? layer.causal : mask === "causal";
  return { causal, hideSelf, reach: layer.reach ?? Infinity };
}

/**
 * @param {Run} run
 * @param {Head} head
 * @param {Settings} settings
 * @returns {Promise<Matrix>}
 */
async function headWeights(run, head, { scale, mask, temperature }) {
  const { scores, d } = await run.arrays(head, scale);
  const weights = attentionWeights(scores, maskOf(head.layer, mask), temperature);
  if (d !== null) return weights;
  // Weights from elsewhere keep the total that they came with, which some models leave below 1.
  return weights.map((row, query) => {
    const total = sum(scores[query].map(Math.exp));
    return row.map((weight) => weight * total);
  });
}

/**
 * The weights of a head, or the mean of several, taken after each one's softmax.
 * @param {Run} run
 * @param {Head[]} heads
 * @param {Settings} settings
 * @returns {Promise<Matrix>}
 */
export async function measure(run, heads, settings) {
  if (heads.length === 1) return headWeights(run, heads[0], settings);
  /** @type {Float64Array[]} */
  const mean = [];
  const share = 1 / heads.length;
  for await (const head of paced(heads)) {
    (await headWeights(run, head, settings)).forEach((row, query) => {
      mean[query] ??= new Float64Array(row.length);
      const into = mean[query];
      for (let key = 0; key < row.length; key++) into[key] += share * row[key];
    });
  }
  return mean;
}
