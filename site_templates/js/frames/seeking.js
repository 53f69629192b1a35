// What the head finder looks for, which also decides what the atlas shows.

/** @import { Lab } from "./types.js" */
import { PATTERNS } from "../maths/patterns.js";
import { patternHeads } from "./patterns.js";

/**
 * All that can be looked for in the text on show.
 * @param {Lab} lab
 */
export function findable({ source, sides: [{ frame }] }) {
  const patterns = patternHeads(source.layers).length ? PATTERNS : [];
  return [...(frame.run.effects ? ["effect"] : []), "link", ...patterns];
}

/**
 * Until a reader says what to look for, choosing a key asks for the heads that link to it.
 * @param {Lab} lab
 */
export function sought(lab) {
  const { find, key } = lab.state;
  const names = findable(lab);
  const usual = key === null ? ["effect", "previous"] : [];
  return [find ?? "", ...usual].find((name) => names.includes(name)) ?? "link";
}

/**
 * Each head's effect, if that is what is looked for.
 * @param {Lab} lab
 */
export function soughtEffects(lab) {
  return sought(lab) === "effect" ? lab.sides[0].frame.run.effects : undefined;
}
