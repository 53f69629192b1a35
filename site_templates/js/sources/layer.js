// The embeddings lab's layer for a state, with each part computed once and only when asked for.

/** @import { RunInput } from "../runs/types.js" */
import { memo } from "../base/memo.js";
import { project } from "../maths/attention.js";
import { norm } from "../maths/measures.js";
import {
  HEAD_WIDTH,
  headMatrices,
  layerInput,
  outputMatrix,
  queriesAndKeys,
} from "../maths/synthetic.js";
import { wholeWords } from "../runs/axis.js";
import { openLexicon, splitWords } from "./lexicon.js";

/** @typedef {Awaited<ReturnType<typeof openLexicon>>} Lexicon */
/** @typedef {ReturnType<typeof syntheticLayer>} SyntheticLayer */

/**
 * @param {Lexicon} lexicon
 * @param {string[]} sentences
 */
export function syntheticLayer(lexicon, sentences) {
  const [texts, inputs, matrices, projections, values] = [4, 4, 24, 48, 32].map(memo);
  const mixer = memo();
  const norms = memo(32);

  /**
   * A word that the lexicon lacks is left out: it never gets an invented vector.
   * @param {RunInput} input
   */
  function words({ text, sentence }) {
    return texts([text || sentences[sentence]], () => {
      const known = splitWords(text || sentences[sentence]).filter(lexicon.has);
      return { axis: wholeWords(known), E: known.map(lexicon.vector) };
    });
  }

  /**
   * @param {RunInput} input
   * @param {number} number
   */
  function head(input, number) {
    const { positions, projection } = input;
    const { E } = words(input);
    const X = inputs([E, positions], () => layerInput(E, positions));
    const W = matrices([projection, number], () => headMatrices(projection, number));
    const { Q, K } = projections([X, W], () => queriesAndKeys(X, projection, W));
    return { E, X, ...W, Q, K, V: values([X, number], () => project(X, W.WV)) };
  }

  /**
   * The length of each word's value, after the head's rows of W_O.
   * @param {RunInput} input
   * @param {number} number
   */
  function valueNorms(input, number) {
    const { V } = head(input, number);
    const rows = mixer([], outputMatrix).slice(number * HEAD_WIDTH, (number + 1) * HEAD_WIDTH);
    return norms([V], () => project(V, rows).map(norm));
  }

  return { words, head, valueNorms };
}
