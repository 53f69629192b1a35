// The complete source of the lab, taken from the very modules that the page is running.

/** @import { Lab, Part } from "../frames/types.js" */
import { box, el, scroller } from "../base/dom.js";
import { t } from "../base/strings.js";
import { choice, field } from "../controls/inputs.js";

/**
 * @param {Lab} lab
 * @returns {Part}
 */
export function sourcePanel({ payload }) {
  const names = attentionLab.needs(payload.modules).sort();
  /** @type {[string, string][]} */
  const options = names.map((name) => [name, name]);
  const code = el("code");
  const show = (/** @type {unknown} */ name) => {
    files.show(options, name);
    code.textContent = attentionLab.sources[`${name}`];
  };
  const files = choice(show);
  show("maths/attention.js");
  const hint = el("p", { className: "lab-hint" }, t("source_help", { count: names.length }));
  const listing = scroller(t("panel_source"), el("pre", {}, code));
  return {
    node: box("lab-source", box("lab-row", field(t("file"), files.node), hint), listing),
    update() {},
  };
}
