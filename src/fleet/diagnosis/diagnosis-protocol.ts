import type { Question, WhyGraph } from "../../history/why/why-graph.js";
import type { CheckReport } from "./diagnosis.js";
import type { Subject } from "./subject.js";

/** What the worker does. */
export interface DiagnosisApi {
  /** Checks a fleet, and goes on doing so until it is dropped or followed anew. */
  follow(subject: Subject): void;
  drop(fleetId: string): void;
  explain(subject: Subject, question: Question): Promise<WhyGraph>;
}

export interface DiagnosisEvents {
  /** At first, and whenever the findings or the written files have changed. `problem` says why there are none to be had for now. */
  checked(fleetId: string, report: CheckReport, problem?: string): void;
}
