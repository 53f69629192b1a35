// Scores belong to tokens, so the arithmetic of a merged word is shown one piece at a time.

/** @import { Frame } from "../frames/types.js" */
import { memo } from "../base/memo.js";
import { t } from "../base/strings.js";
import { unitsFor } from "../frames/frame.js";
import { choice, field } from "./inputs.js";

/**
 * A list of a word's pieces, on show only for a word that has several.
 * @param {"query" | "key"} role
 * @param {() => void} onChoice
 */
export function pieceChoice(role, onChoice) {
  const current = memo();
  /** @type {{token?: number}} the reader's choice among the pieces of the word on show */
  let chosen = {};
  const list = choice((token) => {
    chosen.token = Number(token);
    onChoice();
  });
  const node = field(t(`piece_${role}`), list.node);
  node.classList.add(`lab-${role}`, "lab-pieces");

  /**
   * Returns the token to follow.
   * @param {Frame} frame
   * @param {number} position the word's
   * @param {number} [usual] the token to follow until the reader chooses; by default the first
   */
  function show(frame, position, usual) {
    const { members } = unitsFor(frame, role)[position];
    const axis = frame.axes[role];
    chosen = current([axis, `${members}`], () => ({}));
    const token = chosen.token ?? usual ?? members[0];
    node.hidden = members.length === 1 || !frame.arrays;
    list.show(
      members.map((member) => [member, axis.labels[member]]),
      token,
    );
    return token;
  }
  return { node, show };
}
