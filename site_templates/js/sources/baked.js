// The source for trained heads: scores that the build baked, decoded as they are needed.

/** @import { Payload, Source, Tokens } from "../lab/types.js" */
import { memo, pause } from "../lab/memo.js";
import { t } from "../lab/strings.js";
import { dotScores } from "../maths/attention.js";
import { floatsOf, rowsOf, scoresOf } from "./packing.js";

/**
 * @typedef {object} Baked
 * @property {number[]} layerNumbers
 * @property {number} heads
 * @property {number | null} d
 * @property {boolean} causal
 * @property {string[]} detail
 * @property {{text: string, tokens: Tokens, keyTokens?: Tokens, layers: string[], qkv?: string}[]} sentences
 * @property {{manifest: any, chunks: string[]}} [typing]
 * @property {boolean} [typingLeftOut]
 */

/**
 * @param {Payload & Baked} payload
 * @returns {Source}
 */
export function bakedSource(payload) {
  const { layerNumbers: layers, heads, d, causal, detail, sentences, typingLeftOut } = payload;
  const [recent, products] = [memo(6), memo(2)];
  /** @type {number[]} the sentences on show */
  let wanted = [];
  const keyTokens = sentences[0].keyTokens ?? undefined;
  /** @type {(sentence: number) => {bytes: Map<string, Uint8Array>, qkv?: Float64Array, jobs: Map<string, Promise<unknown>>, all?: Promise<void>}} */
  const decoded = (sentence) => recent([sentence], () => ({ bytes: new Map(), jobs: new Map() }));

  /** @type {(sentence: number, part: string) => Promise<unknown> | undefined} a layer, or "qkv" */
  const decode = (sentence, part) => {
    const [{ bytes, jobs }, baked] = [decoded(sentence), sentences[sentence]];
    const text = part === "qkv" ? `${baked.qkv}` : baked.layers[layers.indexOf(Number(part))];
    if (!jobs.has(part))
      jobs.set(
        part,
        attentionLab.inflate(text).then((data) => bytes.set(part, data)),
      );
    return jobs.get(part);
  };

  /** The other layers are decoded between frames, so that a change of head need not wait. */
  async function decodeAll(/** @type {number} */ sentence) {
    for (const layer of layers) {
      await pause();
      if (wanted.includes(sentence)) await decode(sentence, `${layer}`);
    }
  }

  return {
    layers: layers.map((number) => ({
      number,
      heads: Array.from({ length: heads }, (_, head) => ({ id: `${number}.${head}`, name: "" })),
    })),
    sentences: sentences.map((sentence) => sentence.text),
    trained: true,
    causal,
    detail,
    keyTokens,

    async prepare({ sentence, head }) {
      const needed = head === "mean" ? layers.map(String) : [`${head}`.split(".")[0]];
      await Promise.all(
        [...needed, ...(detail.length ? ["qkv"] : [])].map((part) => decode(sentence, part)),
      );
      wanted = [sentence, ...wanted.filter((other) => other !== sentence)].slice(0, 2);
      // A layer that cannot be decoded is reported when it is asked for.
      decoded(sentence).all ??= decodeAll(sentence).catch(() => {});
    },

    tokens: (state) => sentences[state.sentence].tokens,

    head({ sentence, head, scale }) {
      const [own, n] = [decoded(sentence), sentences[sentence].tokens.ids.length];
      const bytes = (/** @type {string} */ part) => /** @type {Uint8Array} */ (own.bytes.get(part));
      const index = detail.indexOf(`${head}`);
      if (index >= 0 && d) {
        own.qkv ??= floatsOf(bytes("qkv"));
        const rows = rowsOf(own.qkv.subarray(3 * n * d * index, 3 * n * d * (index + 1)), d);
        const [Q, K, V] = [0, 1, 2].map((i) => rows.slice(i * n, (i + 1) * n));
        return {
          scores: products([sentence, head, scale], () => dotScores(Q, K, scale)),
          d,
          Q,
          K,
          V,
        };
      }
      const [layer, number] = `${head}`.split(".");
      const shape = { heads, n, m: keyTokens?.ids.length ?? n, causal };
      return {
        scores: scoresOf(bytes(layer), Number(number), shape, scale ? 1 : Math.sqrt(d ?? 1)),
        d,
      };
    },

    refusal(key, { mask, scale, head }) {
      if (key === "scale") return !scale && d === null ? t("only_weights") : undefined;
      if (keyTokens && mask !== "none") return t("no_mask_cross");
      if (!causal || mask !== "none" || detail.includes(`${head}`)) return undefined;
      return t(d === null ? "only_weights" : "no_unmasking");
    },

    notes: () => (typingLeftOut ? [t("note_no_typing")] : []),
  };
}
