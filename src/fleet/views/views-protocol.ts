import type { Handoff, Packet } from "../../runtime/typescript/handoffs-api.js";
import type { ForeignLog } from "../coordination/foreign-board.js";
import type { FleetOutline } from "../state/outline.js";
import type { BoardPage, BoardQuestion, TaskAction, TaskDetail, TaskHistory } from "./board/board-types.js";
import type { Graph, GraphQuestion, Selection, SlotDetail, Table, TableQuestion } from "./knowledge/knowledge-types.js";
import type {
  MemoryDetail,
  MemoryPage,
  MemoryQuestion,
  ModelUse,
  NewMemory,
  Recalls,
} from "./memory/memory-view-types.js";

/** Each view has a worker that holds its tasks, facts or memories, and pulls what it has in sight. */
export interface ViewCalls {
  openBoard: (of: { outline: FleetOutline } | { log: ForeignLog }, run: string | undefined) => void;
  boardPage: (question: BoardQuestion) => BoardPage;
  task: (id: string) => Promise<TaskDetail | null>;
  taskHistory: (id: string) => Promise<TaskHistory>;
  /** The paths of a log's fields, with an example of each. */
  fieldsOf: (file: string) => Promise<[path: string, example: string][]>;

  openKnowledge: (outline: FleetOutline) => void;
  table: (question: TableQuestion) => Table;
  graph: (question: GraphQuestion) => Graph;
  slot: (selection: Selection) => SlotDetail;

  openMemory: (outline: FleetOutline) => void;
  memoryPage: (question: MemoryQuestion, use: ModelUse) => MemoryPage;
  memory: (collection: string, id: string) => MemoryDetail | null;
  recalls: (collection: string, id: string) => Promise<Recalls>;
  closeSearch: () => void;

  /** With no run, those of the run that the tree shows. */
  handoffs: (outline: FleetOutline, run: string | undefined) => { run: string; handoffs: Handoff[] };
  packet: (outline: FleetOutline, run: string | undefined, id: string) => Packet;

  changeTask: (outline: FleetOutline, run: string | null, change: TaskChange) => Promise<void>;
  /** Gives whether the conflict is closed, which it is not if another value has come since. */
  settle: (outline: FleetOutline, conflict: string, json: string, reason: string | undefined) => Promise<boolean>;
  retract: (outline: FleetOutline, fact: string, reason: string | undefined) => Promise<void>;
  remember: (outline: FleetOutline, collection: string, memory: NewMemory) => Promise<string>;
  /** False if it had ended already. */
  forget: (outline: FleetOutline, collection: string, id: string) => Promise<boolean>;
}

export interface TaskChange {
  action: TaskAction;
  id: string;
  holder: string | null;
}

export interface ViewEvents {
  changed: () => void;
}
