// Two other ways to ask how much a query takes from each key.
// Shapes: n tokens, m keys. Rows are queries, columns are keys.

/** @import { Matrix, Vector } from "./attention.js" */
import { dot, weightedSum } from "./attention.js";

/**
 * A vector's length.
 * @param {Vector} vector
 */
export function norm(vector) {
  return Math.sqrt(dot(vector, vector));
}

/**
 * A key with a large weight and a short value passes on little. So multiply each weight by the
 * length of its key's value, and scale each row to sum to 1 (after Kobayashi et al., 2020).
 * @param {Matrix} weights [n, m]
 * @param {Vector} norms the length of each key's value, after W_O [m]
 */
export function valueWeighted(weights, norms) {
  return weights.map((row) => {
    const total = dot(row, norms) || 1; // a row of zeros stays so
    const shares = new Float64Array(row.length);
    for (let j = 0; j < row.length; j++) shares[j] = (row[j] * norms[j]) / total;
    return shares;
  }); // [n, m]
}

/**
 * Before the first layer, each token is made of itself alone.
 * @param {number} n
 */
export function identity(n) {
  return Array.from({ length: n }, (_, i) => new Float64Array(n).fill(1, i, i + 1)); // [n, n]
}

/**
 * How much of each input token has reached a query after one more layer. Half comes by attention,
 * and half stays in the residual stream: a row of ½(A + I)·R (Abnar and Zuidema, 2020).
 * @param {Vector} weights the query's row of A, the mean of the layer's heads [n]
 * @param {number} query its position
 * @param {Matrix} below R, the rollout of the layers below, or the identity [n, n]
 */
export function rollout(weights, query, below) {
  const attended = weightedSum(weights, below); // [n]
  const kept = below[query]; // [n]
  return attended.map((share, token) => (share + kept[token]) / 2);
}
