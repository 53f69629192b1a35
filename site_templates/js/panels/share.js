// Taking a lab away: a link to its state, its picture, its numbers.

/** @import { Lab, Part } from "../frames/types.js" */
import { box, button, el, write } from "../base/dom.js";
import { t } from "../base/strings.js";
import { field } from "../controls/inputs.js";
import { addressOf } from "../state/address.js";

/**
 * @param {Lab} lab
 * @returns {Part}
 */
export function sharePanel(lab) {
  const status = el("p", { className: "lab-hint", role: "status" });
  const address = el("input", { type: "text", readOnly: true, onfocus: () => address.select() });

  async function copy() {
    update();
    try {
      await navigator.clipboard.writeText(address.value);
      write(status, t("copied"));
    } catch {
      address.focus(); // a sandboxed frame has no clipboard
      write(status, t("copy_by_hand"));
    }
  }

  /** @param {string} format */
  async function save(format) {
    const blob = await lab.export(format).catch((error) => write(status, error.message));
    if (!blob) return;
    const { difference, measure, view } = lab.state;
    const numbers = difference ? "difference" : measure === "weight" ? "weights" : measure;
    const name = `${lab.element.id}-${["csv", "json"].includes(format) ? numbers : view}`;
    const link = el("a", { href: URL.createObjectURL(blob), download: `${name}.${format}` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  function update() {
    address.value = addressOf(lab);
    write(status, "");
  }

  const wide = Object.assign(field(t("link"), address), { className: "lab-field lab-wide" });
  const linking = box("lab-row", wide, button(t("copy_link"), copy));
  linking.hidden = location.protocol === "about:"; // a notebook's frame has no address
  const saves = ["png", "svg", "csv", "json"].map((format) =>
    button(t(`save_${format}`), () => save(format)),
  );
  return { node: box("lab-share", linking, box("lab-chips", ...saves), status), update };
}
