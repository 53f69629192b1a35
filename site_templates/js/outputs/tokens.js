// The tokens that a model may give, as a reader sees them.

/** @import { Prediction } from "../runs/types.js" */

export const ANSWER = "#1fa463"; // the colour of outputs: a green that shows on light and dark paper

/** @type {Record<string, string>} */
const SIGNS = { " ": "␣", "\n": "↵", "\t": "⇥" };

/**
 * A token's label, with a sign or a code for each character that would not be seen.
 * @param {string} label
 */
export function legible(label) {
  const code = (/** @type {string} */ character) =>
    `‹${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`;
  const unseen = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
  return label.replace(unseen, (character) => SIGNS[character] ?? code(character)) || "∅";
}

/**
 * A class's name is the author's own words, so its spaces stay.
 * @param {string} label
 * @param {string | undefined} kind of output
 */
export function outputLabel(label, kind) {
  return kind === "class" ? label : legible(label);
}

/**
 * A token, if a prediction lists it.
 * @param {Pick<Prediction, "top" | "also">} prediction
 * @param {number} id
 */
export function tokenIn({ top, also }, id) {
  return [...top, ...also].find(([own]) => own === id);
}
