// The controls above a lab's figure. The rare ones fold away.

/** @import { Lab, Part } from "../frames/types.js" */
import { box, button, el, fill } from "../base/dom.js";
import { t } from "../base/strings.js";
import { headsOf } from "../runs/heads.js";
import { compareChoices, headLists } from "./heads.js";
import { LOGARITHMIC, stateSlider } from "./slider.js";
import {
  differenceToggle,
  offChoice,
  reasonedChoice,
  scaleToggle,
  sentenceChoice,
  stateToggle,
  wordChoice,
} from "./state.js";

/**
 * The list of the second side's queries, which is there only in a comparison.
 * @param {Lab} lab
 * @returns {Part}
 */
function secondQuery(lab) {
  const node = el("div", { hidden: true });
  /** @type {Part | undefined} */
  let list;
  function update() {
    const side = lab.sides[1];
    node.hidden = !side;
    if (!side) return;
    list ??= wordChoice(side, "query", t("compare_query"));
    fill(node, [list.node]);
    list.update();
  }
  return { node, update };
}

/**
 * @param {Lab} lab
 * @param {Part[]} own the controls of this kind of lab alone
 * @param {Part} [typing]
 * @returns {Part}
 */
export function controlBar(lab, own, typing) {
  const { source, payload } = lab;
  const texts = typing ? [typing] : [];
  if (source.sentences.length > 1 || typing) texts.unshift(sentenceChoice(lab));
  const main = [
    wordChoice(lab.sides[0], "query"),
    secondQuery(lab),
    differenceToggle(lab),
    stateSlider(lab, "temperature", LOGARITHMIC),
  ];
  if (headsOf(source.layers).length > 1) main.unshift(headLists(lab));
  // A lab with outputs has this list beside its prediction.
  if (payload.rules.off && !payload.output) main.push(offChoice(lab));
  main.push(...own, ...(own.length ? [reasonedChoice(lab, "mask")] : []));

  const rare = [
    reasonedChoice(lab, "measure"),
    ...(own.length ? [] : [reasonedChoice(lab, "mask")]),
    ...compareChoices(lab),
    scaleToggle(lab),
    ...(source.trained ? [stateToggle(lab, "words"), stateToggle(lab, "special")] : []),
  ];
  const nodes = (/** @type {Part[]} */ parts) => parts.map((part) => part.node);
  const folded = Object.assign(box("lab-row lab-rare", ...nodes(rare)), { hidden: true });
  const more = button(t("more"), () => {
    folded.hidden = !folded.hidden;
    update();
  });
  const actions = box(
    "lab-actions",
    more,
    button(t("reset"), () => lab.act({}, true)),
  );

  function update() {
    more.ariaExpanded = `${!folded.hidden}`;
    for (const part of [...texts, ...main, ...(folded.hidden ? [] : rare)]) part.update();
  }

  const rows = [box("lab-row lab-texts", ...nodes(texts)), box("lab-row", ...nodes(main), actions)];
  return { node: box("lab-controls", ...rows, folded), update };
}
