// Temperature, top-k and top-p: how a model's probabilities become the odds of drawing each token.
// Tokens come most likely first, in groups of equal probability. Most groups have one token.

/** @typedef {[number, number]} Group a log probability, and how many tokens have it */
/** @typedef {{each: number, count: number}} Odds the probability of each token, and how many are kept */

/**
 * Scale the probabilities so that those of the tokens that are kept sum to 1.
 * @param {Odds[]} odds
 */
function normalised(odds) {
  const total = odds.reduce((sum, { each, count }) => sum + each * count, 0);
  return odds.map(({ each, count }) => ({ each: each / total, count }));
}

/**
 * Keep the k most likely tokens.
 * @param {Odds[]} odds
 * @param {number} k
 */
export function topK(odds, k) {
  let wanted = k;
  return odds.map(({ each, count }) => {
    const kept = Math.min(count, wanted);
    wanted -= kept;
    return { each, count: kept };
  });
}

/**
 * Keep the fewest leading tokens whose probabilities add up to p.
 * @param {Odds[]} odds
 * @param {number} p
 */
export function topP(odds, p) {
  let wanted = p;
  return odds.map(({ each, count }) => {
    const kept = wanted > 0 ? Math.min(count, Math.ceil(wanted / each)) : 0;
    wanted -= each * count;
    return { each, count: kept };
  });
}

/**
 * The odds of drawing each token. This temperature acts on the model's output, not on attention.
 * @param {Group[]} groups
 * @param {number} temperature
 * @param {number} k 0 keeps every token
 * @param {number} p 1 keeps every token
 */
export function sampled(groups, temperature = 1, k = 0, p = 1) {
  const [[top]] = groups; // subtracting it changes no result, and keeps exp in range
  let odds = groups.map(([log, count]) => ({ each: Math.exp((log - top) / temperature), count }));
  if (k > 0) odds = topK(odds, k);
  if (p < 1) odds = topP(normalised(odds), p);
  return normalised(odds);
}
