import type { FunctionComponent } from "preact";
import type { JsonPath } from "../../base/json-tree.js";
import type { Editor } from "./editor.js";

/** One entry in the editor's navigation. */
export interface Page {
  id: string;
  /** Its name in the navigation. */
  label: string;
  /** The question that it asks, or else its title. */
  heading: string;
  /** Why it matters, in a sentence. */
  why: string;
  Body: FunctionComponent;
  /** A codicon. A step without one is numbered. */
  icon?: string;
  /** Whether this part of the spec is edited here. Its findings count against the page. */
  shows?: (path: JsonPath) => boolean;
  /** How far the question is answered. */
  progress?: (editor: Editor) => Progress;
}

export interface Progress {
  /** `optional`: nothing is written, and nothing need be. */
  state: "answered" | "open" | "optional";
  summary: string;
}
