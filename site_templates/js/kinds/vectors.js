// The vectors lab: attention over vectors and matrices that the author wrote and readers may edit.

/** @import { Head, Source } from "../runs/types.js" */
/** @import { Written } from "../sources/edits.js" */
/** @import { LabElement, Payload } from "../state/types.js" */
import { t } from "../base/strings.js";
import { openLab } from "../lab/lab.js";
import { project } from "../maths/attention.js";
import { norm } from "../maths/measures.js";
import { editorPanel } from "../panels/editor.js";
import { wholeWords } from "../runs/axis.js";
import { makeRun, scored } from "../runs/run.js";
import { edited } from "../sources/edits.js";

/**
 * @param {LabElement} element
 * @param {Payload & Written} payload
 */
export function open(element, payload) {
  const { layers, labels, names, matrices, opening } = payload;
  const axes = { text: wholeWords(labels) };
  /** @type {Source} */
  const source = {
    layers,
    headLabels: names,
    sentences: [labels.join(" ")],
    async run({ edits }) {
      const now = edited(matrices, edits);
      /** @param {Head} head */
      const vectors = ({ index }) => {
        const [Q, K, V] = ["wq", "wk", "wv"].map((W) => project(now.x, now[`${W}.${index}`]));
        return { Q, K, V };
      };
      return makeRun(
        axes,
        layers,
        async (head, scale) => scored(vectors(head), scale),
        async (head) => vectors(head).V.map(norm), // this lab has no W_O
      );
    },
    notes: ({ edits }) => (edits === opening.edits ? [] : [t("note_edited")]),
  };
  return openLab(element, payload, source, {
    panels: { editor: (lab) => editorPanel(lab, payload) },
  });
}
