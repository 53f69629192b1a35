// The source for trained heads: scores that the build baked, decoded as they are needed.

/** @import { HeadName, Layer, Run, Source } from "../runs/types.js" */
import { pause } from "../base/memo.js";
import { t } from "../base/strings.js";
import { floatsOf, rowsOf, scoresOf } from "../runs/packing.js";
import { makeRun, scored } from "../runs/run.js";

/**
 * @typedef {object} Baked
 * @property {Layer[]} layers
 * @property {HeadName[]} detail
 * @property {{text: string, axes: Run["axes"], layers: string[], qkv: string}[]} sentences
 * @property {boolean} [typingLeftOut]
 */

/**
 * @param {Baked} baked
 * @returns {Source}
 */
export function bakedSource({ layers, detail, sentences, typingLeftOut }) {
  /** @type {Run[]} the runs on show, one for each side */
  let shown = [];

  /** @param {Baked["sentences"][number]} sentence */
  function open({ axes, layers: packed, qkv }) {
    /** @type {Promise<Uint8Array>[]} */
    const inflated = [];
    /** @type {Promise<Float64Array> | undefined} */
    let vectors;

    /** @param {number} i */
    function bytesOf(i) {
      inflated[i] ??= attentionLab.inflate(packed[i]);
      return inflated[i];
    }

    const run = makeRun(axes, layers, async ({ name, layer, index }, scale) => {
      const { d } = layer;
      const n = axes[layer.queries].ids.length;
      const m = axes[layer.keys].ids.length;
      if (d && detail.includes(name)) {
        vectors ??= attentionLab.inflate(qkv).then(floatsOf);
        const rows = rowsOf(rowsOf(await vectors, 3 * n * d)[detail.indexOf(name)], d);
        return scored({ Q: rows.slice(0, n), K: rows.slice(n, -n), V: rows.slice(-n) }, scale);
      }
      const bytes = await bytesOf(layers.indexOf(layer));
      return {
        scores: scoresOf(bytes, index, { ...layer, n, m }, scale ? 1 : Math.sqrt(d ?? 1)),
        d,
      };
    });

    async function inflateAll() {
      for (const i of layers.keys()) {
        await pause();
        // A layer that cannot be decoded is reported when it is asked for.
        if (shown.includes(run)) await bytesOf(i).catch(() => {});
      }
    }

    run.preload = () => {
      const known = shown.includes(run);
      shown = [run, ...shown.filter((other) => other !== run)].slice(0, 2);
      if (!known) inflateAll();
    };
    return run;
  }

  return {
    layers,
    sentences: sentences.map((sentence) => sentence.text),
    trained: true,
    detail,
    run: async ({ sentence }) => open(sentences[sentence]),
    notes: () => (typingLeftOut ? [t("note_no_typing")] : []),
  };
}
