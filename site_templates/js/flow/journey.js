// One token's way through the model, gathered from a frame, and told in words.

/** @import { Frame, Lab } from "../frames/types.js" */
/** @import { Token } from "../runs/types.js" */
/** @import { Journey } from "./types.js" */
import { table } from "../base/dom.js";
import { brief, isolated, percent, t } from "../base/strings.js";
import { textOf } from "../frames/describe.js";
import { outputLabel } from "../outputs/tokens.js";

const ANSWERS = 3;

/**
 * Where only a head's effect is baked, this is the intact model's journey.
 * @type {(lab: Lab, frame: Frame) => Journey | null}
 */
export function journeyOf({ source, payload: { output } }, frame) {
  const { prediction, state, axes, choice, run } = frame;
  const shown = prediction?.flow ? prediction : prediction?.intact;
  if (!shown?.flow || !output) return null;
  const off = [...(source.alwaysOff ?? [])];
  if (shown === prediction && state.off) off.push(...state.off.split(","));
  /** @type {(token: Token) => Token} */
  const named = ([id, label, log]) => [id, outputLabel(label, output.kind), log];
  const { labels, special, spaces } = axes.query;
  const pieces = labels.map((label, i) => (spaces[i] ? ` ${label}` : label));
  const written = run.generation ? pieces.slice(run.generation.prompt).join("") : "";
  const text = [textOf(source, state), written].filter(Boolean).join(" → ");
  return {
    output,
    text: text.replace(/\s+/g, " "),
    tokens: labels.map((label, i) => ({ label, special: special[i] })),
    position: shown.position,
    embedding: shown.flow.embedding,
    layers: shown.flow.layers.map((layer, number) => ({
      ...layer,
      lens: layer.lens.map(named),
      held: source.layers.some((held) => held.number === number),
      off: [...layer.heads.keys()].filter((head) => off.includes(`${number}.${head}`)),
    })),
    top: shown.top.slice(0, ANSWERS).map(named),
    open: choice.layer?.number ?? null,
    head: choice.index,
  };
}

/** @param {Token[]} tokens */
export const listed = (tokens) =>
  tokens.map(([, label, log]) => `${isolated(label)} ${percent(Math.exp(log))}`).join(", ");

/**
 * Every number in the picture, for screen readers.
 * @param {Journey} journey
 */
export function journeyTable({ embedding, layers, top, open }) {
  const columns = ["layer", "flow_attention", "flow_mlp", "flow_stream", "flow_lens"];
  const rows = layers.flatMap(({ attention, mlp, stream, lens, answer, heads, off }, layer) => [
    [`${layer}`, ...[attention, mlp, stream].map(brief), listed(lens), percent(Math.exp(answer))],
    ...(layer === open ? heads : []).map((added, head) => [
      t("head_of_layer", { layer, head }),
      off.includes(head) ? t("flow_head_off") : brief(added),
    ]),
  ]);
  const start = [t("flow_embedding"), "", "", brief(embedding)];
  return table(t("flow_table"), [[...columns.map((key) => t(key)), top[0][1]], start, ...rows]);
}
