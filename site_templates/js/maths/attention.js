// Scaled dot-product attention. A matrix is an array of rows.
// Shapes: n queries, m keys, d dimensions per head. Rows are queries, columns are keys.

/** @typedef {number[] | Float32Array | Float64Array} Vector */
/** @typedef {Vector[]} Matrix */
/** @typedef {{causal?: boolean, hideSelf?: boolean, reach?: number}} Mask */

/**
 * How much two vectors point the same way.
 * @param {Vector} a
 * @param {Vector} b
 */
export function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/**
 * Mix the rows of a matrix, each in proportion to its weight.
 * @param {Vector} weights [m]
 * @param {Matrix} rows [m, d]
 */
export function weightedSum(weights, rows) {
  const sum = new Float64Array(rows[0]?.length ?? 0);
  for (let j = 0; j < rows.length; j++) {
    const row = rows[j];
    const weight = weights[j];
    for (let i = 0; i < sum.length; i++) sum[i] += weight * row[i];
  }
  return sum; // [d]
}

/**
 * Project each row of X through W, as in Q = X·W_Q.
 * @param {Matrix} X [n, e]
 * @param {Matrix} W [e, d]
 */
export function project(X, W) {
  return X.map((x) => weightedSum(x, W)); // [n, d]
}

/**
 * Score every key against every query: q·k, divided by √d.
 * @param {Matrix} Q [n, d]
 * @param {Matrix} K [m, d]
 */
export function dotScores(Q, K, scale = true) {
  return Q.map((q) => {
    const divisor = scale ? Math.sqrt(q.length) : 1;
    return new Float64Array(K.length).map((_, j) => dot(q, K[j]) / divisor);
  }); // [n, m]
}

/**
 * Give the keys that a query may not see a score of -Infinity.
 * @param {Vector} scores one query's row [m]
 * @param {number} query its position
 * @param {Mask} mask
 */
export function applyMask(scores, query, { causal, hideSelf, reach = Infinity }) {
  const masked = new Float64Array(scores);
  if (causal) masked.fill(-Infinity, query + 1);
  if (hideSelf) masked[query] = -Infinity;
  // Some models have a sliding window, which hides the keys that are more than `reach` away.
  masked.fill(-Infinity, 0, Math.max(0, query - reach));
  masked.fill(-Infinity, query + reach + 1);
  return masked;
}

/**
 * Turn one row of scores into weights that sum to 1.
 * Subtracting the maximum changes no weight, and keeps exp from overflowing.
 * @param {Vector} scores [m]
 */
export function softmax(scores, temperature = 1) {
  const weights = new Float64Array(scores.length);
  let top = -Infinity;
  for (let j = 0; j < scores.length; j++) if (scores[j] > top) top = scores[j];
  if (top === -Infinity) return weights; // every key is masked: all zeros

  let total = 0;
  for (let j = 0; j < scores.length; j++) {
    weights[j] = Math.exp((scores[j] - top) / temperature);
    total += weights[j];
  }
  for (let j = 0; j < scores.length; j++) weights[j] /= total;
  return weights;
}

/**
 * From scores to weights: mask each row, then take its softmax.
 * @param {Matrix} scores [n, m]
 * @param {Mask} mask
 */
export function attentionWeights(scores, mask = {}, temperature = 1) {
  return scores.map((row, query) => softmax(applyMask(row, query, mask), temperature));
}

/**
 * softmax(Q·Kᵀ / √d)·V. Returns the output and the weights that made it.
 * @param {Matrix} Q [n, d]
 * @param {Matrix} K [m, d]
 * @param {Matrix} V [m, d]
 * @param {Mask} mask
 */
export function attention(Q, K, V, mask = {}, temperature = 1) {
  const weights = attentionWeights(dotScores(Q, K), mask, temperature); // [n, m]
  return { output: project(weights, V), weights }; // [n, d], [n, m]
}
