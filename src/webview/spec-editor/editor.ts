import type { BirpcReturn } from "birpc";
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { JsonPath } from "../../base/json-tree.js";
import type { Defaults } from "../../spec/design/defaults.js";
import type { SpecFinding } from "../../spec/problem.js";
import type { Navigator, Place } from "./navigator.js";
import type { EditorHost, EditorView } from "./protocol.js";
import type { SpecStore, Version } from "./spec-store.js";

/** What every part of the forms can see and do. */
export interface Editor extends Version {
  store: SpecStore;
  host: BirpcReturn<EditorHost, EditorView>;
  navigator: Navigator;
  /** Whether the forms refuse edits, because the text cannot be understood. */
  blocked: boolean;
  /** The findings at this path or inside it. */
  findingsUnder: (path: JsonPath) => SpecFinding[];
  answers: Partial<Defaults>;
  answer: (answers: Partial<Defaults>) => void;
}

export const EditorContext = createContext<Editor>(undefined as never);

export function useEditor(): Editor {
  return useContext(EditorContext);
}

export function isWithin(path: JsonPath | undefined, outer: JsonPath): boolean {
  return path !== undefined && outer.every((step, index) => path[index] === step);
}

/** Whether a folded part is open. It opens by itself when the user is taken to a place that it `holds`. */
export function useFold(holds: (path: JsonPath) => boolean, initially = false): [boolean, (open: boolean) => void] {
  const { place } = useEditor().navigator;
  const [chosen, choose] = useState<{ open: boolean; at?: Place }>({ open: initially });
  const wanted = chosen.at !== place && place.path !== undefined && holds(place.path);
  return [wanted || chosen.open, (open) => choose({ open, at: place })];
}

export function indexFindings(findings: SpecFinding[]): Editor["findingsUnder"] {
  const index = new Map<string, SpecFinding[]>();
  for (const finding of findings) {
    for (let length = 0; length <= finding.path.length; length++) {
      const key = JSON.stringify(finding.path.slice(0, length));
      const list = index.get(key) ?? [];
      index.set(key, list);
      list.push(finding);
    }
  }
  return (path) => index.get(JSON.stringify(path)) ?? [];
}
