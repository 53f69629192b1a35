import type { Axis } from "../runs/types.js";

/** What models/packing/quantised.py says about a packed model. */
export interface Manifest {
  config: { layers: number; heads: number; epsilon: number };
  maxTokens: number;
  /** Where each tensor starts, and its shape. */
  tensors: Record<string, number[]>;
  /** Where the deflated `TokenizerRules` start. */
  tokenizer: number;
  bytes: number;
}

/** A tokenizer, as models/packing/wordpiece.py describes it. */
export interface TokenizerRules {
  vocabulary: string[];
  special: Record<string, number>;
  before: number[];
  after: number[];
  unknown: number;
  prefix: string;
  longestWord: number;
  changed: Record<string, string>;
  /** Patterns for one character. */
  dropped: string;
  alone: string;
  spaces: string;
}

/** A token and the characters it stands for. One that the tokenizer added stands for none. */
export interface Piece {
  id: number;
  start: number;
  end: number;
  special?: boolean;
  /** It is a later piece of the same word as the token before. */
  continues?: boolean;
}

export type Rows = Float32Array[];
/** `weight` is [out, in]. */
export type Linear = { weight: Rows; bias: Float32Array };
export type Norm = { gain: Float32Array; bias: Float32Array; epsilon: number };

export interface BertLayer {
  q: Linear;
  k: Linear;
  v: Linear;
  /** Absent from the last layer, whose output nothing reads. */
  rest?: { out: Linear; attentionNorm: Norm; up: Linear; down: Linear; mlpNorm: Norm };
}

export interface Bert {
  heads: number;
  token(id: number): Float32Array;
  position(index: number): Float32Array;
  segment?: Float32Array;
  embeddingNorm: Norm;
  layers: BertLayer[];
}

export interface Result {
  tokens: Axis;
  /** Each is [n, heads·d], row by row. */
  layers: { q: Float32Array; k: Float32Array; v: Float32Array }[];
}

export type Request = { manifest: Manifest } | { chunk: string } | { text: string };
export type Reply = { result?: Result; error?: string; tokens?: number; loaded?: boolean };
