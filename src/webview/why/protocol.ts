// All traffic between the Why view and the extension.
import type { Question, WhyGraph } from "../../history/why/why-graph.js";

/** With neither a graph nor a problem, the log is being read. */
export interface WhyState {
  target: string;
  graph?: WhyGraph;
  problem?: string;
  canGoBack: boolean;
}

export interface WhyHost {
  state(): WhyState;
  /** Another question about the same fleet. */
  ask(question: Question): void;
  back(): void;
  again(): void;
  cancel(): void;
  showEvent(file: string, line: number): void;
  /** A state file, relative to the root. */
  openFile(file: string): void;
}

export interface WhyView {
  show(state: WhyState): void;
}
