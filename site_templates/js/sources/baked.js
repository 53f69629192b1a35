// The source for trained heads: scores that the build baked, decoded as they are needed.

/** @import { HeadName, Layer, Run, Source } from "../runs/types.js" */
import { memo, pause } from "../base/memo.js";
import { t } from "../base/strings.js";
import { headsOf } from "../runs/heads.js";
import { floatsOf, rowsOf, scoresOf } from "../runs/packing.js";
import { makeRun, scored } from "../runs/run.js";

/**
 * One run's numbers. With heads off, a layer is null where it equals the intact model's.
 * @typedef {{layers: (string | null)[], qkv: string, valueNorms: string, outputs: string | null}} Packed
 */
/**
 * @typedef {object} BakedText
 * @property {string} text
 * @property {Run["axes"]} axes
 * @property {number} [prompt] how many tokens were given, where the model wrote the rest
 * @property {Record<string, Packed>} [off]
 */
/**
 * @typedef {object} Baked
 * @property {Layer[]} layers
 * @property {HeadName[]} detail
 * @property {(BakedText & Packed)[]} sentences
 * @property {boolean} [typingLeftOut]
 * @property {boolean} [noOutput]
 * @property {string[]} [alwaysOff]
 */

/**
 * @param {Baked} baked
 * @returns {Source}
 */
export function bakedSource({ layers, detail, sentences, typingLeftOut, noOutput, alwaysOff }) {
  const opened = memo(2); // states that differ in what is predicted or generated share a run
  /** @type {Run[]} the runs on show, one for each side */
  let shown = [];

  /**
   * @param {BakedText & Packed} intact
   * @param {Packed} numbers
   */
  function open(intact, { layers: packed, qkv, valueNorms }) {
    const { axes } = intact;
    /** @type {Promise<Uint8Array>[]} */
    const inflated = [];
    /** @type {Promise<Float64Array> | undefined} */
    let vectors;
    /** @type {Promise<Float64Array> | undefined} */
    let norms;

    /** @param {number} i */
    function bytesOf(i) {
      inflated[i] ??= attentionLab.inflate(packed[i] ?? `${intact.layers[i]}`);
      return inflated[i];
    }

    /** @type {Run["arrays"]} */
    const arrays = async ({ name, layer, index }, scale) => {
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
    };

    const run = makeRun(axes, layers, arrays, async ({ name, layer }) => {
      norms ??= attentionLab.inflate(valueNorms).then(floatsOf);
      const place = headsOf(layers).findIndex((head) => head.name === name);
      return rowsOf(await norms, axes[layer.keys].ids.length)[place];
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
    offSets: Object.keys(sentences[0].off ?? {}),
    alwaysOff,
    async run({ sentence, off = "" }) {
      const intact = sentences[sentence];
      const numbers = intact.off?.[off] ?? intact;
      return opened([numbers], () => open(intact, numbers));
    },
    notes: () => [
      ...(typingLeftOut ? [t("note_no_typing")] : []),
      ...(noOutput ? [t("note_no_output")] : []),
    ],
  };
}
