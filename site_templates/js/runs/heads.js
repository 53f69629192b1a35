// Heads and their names: "6.10", "6.mean" and "mean" in a model, and plain numbers elsewhere.

/** @import { Head, HeadChoice, HeadName, Layer } from "./types.js" */

const MEAN = "mean";

/**
 * @param {Layer | null} layer null for the mean of every layer
 * @param {number | null} index null for the mean of the layer's heads
 * @returns {HeadName}
 */
export function headName(layer, index) {
  if (!layer) return MEAN;
  return layer.number === null ? Number(index) : `${layer.number}.${index ?? MEAN}`;
}

/**
 * @param {Layer[]} layers
 * @returns {Head[]}
 */
export function headsOf(layers) {
  return layers.flatMap((layer) =>
    Array.from({ length: layer.heads }, (_, index) => ({
      name: headName(layer, index),
      layer,
      index,
    })),
  );
}

/**
 * @param {Layer[]} layers
 * @param {HeadName} name one that the state's rules allow
 * @returns {HeadChoice}
 */
export function parseHead(layers, name) {
  if (name === MEAN) return { layer: null, index: null, members: headsOf(layers) };
  const [number, within] = typeof name === "number" ? [null, name] : name.split(".");
  const [layer] = layers.filter((each) => `${each.number}` === `${number}`);
  if (within === MEAN) return { layer, index: null, members: headsOf([layer]) };
  const index = Number(within);
  return { layer, index, members: [{ name, layer, index }] };
}

/**
 * The layers that a choice's heads are in.
 * @param {HeadChoice} choice
 */
export function layersOf({ members }) {
  return [...new Set(members.map((head) => head.layer))];
}

/**
 * The first and the last of the heads that read the same keys and values as this one.
 * @param {Head} head
 */
export function keyGroup({ layer, index }) {
  const size = layer.heads / layer.keyHeads;
  const first = index - (index % size);
  return { first, last: first + size - 1 };
}
