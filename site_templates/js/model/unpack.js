// From the bytes that models/packing/quantised.py packed to a model. bitpack.py has the format.

/** @import {Bert, Manifest, TokenizerRules} from "./types.js" */

/**
 * @param {Manifest} manifest
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Bert}
 */
export function unpackModel({ config, tensors }, bytes) {
  /** @param {string} name */
  const vector = (name) => new Float32Array(bytes.buffer, tensors[name][0], tensors[name][1]);
  /** @param {string} name */
  const table = (name) => rowReader(bytes, tensors[name]);
  /** @param {string} name */
  const norm = (name) => ({
    gain: vector(name),
    bias: vector(`${name}.bias`),
    epsilon: config.epsilon,
  });
  /** @param {string} name */
  const linear = (name) => {
    const row = table(name);
    const bias = vector(`${name}.bias`);
    return { weight: Array.from(bias, (_, r) => row(r)), bias };
  };
  /** @param {number} i */
  const rest = (i) => ({
    out: linear(`${i}.out`),
    attentionNorm: norm(`${i}.attention_norm`),
    up: linear(`${i}.up`),
    down: linear(`${i}.down`),
    mlpNorm: norm(`${i}.mlp_norm`),
  });
  return {
    heads: config.heads,
    token: table("tokens"), // a sentence needs few of these rows, so they stay packed
    position: table("positions"),
    segment: tensors.segments && table("segments")(0),
    embeddingNorm: norm("embedding_norm"),
    layers: Array.from({ length: config.layers }, (_, i) => ({
      q: linear(`${i}.q`),
      k: linear(`${i}.k`),
      v: linear(`${i}.v`),
      rest: i + 1 < config.layers ? rest(i) : undefined,
    })),
  };
}

/**
 * @param {Manifest} manifest
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<TokenizerRules>}
 */
export function unpackRules(manifest, bytes) {
  const stream = new DecompressionStream("deflate");
  const writer = stream.writable.getWriter();
  // A fault in the data surfaces on the reading side.
  Promise.all([writer.write(bytes.slice(manifest.tokenizer)), writer.close()]).catch(() => {});
  return new Response(stream.readable).json();
}

/**
 * A function that turns one row of a packed matrix back into numbers.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {number[]} place
 */
function rowReader(bytes, [start, rows, columns]) {
  const gains = new Float32Array(bytes.buffer, start, columns);
  const steps = new Float32Array(bytes.buffer, start + 4 * columns, rows);
  const bits = bytes.subarray(start + 4 * (columns + rows));
  const codes = bits.subarray(rows);
  const firstBit = new Uint32Array(rows);
  for (let r = 1; r < rows; r++) firstBit[r] = firstBit[r - 1] + bits[r - 1] * columns;

  return (/** @type {number} */ r) => {
    const row = new Float32Array(columns);
    const largest = (1 << bits[r]) - 1;
    for (let c = 0, bit = firstBit[r]; c < columns; c++, bit += bits[r]) {
      const at = bit >>> 3;
      const window = codes[at] | (codes[at + 1] << 8) | (codes[at + 2] << 16);
      row[c] = (((window >> (bit & 7)) & largest) - largest / 2) * steps[r] * gains[c];
    }
    return row;
  };
}
