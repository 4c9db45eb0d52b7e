import type { BirpcReturn } from "birpc";

/** What a live view is about: a fleet, or a log that stands alone. */
export interface Subject {
  fleetId?: string;
  file?: string;
}

export interface LiveHost {
  /** The view saves it, and VS Code hands it back when the window is reloaded. */
  subject(): Subject;
  openSpec(): void;
  showEvents(place: { query?: string; file?: string; line?: number }): void;
}

export interface LiveView {
  changed(): void;
}

/** A host's functions as its view calls them. */
export type Remote<Host extends LiveHost> = BirpcReturn<Host, LiveView>;
