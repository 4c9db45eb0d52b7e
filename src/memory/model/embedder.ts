export type TextKind = "query" | "document";

/** A model that is ready to use. A failure is a `Refusal` that says why. */
export interface Embedder {
  /** Changes whenever the vectors of documents would. */
  id: string;
  /** How many documents to give it at once. */
  batchSize: number;
  /** Vectors of length 1, in the order of the texts. */
  embed(texts: readonly string[], kind: TextKind): Promise<Float32Array[]>;
}

export function unitVector(values: ArrayLike<number>): Float32Array {
  const vector = Float32Array.from(values);
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  return length > 0 && Number.isFinite(length) ? vector.map((value) => value / length) : vector.fill(0);
}
