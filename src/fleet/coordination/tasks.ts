import { basename } from "node:path/posix";
import { FleetError } from "../../runtime/typescript/errors.js";
import { TaskBoard } from "../../runtime/typescript/task-board.js";
import { countTasks, type TaskCounts, taskFilter, TaskList } from "../../runtime/typescript/task-list.js";
import type { Task, TaskFilter, Tasks } from "../../runtime/typescript/tasks-api.js";
import { CATALOGUE_PIECE, type StatusSettings, type TasksSettings } from "../../runtime/typescript/tasks-settings.js";
import { reportingLines } from "./line-problems.js";
import { asOperator, type RunPlace, settingsOf, sourceOf } from "./run-place.js";

export interface BoardProblem {
  /** Relative to the root. */
  file: string;
  message: string;
}

/** One run's board, for a view that is kept open. It takes no lock and writes nothing. */
export class BoardReader {
  /** The columns, in order. */
  readonly statuses: readonly StatusSettings[];
  /** The folders to watch, relative to the root. A lease ends with no change to them, so refresh on a timer too. */
  readonly folders: readonly string[];
  private readonly board: TaskBoard;
  private readonly list: TaskList;
  private readonly items: string;
  /** The lines of the catalogue that were skipped, and the graph that lacks them. */
  private skipped: { graph: unknown; message: string }[] = [];
  private failure: FleetError | undefined;

  constructor(place: RunPlace) {
    const settings = settingsOf<TasksSettings>(place, "tasks");
    const source = sourceOf(place.manifest, place.root);
    const catalogue = source.type(CATALOGUE_PIECE).fileOf(place.run, undefined).path;
    const skip = (message: string): void => void this.skipped.push({ graph: this.board.index.graph, message });
    this.board = new TaskBoard(settings, { ...source, ...reportingLines(catalogue, skip) }, place.run);
    this.list = new TaskList(this.board);
    const { folder } = this.board.index;
    this.items = `${folder}/items`;
    this.statuses = settings.statuses;
    this.folders = [folder, this.items, `${folder}/.index`];
  }

  /**
   * Whether anything has changed. With `touched` (paths from the root, perhaps none), it reads those and what agents
   * have changed since. Without it, it reads every task's file.
   */
  refresh(touched?: Iterable<string>): boolean {
    const stateOf = () => JSON.stringify([this.list.version, this.problems()]);
    const before = stateOf();
    const files = touched && [...touched].filter((path) => path.startsWith(`${this.items}/`));
    try {
      this.list.refresh(files?.map((path) => basename(path, ".json")) ?? "all");
      this.failure = undefined;
    } catch (error) {
      if (!(error instanceof FleetError)) throw error;
      this.failure = error;
    }
    this.skipped = this.skipped.filter(({ graph }) => graph === this.board.index.graph);
    return stateOf() !== before;
  }

  /** As of the last refresh, in the order in which they were added. A dead agent's task is shown as returned. */
  tasks(filter: TaskFilter = {}): Task[] {
    return this.list.select(taskFilter(this.board.rules, filter));
  }

  counts(): TaskCounts {
    return countTasks(this.board.rules, this.tasks());
  }

  /** What could not be read, and is left out. */
  problems(): BoardProblem[] {
    const ofCatalogue = [...this.skipped, ...(this.failure ? [this.failure] : [])];
    return [
      ...[...new Set(ofCatalogue.map(({ message }) => message))].map((message) => ({
        file: this.board.cataloguePath,
        message,
      })),
      ...Array.from(this.list.problems, ([key, { message }]) => ({ file: `${this.items}/${key}.json`, message })),
    ];
  }
}

/** A person's calls on the board. They need not be a task's assignee, and keep to the spec's moves. */
export async function operateBoard<T>(place: RunPlace, act: (tasks: Tasks) => Promise<T>): Promise<T> {
  settingsOf(place, "tasks");
  return asOperator(place, (me) => act(me.tasks!));
}
