// The heads lab with a box in which readers type their own text.

/** @import { Typable } from "../sources/typed.js" */
/** @import { LabElement, Payload } from "../state/types.js" */
import { typingBox } from "../controls/typing.js";
import { openLab } from "../lab/lab.js";
import { typedSource } from "../sources/typed.js";

/**
 * @param {LabElement} element
 * @param {Payload & Typable} payload
 */
export function open(element, payload) {
  const source = typedSource(payload);
  return openLab(element, payload, source, {
    typing: (lab) => typingBox(lab, { warmUp: source.warmUp }),
  });
}
