import { messageOf } from "../../../base/refusal.js";
import { FLEET_FOLDER } from "../../../runtime/typescript/layout.js";
import type { Manifest } from "../../../runtime/typescript/manifest.js";
import type { Task } from "../../../runtime/typescript/tasks-api.js";
import { CATALOGUE_PIECE } from "../../../runtime/typescript/tasks-settings.js";
import { BoardReader } from "../../coordination/tasks.js";
import { coordinatedRuns, isPerRun, shownRun } from "../../state/coordinated-runs.js";
import { currentRun } from "../../state/live-invocations.js";
import type { FleetOutline } from "../../state/outline.js";
import { foldersAbove } from "../../state/scope.js";
import { EventFinder } from "../event-finder.js";
import { Follower } from "../follower.js";
import { firstProblems } from "../stretch.js";
import type { Board, BoardSource, TaskDetail, TaskHistory } from "./board-types.js";
import { columnsOf, taskDetail } from "./task-cards.js";
import { taskHistory } from "./task-events.js";

/** A fleet's own board, kept up to date. With no `chosen` run it follows the fleet from each run to the next. */
export class OwnBoard implements BoardSource {
  private readonly follower: Follower;
  private readonly events: EventFinder;
  private run: string;
  private reader: BoardReader;
  private runs: string[] = [];
  private failure?: string;
  private drawn?: { tasks: Task[]; board: Board };

  constructor(
    private readonly outline: FleetOutline,
    private readonly manifest: Manifest,
    private readonly chosen: string | undefined,
    onChange: () => void,
  ) {
    this.run = this.runToShow();
    this.reader = new BoardReader({ manifest, root: outline.root, run: this.run });
    this.events = new EventFinder(outline, onChange);
    this.follower = new Follower(outline.root, {
      folders: () => ["", FLEET_FOLDER, ...this.reader.folders.flatMap((folder) => foldersAbove(`${folder}/`))],
      refresh: (touched) => {
        if (!this.refresh(touched)) return;
        this.drawn = undefined;
        onChange();
      },
    });
  }

  board(): Board {
    return this.draw().board;
  }

  detail(id: string): TaskDetail | null {
    return taskDetail(id, this.draw().tasks, this.reader.statuses);
  }

  history(id: string): Promise<TaskHistory> {
    return taskHistory(this.events, id, this.isPerRun ? this.run : undefined);
  }

  dispose(): void {
    this.follower.dispose();
    this.events.dispose();
  }

  private get isPerRun(): boolean {
    return isPerRun(this.outline, CATALOGUE_PIECE);
  }

  private runToShow(): string {
    return this.chosen ?? shownRun(this.outline, currentRun(this.outline.root));
  }

  private refresh(touched: ReadonlySet<string> | undefined): boolean {
    const { outline, manifest } = this;
    const before = JSON.stringify([this.run, this.runs, this.failure]);
    let hasChanged = false;
    try {
      const run = this.runToShow();
      const isNew = run !== this.run;
      if (isNew) this.reader = new BoardReader({ manifest, root: outline.root, run: (this.run = run) });
      if (this.isPerRun && (isNew || !touched)) {
        const current = shownRun(outline, currentRun(outline.root));
        this.runs = [...new Set([current, ...coordinatedRuns(outline, CATALOGUE_PIECE), run])];
      }
      hasChanged = this.reader.refresh(isNew ? undefined : touched);
      this.failure = undefined;
    } catch (error) {
      this.failure = messageOf(error);
    }
    return hasChanged || before !== JSON.stringify([this.run, this.runs, this.failure]);
  }

  private draw(): { tasks: Task[]; board: Board } {
    if (this.drawn) return this.drawn;
    const { reader, runs, failure } = this;
    const tasks = reader.tasks();
    const notices = firstProblems([...(failure ? [failure] : []), ...reader.problems().map(({ message }) => message)]);
    const run = this.isPerRun ? this.run : null;
    const board = { columns: columnsOf(tasks, reader.statuses), runs, run, notices, isReading: false };
    return (this.drawn = { tasks, board });
  }
}
