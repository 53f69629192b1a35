// From a source and a state to the weights that every view draws.

/** @import { Matrix, Vector } from "../maths/attention.js" */
/** @import { Frame, Head, Source, State } from "./types.js" */
import { attentionWeights } from "../maths/attention.js";
import { mergeWords } from "../maths/words.js";
import { paced } from "./memo.js";
import { unitsOf } from "./units.js";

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
 * What the weights depend on. Choosing a query or a view changes none of it.
 * @param {State} state
 */
export function weightInputs(state) {
  const { query, key, view, panel, step, find, scope, ...rest } = state;
  const { compare_head, compare_sentence, compare_query, compare_key, ...inputs } = rest;
  return JSON.stringify(inputs);
}

/**
 * @param {Source} source
 * @param {State} state
 */
function maskOf(source, { mask }) {
  const hideSelf = mask === "self";
  return { causal: mask === "causal" || (hideSelf && !!source.causal), hideSelf };
}

/**
 * @param {Source} source
 * @param {Head} head
 * @param {State} state
 * @returns {Matrix}
 */
function headWeights(source, head, state) {
  const weights = attentionWeights(head.scores, maskOf(source, state), state.temperature);
  if (head.d !== null) return weights;
  // Weights from elsewhere keep the total that they came with, which some models leave below 1.
  return weights.map((row, query) => {
    const total = sum(head.scores[query].map(Math.exp));
    return row.map((weight) => weight * total);
  });
}

/**
 * The mean of a layer's weights, or of the whole model's: taken after each head's softmax.
 * @param {Source} source
 * @param {State} state
 */
async function meanWeights(source, state) {
  const heads = source.layers
    .filter((layer) => state.head === "mean" || state.head === `${layer.number}.mean`)
    .flatMap((layer) => layer.heads);
  /** @type {Float64Array[]} */
  const mean = [];
  const share = 1 / heads.length;
  for await (const { id } of paced(heads)) {
    headWeights(source, source.head({ ...state, head: id }), state).forEach((row, query) => {
      mean[query] ??= new Float64Array(row.length);
      const into = mean[query];
      for (let key = 0; key < row.length; key++) into[key] += share * row[key];
    });
  }
  return mean;
}

/**
 * The query with the strongest link to another ordinary word.
 * @param {Omit<Frame, "example">} frame
 */
function exampleQuery({ weights, queries, keys, cross }) {
  let [best, most] = [queries.length - 1, 0];
  // Under a causal mask the first rows have too few keys to be worth following.
  for (let query = Math.floor(queries.length / 3); query < queries.length; query++) {
    const row = weights[query];
    for (let key = 1; key < row.length && !queries[query].special; key++) {
      if (row[key] > most && (cross || key !== query) && !keys[key].special) {
        [best, most] = [query, row[key]];
      }
    }
  }
  return best;
}

/**
 * @param {Source} source
 * @param {State} state
 * @returns {Promise<Frame>}
 */
export async function makeFrame(source, state) {
  const tokens = source.tokens(state);
  const keyTokens = source.keyTokens ?? tokens;
  const head = `${state.head}`.endsWith("mean") ? null : source.head(state);
  const tokenWeights = head ? headWeights(source, head, state) : await meanWeights(source, state);
  const [queries, keys] = [unitsOf(tokens, state), unitsOf(keyTokens, state)];
  const [rows, columns] = [queries, keys].map((units) => units.map((unit) => unit.members));
  const untouched = rows.length === tokens.ids.length && columns.length === keyTokens.ids.length;
  const weights = untouched ? tokenWeights : mergeWords(tokenWeights, rows, columns);
  const [cross, mask] = [!!source.keyTokens, maskOf(source, state)];
  const frame = {
    state,
    tokens,
    keyTokens,
    cross,
    mask,
    head,
    tokenWeights,
    queries,
    keys,
    weights,
  };
  return { ...frame, example: exampleQuery(frame) };
}

/**
 * Whether the mask hides the whole of a key from a query.
 * @param {Frame} frame
 * @param {number} query
 * @param {number} key
 */
export function isMasked({ mask, queries }, query, key) {
  if (key === query) return !!mask.hideSelf && queries[query].members.length === 1;
  return key > query && !!mask.causal;
}
