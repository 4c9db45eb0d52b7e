/** Where the tree stands in the past. */
export interface TravelState {
  when: string;
  run?: string;
  /** Counts from 0, and is -1 before the first. */
  step: number;
  steps: number;
  summary: string;
  /** Whether rollback and fork are open to this fleet in this window. */
  mayChange: boolean;
}

export interface TravelHost {
  /** Null while the tree shows the present. */
  state(): TravelState | null;
  /** Resolves once the tree has caught up with the last step that was asked for. */
  goTo(step: number): Promise<void>;
  backToNow(): void;
  rollBack(): void;
  fork(): void;
}

export interface TravelView {
  show(state: TravelState | null): void;
}
