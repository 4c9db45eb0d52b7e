// All traffic between the task board and the extension.
import type {
  BoardPage,
  BoardQuestion,
  TaskAction,
  TaskDetail,
  TaskHistory,
} from "../../fleet/views/board/board-types.js";
import type { LiveHost, Remote } from "../kit/protocol.js";

export interface BoardFrame extends BoardPage {
  /** The name of the log that it is drawn from, unless it is a fleet's own board. */
  log: string | null;
  isTrusted: boolean;
}

export interface BoardHost extends LiveHost {
  page(question: BoardQuestion): Promise<BoardFrame>;
  detail(id: string): Promise<TaskDetail | null>;
  history(id: string): Promise<TaskHistory>;
  /** `null` follows the current run, or for a log shows all. */
  chooseRun(run: string | null): void;
  chooseFields(): void;
  /** `holder` is the invocation that the person saw it with. */
  act(action: TaskAction, id: string, holder: string | null): void;
}

export type Host = Remote<BoardHost>;
