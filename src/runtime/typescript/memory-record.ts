/** A line of a collection's file: a memory, which has `id` and `text`, or the end of one, which has `forgets`. */
export interface MemoryRecord {
  format?: number;
  id?: string;
  text?: string;
  forgets?: string;
  agent?: string | null;
  run?: string | null;
  time?: string | number;
  tags?: string[];
  importance?: number;
  supersedes?: string[];
}

/** The implied piece that is a collection's file. */
export function memoryPiece(collection: string): `@memory/${string}` {
  return `@memory/${collection}`;
}

/** The memories that a record forgets or supersedes. */
export function endedBy({ forgets, supersedes = [] }: MemoryRecord): string[] {
  return forgets === undefined ? supersedes : [forgets, ...supersedes];
}
