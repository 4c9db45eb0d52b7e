/** Something on disk that a corpus mirrors. */
export interface Source {
  /** Brings the corpus up to date. */
  refresh(): void;
  /** What could not be read. */
  problems(): SourceProblem[];
}

export interface SourceProblem {
  message: string;
  /** Only its readers are told. */
  piece?: string;
}
