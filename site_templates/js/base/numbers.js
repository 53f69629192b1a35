// Small sums and searches over a row of numbers.

/** @import { Matrix, Vector } from "../maths/attention.js" */

/** @param {Vector} row */
export function sum(row) {
  let total = 0;
  for (let j = 0; j < row.length; j++) total += row[j];
  return total;
}

/**
 * The positions of a row's largest numbers, largest first.
 * @param {Vector} row
 * @param {number} count
 */
export function strongest(row, count) {
  return [...row.keys()].sort((a, b) => row[b] - row[a]).slice(0, count);
}

/**
 * The same for a row that may have negative numbers, by their size.
 * @param {Vector} row
 * @param {number} count
 */
export function bySize(row, count) {
  return strongest(row.map(Math.abs), count);
}

/**
 * The largest size in a matrix.
 * @param {Matrix} matrix
 */
export function peak(matrix) {
  let most = 0;
  for (const row of matrix) {
    for (let j = 0; j < row.length; j++) if (Math.abs(row[j]) > most) most = Math.abs(row[j]);
  }
  return most;
}

/** @type {(x: number, low: number, high: number) => number} */
export const clamp = (x, low, high) => Math.max(low, Math.min(high, x));
