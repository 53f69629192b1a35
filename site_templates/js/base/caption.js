// A caption speaks of the opening state, and says so once the picture has left that state.

import { el, write } from "./dom.js";
import { t } from "./strings.js";

/**
 * Take over a caption. Returns a function to call with whether the picture has changed.
 * @param {HTMLElement} node
 */
export function liveCaption(node) {
  const text = node.textContent;
  const warning = t("caption_outdated");
  const mark = el("mark");
  node.replaceChildren(el("span", {}, mark, " ", text));
  node.dataset.longest = `${warning} ${text}`; // the CSS keeps room for this, so that nothing moves
  return (/** @type {boolean} */ changed) => {
    write(mark, changed ? warning : "");
    node.classList.toggle("outdated", changed);
  };
}
