// An axis: the tokens that the rows or the columns of an attention matrix stand for.

/** @import { Axis } from "./types.js" */

/**
 * The form in which words are compared and looked up.
 * @param {string} word
 */
export function fold(word) {
  return word.normalize("NFC").toLowerCase();
}

/**
 * The axis of a sentence in which every word is one token.
 * @param {string[]} labels
 * @returns {Axis}
 */
export function wholeWords(labels) {
  const folded = labels.map(fold);
  return {
    ids: folded.map((word) => folded.indexOf(word)),
    labels,
    spaces: labels.map((_, position) => position > 0),
    words: [...labels.keys()],
    special: labels.map(() => false),
    word_labels: labels,
  };
}
