// The source for a lab with typing: baked sentences as usual, and a model in the page for the rest.

/** @import { Manifest, Result } from "../model/types.js" */
/** @import { Run, Source } from "../runs/types.js" */
/** @import { Baked } from "./baked.js" */
import { t } from "../base/strings.js";
import { createRunner, MAX_TOKENS } from "../model/runner.js";
import { lateData, rowsOf } from "../runs/packing.js";
import { makeRun, scored } from "../runs/run.js";
import { bakedSource } from "./baked.js";

/** @typedef {Baked & {typing: {manifest: Manifest, chunks: string[]}}} Typable */

/**
 * @param {Typable} payload
 * @returns {Source & {warmUp(): void}}
 */
export function typedSource(payload) {
  const { layers, typing } = payload;
  const baked = bakedSource(payload);
  /** @type {ReturnType<typeof createRunner> | undefined} */
  let runner;

  function started() {
    runner ??= createRunner(typing.manifest, () => lateData(typing.chunks));
    return runner;
  }

  /**
   * @param {string} text
   * @returns {Promise<Result>}
   */
  async function forward(text) {
    try {
      // A text that a later one overtook gives null, and is asked for again.
      return (await started().run(text)) ?? forward(text);
    } catch (error) {
      const count = /** @type {{tokens?: number}} */ (error).tokens;
      throw count ? new RangeError(t("too_many_tokens", { count, most: MAX_TOKENS })) : error;
    }
  }

  /** @param {string} text */
  async function typedRun(text) {
    const result = await forward(text);
    /** @type {Run["arrays"]} */
    const arrays = async ({ layer, index }, scale) => {
      const d = Number(layer.d);
      const columns = (/** @type {Float32Array} */ all) =>
        rowsOf(all, layer.heads * d).map(
          (row) => new Float64Array(row.subarray(index * d, (index + 1) * d)),
        );
      const { q, k, v } = result.layers[Number(layer.number)];
      return scored({ Q: columns(q), K: columns(k), V: columns(v) }, scale);
    };
    const noNorms = () => Promise.reject(new RangeError(t("not_for_typed")));
    return makeRun({ text: result.tokens }, layers, arrays, noNorms);
  }

  return {
    ...baked,
    takesText: true,
    run: (input) => (input.text ? typedRun(input.text) : baked.run(input)),
    notes: (input, choice) => [
      ...(baked.notes?.(input, choice) ?? []),
      t(input.text ? "note_quantised" : "note_baked"),
    ],
    warmUp: () => started().ready.catch(() => {}),
  };
}
