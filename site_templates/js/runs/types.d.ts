import type { Matrix } from "../maths/attention.js";

/** A text as a model reads it. Every list but `word_labels` has one item for each token. */
export interface Axis {
  ids: number[];
  labels: string[];
  spaces: boolean[];
  words: number[];
  special: boolean[];
  word_labels: string[];
}

export interface Layer {
  /** Null where the heads belong to no model, and so to no stack of layers. */
  number: number | null;
  heads: number;
  /** Fewer than `heads` when neighbouring heads share their keys and values. */
  keyHeads: number;
  d: number | null;
  causal: boolean;
  /** A sliding window: how far from a query its farthest key may be. */
  reach: number | null;
  /** The names of its two axes, which differ in cross-attention. */
  queries: string;
  keys: string;
}

/** A value of the state key `head`. Only heads.js looks inside one. */
export type HeadName = number | string;

export interface Head {
  name: HeadName;
  layer: Layer;
  index: number;
}

/** What a name stands for: one head, or the heads of a mean. Null stands for all. */
export interface HeadChoice {
  layer: Layer | null;
  index: number | null;
  members: Head[];
}

export interface HeadArrays {
  /** Before the mask. */
  scores: Matrix;
  /** Null when only the weights are known; the scores are then their logarithms. */
  d: number | null;
  Q?: Matrix;
  K?: Matrix;
  V?: Matrix;
}

/** What a model computed on one input. */
export interface Run {
  axes: Record<string, Axis>;
  layers: Layer[];
  /** With `scale`, the scores are divided by √d. */
  arrays(head: Head, scale: boolean): Promise<HeadArrays>;
  /** Called while the run is on show, to get its other heads ready between frames. */
  preload?(): void;
}

/** The state keys that choose a run. The last three belong to one kind of lab each. */
export interface RunInput {
  sentence: number;
  text: string;
  edits: string;
  projection: string;
  positions: boolean;
}

/** The state keys that turn a head's scores into weights. */
export interface Settings {
  temperature: number;
  scale: boolean;
  mask: string;
}

/** Where a lab's numbers come from. */
export interface Source {
  layers: Layer[];
  sentences: string[];
  /** Rejects with a RangeError if the input is not one that it can take. */
  run(input: RunInput): Promise<Run>;
  notes?(input: RunInput, choice: HeadChoice): string[];
  trained?: boolean;
  takesText?: boolean;
  /** What the author calls each head. */
  headLabels?: string[];
  /** The heads whose Q, K and V are baked, where not all are. */
  detail?: HeadName[];
}
