import type { FlowLayer, Token } from "../runs/types.js";
import type { Output } from "../state/types.js";

/** One token's way through the model: all that the picture is drawn from. */
export interface Journey {
  output: Output;
  text: string;
  tokens: { label: string; special: boolean }[];
  /** The token whose stream is followed. */
  position: number;
  embedding: number;
  layers: Stop[];
  /** The model's answers, most likely first. Labels are as they are shown, here and in the lens. */
  top: Token[];
  /** The layer whose heads are on show, and the one of them that is chosen. */
  open: number | null;
  head: number | null;
}

export interface Stop extends FlowLayer {
  /** Whether the lab has its weights, so that it can be opened. */
  held: boolean;
  /** The heads that are switched off. */
  off: number[];
}

/** What can be pointed at: a token, a layer, or a head of the open layer. */
export type Target = { token?: number; layer?: number; head?: number };

/** What every section of the picture is drawn from, so that the stream lines up. */
export interface Plan extends Journey {
  width: number;
  /** The middle of the stream, and the left of the lens, in pixels. */
  stream: number;
  lens: number;
  /** The pixels that stand for a vector's length. */
  size(length: number): number;
  lit: Target;
}
