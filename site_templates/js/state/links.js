// The links in prose that set a lab's state and bring it into view, and the way back from it.

/** @import { Store } from "./types.js" */
import { button } from "../base/dom.js";
import { t } from "../base/strings.js";

/** @type {HTMLElement | undefined} the link that the reader last followed */
let origin;
const back = button(
  t("return"),
  () => {
    origin?.scrollIntoView({ block: "center" });
    origin?.focus({ preventScroll: true });
  },
  { className: "lab-return" },
);
// The button is on offer only while that link is out of sight.
const watcher = new IntersectionObserver((entries) => {
  back.hidden = !!entries.at(-1)?.isIntersecting;
});

/**
 * @param {Store} lab
 * @param {HTMLElement} link
 */
async function follow(lab, link) {
  const patch = JSON.parse(link.dataset.state ?? "{}");
  // The build checked the link against the opening state, so that is the fallback.
  await lab.set(patch, "reset" in link.dataset).catch(() => lab.set(patch, true));
  const tabs = patch.panel && patch.panel !== "none" ? ".lab-panels" : ".lab-views";
  const row = /** @type {HTMLElement} */ (lab.element.querySelector(tabs));
  const target = tabs === ".lab-panels" ? row : lab.element;
  const { top } = target.getBoundingClientRect();
  if (top >= 0 && top <= innerHeight / 3) return;
  target.scrollIntoView();
  row.querySelector("button")?.focus({ preventScroll: true });
  row.before(back);
  origin = link;
  watcher.disconnect();
  watcher.observe(link);
}

/** @param {Store} lab */
export function followLinks(lab) {
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[data-lab]");
    if (!(link instanceof HTMLElement) || link.dataset.lab !== lab.element.id) return;
    event.preventDefault();
    // Such as a link that types, in a page that was built without its model.
    follow(lab, link).catch(() => lab.element.scrollIntoView());
  });
}
