// All traffic between the knowledge view and the extension.
import type {
  Graph,
  GraphQuestion,
  Selection,
  SlotDetail,
  Tab,
  Table,
  TableQuestion,
} from "../../fleet/views/knowledge/knowledge-types.js";
import type { LiveHost, Remote } from "../kit/protocol.js";

export interface KnowledgeFrame extends Table {
  isTrusted: boolean;
  /** Where the command that last showed the view wanted it to go. `serial` tells one such wish from the next. */
  destination: { serial: number; tab: Tab; selected?: Selection } | null;
}

export interface KnowledgeHost extends LiveHost {
  table(question: TableQuestion): Promise<KnowledgeFrame>;
  graph(question: GraphQuestion): Promise<Graph>;
  detail(selection: Selection): Promise<SlotDetail>;
  /** `json` is the value that wins. */
  settle(conflict: string, selection: Selection, json: string): void;
  retract(fact: string, statement: string): void;
}

export type Host = Remote<KnowledgeHost>;
