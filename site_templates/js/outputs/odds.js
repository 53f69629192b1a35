// A prediction's probabilities, as the sampling dials leave them.

/** @import { Frame } from "../frames/types.js" */
/** @import { Group } from "../maths/sampling.js" */
/** @import { Prediction } from "../runs/types.js" */
/** @import { State } from "../state/types.js" */
import { sum } from "../base/numbers.js";
import { sampled } from "../maths/sampling.js";

/**
 * Each listed token's probability by its id, and how many tokens could be drawn.
 * @param {Prediction} prediction
 * @param {State} state
 */
export function oddsOf({ top, also, rest }, { sampling_temperature = 1, top_k, top_p }) {
  if (!rest) {
    return {
      byId: new Map([...top, ...also].map(([id, , log]) => [id, Math.exp(log)])),
      kept: NaN,
    };
  }
  const singles = top.map(([, , log]) => /** @type {Group} */ ([log, 1]));
  const groups = [...singles, ...rest];
  const odds = sampled(groups, sampling_temperature, top_k, top_p);
  const byId = new Map(top.map(([id], rank) => [id, odds[rank].each * odds[rank].count]));
  // A watched token is somewhere among the rest. It is cut if the group nearest to it is.
  for (const [id, , log] of also.filter(([id]) => !byId.has(id))) {
    const gaps = rest.map(([own]) => Math.abs(own - log));
    const { count } = odds[top.length + gaps.indexOf(Math.min(...gaps))];
    const ratio = Math.exp((log - groups[0][0]) / sampling_temperature);
    byId.set(id, count > 0 ? odds[0].each * ratio : 0);
  }
  return { byId, kept: sum(odds.map(({ count }) => count)) };
}

/**
 * @param {State} state
 */
export function isSampled({ sampling_temperature, top_k, top_p }) {
  return sampling_temperature !== 1 || top_k !== 0 || top_p !== 1;
}

/** @param {Frame} frame */
export function predictions({ prediction, state }) {
  if (!prediction) return null;
  const { byId } = oddsOf(prediction, state);
  const all = prediction.top.map(([id, label]) => ({ label, probability: byId.get(id) ?? 0 }));
  return all.filter(({ probability }) => probability > 0);
}
