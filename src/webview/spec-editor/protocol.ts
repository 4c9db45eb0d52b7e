import type { JsonPath } from "../../base/json-tree.js";
import type { DriftReport } from "../../fleet/drift/drift-types.js";
import type { Defaults } from "../../spec/design/defaults.js";
import type { SpecEdit } from "../../spec/edits/spec-edit.js";

export interface Opening {
  text: string;
  /** The answers that were given to the three questions. */
  answers: Partial<Defaults>;
}

export interface EditResult {
  /** The document's text afterwards, whether or not the edits were made. */
  text: string;
  /** Why they were not. */
  refusal?: string;
}

/** What the forms ask of the extension. */
export interface EditorHost {
  open(): Opening;
  /** Makes the edits as one step of undo. Calls take effect in the order made. */
  edit(edits: SpecEdit[]): Promise<EditResult>;
  travel(direction: "undo" | "redo"): Promise<void>;
  /** Fills a blank document with the smallest spec. */
  startSpec(): Promise<void>;
  keepAnswers(answers: Partial<Defaults>): Promise<void>;
  /** The findings that need the disk, which the forms cannot see. Undefined if a later call has overtaken this one. */
  compareWithDisk(): Promise<DriftReport | undefined>;
  /** Opens a file that a finding names as its evidence. */
  showEvidence(file: string, line: number): Promise<void>;
  /** Opens the text beside the forms. Lines and columns count from 1. */
  showText(line: number, column: number): Promise<void>;
  generate(): Promise<void>;
  exportDesign(): Promise<void>;
  copy(text: string): Promise<void>;
}

/** What the extension asks of the forms. */
export interface EditorView {
  showText(text: string): void;
  /** The finding at this path has been pointed at in Problems. */
  pointAt(path: JsonPath): void;
  /** Settles once all that has been typed is in the document. */
  flush(): Promise<void>;
}
