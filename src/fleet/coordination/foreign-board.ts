import { existsSync } from "node:fs";
import { recordText } from "../../log/dialect/log-event.js";
import { LogFollower } from "../../log/log-follower.js";
import type { FieldMapping } from "../../log/log-types.js";
import { quoteField, quoteValue } from "../../log/query/edit-query.js";
import { readTail } from "../../log/read-events.js";
import { layoutJson } from "../../log/records/layout-json.js";
import { openLog } from "../../log/records/log-file.js";
import { leavesOf } from "../../log/records/parse-json.js";
import type { Board, BoardSource, Card, TaskDetail, TaskHistory } from "../views/board/board-types.js";
import { clipped } from "../views/stretch.js";
import { inBoardOrder } from "./foreign-statuses.js";
import { type ForeignTask, ForeignTasks } from "./foreign-tasks.js";
import type { TransitionFields } from "./foreign-transition.js";

const LONGEST_RECORD = 20_000;
const MAX_FIELDS = 300;
const NO_LINKS = { total: 0, from: 0, items: [] };

export interface ForeignLog {
  file: string;
  mapping?: FieldMapping;
  fields?: TransitionFields;
}

/** A board drawn from any log of transitions, kept up to date. With no `run`, a task stands where its last run left it. */
export class ForeignBoard implements BoardSource {
  readonly ready: Promise<void>;
  private readonly follower: LogFollower;
  private fold: ForeignTasks;
  private drawn?: Board;
  private problem?: string;
  private isReading = true;

  constructor(
    private readonly log: ForeignLog,
    private readonly run: string | undefined,
    onChange: () => void,
  ) {
    const changed = (problem?: string): void => {
      this.problem = problem;
      this.drawn = undefined;
      onChange();
    };
    this.fold = new ForeignTasks(run, log.fields);
    this.follower = new LogFollower(log.file, {
      mapping: log.mapping,
      onEntries: (entries) => {
        for (const entry of entries) this.fold.add(entry);
        changed();
      },
      onReset: () => {
        this.fold = new ForeignTasks(run, log.fields);
        changed();
      },
      onProblem: changed,
    });
    this.ready = this.follower.ready.then(() => {
      this.isReading = false;
      changed(this.problem);
    });
  }

  board(): Board {
    return (this.drawn ??= this.draw());
  }

  async detail(id: string): Promise<TaskDetail | null> {
    const task = this.fold.tasks.get(id);
    if (!task) return null;
    const { to, offset, length } = task.moves.at(-1)!;
    using file = (await openLog(this.log.file))?.file;
    const record = recordText(file?.read(offset, length).toString() ?? "");
    return {
      card: cardOf(task),
      status: to.name,
      kind: to.known ?? "other",
      facts: [],
      bodies: record ? [["Last transition", clipped(layoutJson(record, "  "), LONGEST_RECORD)]] : [],
      dependsOn: NO_LINKS,
      neededBy: NO_LINKS,
      actions: [],
      holder: null,
    };
  }

  history(id: string): TaskHistory {
    const { moves = [], earlier = 0, idField = "task" } = this.fold.tasks.get(id) ?? {};
    const field = idField.startsWith("payload.") ? idField : `payload.${idField}`;
    return {
      moves: moves.map(({ from, to, agent = null, time = null, line }) => {
        const text = from ? `${from.name} → ${to.name}` : to.name;
        return { text, note: null, agent, time, file: this.log.file, line };
      }),
      earlier,
      query: `${quoteField(field)}:${quoteValue(id)}${this.run === undefined ? "" : ` run:${quoteValue(this.run)}`}`,
    };
  }

  dispose(): void {
    this.follower.dispose();
  }

  private draw(): Board {
    const { tasks, statuses, runs, notices } = this.fold;
    const cards = new Map(inBoardOrder(statuses.values()).map((status) => [status, [] as Card[]]));
    for (const task of tasks.values()) cards.get(task.moves.at(-1)!.to)!.push(cardOf(task));
    const problem = this.problem ?? (existsSync(this.log.file) ? undefined : `${this.log.file} does not exist.`);
    return {
      columns: [...cards].map(([{ name, known }, own]) => ({
        status: name,
        kind: known ?? "other",
        cards: own.reverse(),
      })),
      runs: runs.size > 1 || this.run !== undefined ? [...runs].reverse() : [],
      run: this.run ?? null,
      notices: problem === undefined ? notices : [problem, ...notices],
      isReading: this.isReading,
    };
  }
}

function cardOf({ id, title = "", error, attempts, moves }: ForeignTask): Card {
  const { agent = null, time = null } = moves.at(-1)!;
  return {
    id,
    description: title,
    assignee: agent,
    progress: null,
    priority: 0,
    attempts,
    blockedBy: [],
    returned: null,
    error: error ?? null,
    updatedAt: time,
  };
}

/** The fields at the end of a log that could name a task or a status, with an example of each. */
export async function fieldsOf(file: string): Promise<[path: string, example: string][]> {
  const examples = new Map<string, string>();
  for (const entry of await readTail(file)) {
    for (const [path, value] of entry.kind === "event" ? leavesOf(entry.record, "", 4) : []) {
      const isName = typeof value === "string" || typeof value === "number";
      if (isName && examples.size < MAX_FIELDS) examples.set(path, clipped(String(value), 60));
    }
  }
  return [...examples];
}
