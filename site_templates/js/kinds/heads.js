// The heads lab: the attention of a trained model.

/** @import { Baked } from "../sources/baked.js" */
/** @import { LabElement, Payload } from "../state/types.js" */
import { openLab } from "../lab/lab.js";
import { bakedSource } from "../sources/baked.js";

/**
 * @param {LabElement} element
 * @param {Payload & Baked} payload
 */
export function open(element, payload) {
  return openLab(element, payload, bakedSource(payload));
}
