// The words under a lab's picture: the read-out, the caption, the notes, and what is read aloud.

/** @import { Lab, Part } from "../frames/types.js" */
/** @import { State } from "../state/types.js" */
/** @import { ViewArea } from "../views/area.js" */
import { liveCaption } from "../base/caption.js";
import { box, el, write } from "../base/dom.js";
import { percent, t } from "../base/strings.js";
import { headTitle, lettered, readout } from "../frames/describe.js";
import { weightsKey } from "../frames/frame.js";
import { compared } from "../state/state.js";

const SETTLE = 300; // ms without a change before a screen reader is told

/**
 * Equal for two states whose pictures are of the same numbers, on every side.
 * @param {State} state
 */
function pictureKey(state) {
  const second = compared(state);
  const { difference, sampling_temperature, top_k, top_p } = state;
  const sides = [weightsKey(state), second && weightsKey(second)];
  return [...sides, difference, sampling_temperature, top_k, top_p].join();
}

/**
 * A short announcement of each side whose head, selection or prediction has changed.
 * @param {Lab} lab
 * @param {ViewArea} area
 * @returns {Part}
 */
function announcer(lab, area) {
  const node = el("p", { className: "lab-unseen", role: "status" });
  let timer = 0;
  /** @type {string[] | undefined} */
  let last;

  function update() {
    const now = area.sides().map((side) => {
      const head = headTitle(lab.source, side.frame.state.head);
      const sentences = [lettered(lab, side, head), readout(side.scene())];
      const [best] = lab.predictions(side.frame) ?? [];
      if (best)
        sentences.push(t("prediction_spoken", { ...best, probability: percent(best.probability) }));
      return sentences.join(". ");
    });
    const news = now.filter((words, i) => last && words !== last[i]);
    last = now;
    if (news.length === 0) return;
    clearTimeout(timer);
    timer = setTimeout(() => write(node, news.join(". ")), SETTLE);
  }
  return { node, update };
}

/**
 * @param {Lab} lab
 * @param {ViewArea} area
 * @returns {Part}
 */
export function commentary(lab, area) {
  const line = el("p", { className: "lab-readout" });
  const notes = el("p", { className: "lab-notes" });
  const spoken = announcer(lab, area);
  // The page's own caption is kept for the opening table, which stands in if the lab fails.
  const text = lab.element.querySelector(".lab-caption")?.textContent;
  const caption = text ? el("p", { className: "lab-caption" }, text) : null;
  const markCaption = caption && liveCaption(caption);
  const opening = pictureKey(lab.payload.opening);

  function light() {
    const paired = area.sides().length > 1; // each side then has its own read-out
    if (line.hidden !== paired) line.hidden = paired;
    write(line, paired ? "" : readout(lab.pictures[0].scene()));
  }

  function update() {
    light();
    markCaption?.(pictureKey(lab.state) !== opening);
    write(notes, area.sharedNotes().join("\n"));
    spoken.update();
  }
  return { node: box("lab-commentary", line, caption ?? "", notes, spoken.node), update, light };
}
