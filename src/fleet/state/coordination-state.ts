import { statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../base/refusal.js";
import { orNothing } from "../../base/or-nothing.js";
import type { Conflict } from "../../runtime/typescript/knowledge-api.js";
import type { Manifest } from "../../runtime/typescript/manifest.js";
import { memoryPiece } from "../../runtime/typescript/memory-record.js";
import { PHASE_PIECE } from "../../runtime/typescript/phases-settings.js";
import { HandoffsReader, type ShownHandoff } from "../coordination/handoffs.js";
import { KnowledgeReader } from "../coordination/knowledge.js";
import { readPhase } from "../coordination/phases.js";
import { BoardReader } from "../coordination/tasks.js";
import { returnOf } from "../views/board/task-cards.js";
import { timeOf } from "../views/stretch.js";
import { isPerRun } from "./coordinated-runs.js";
import type { LogDigest } from "./log-digest.js";
import type { LoggedMove } from "./logged-phases.js";
import type { FleetOutline } from "./outline.js";

export const MEMORY_PIECES = memoryPiece("");
/** Reading every task's file finds only what was edited by hand and not reported, so it gets a fiftieth of the time. */
const REREAD_FACTOR = 50;

export interface PhaseState {
  name: string;
  since: number | null;
  agent: string | null;
  note: string | null;
  next: string[];
  moves: LoggedMove[];
  mayLackMoves: boolean;
}

/** What the sections of a spec hold, summed up. A section that is off, or cannot be read, is unset. */
export interface Coordination {
  run: string;
  tasks?: { total: number; returned: number; statuses: { name: string; kind: string; count: number }[] };
  knowledge?: { facts: number; gaps: number; conflicts: Conflict[] };
  phase?: PhaseState;
  handoffs?: ShownHandoff[];
  /** By the piece's name. One that was never written is missing. */
  memory: Map<string, { size: number; modified: number }>;
  /** What could not be read. */
  problems: Partial<Record<Part, string[]>>;
}

export type Part = "tasks" | "knowledge" | "phase" | "handoffs";

/** Keeps the read models of one run, so that each snapshot reads only what is new. */
export class CoordinationReader {
  private last?: Coordination;
  private board?: BoardReader;
  private rereadAt = 0;
  private handoffs?: HandoffsReader;
  private knowledge?: KnowledgeReader;

  constructor(
    private readonly outline: FleetOutline,
    private readonly log: LogDigest,
  ) {}

  read(run: string, touched: ReadonlySet<string> | undefined): Coordination {
    const { manifest } = this.outline;
    if (run !== this.last?.run) this.board = this.handoffs = undefined;
    const state: Coordination = { run, memory: this.memory(), problems: {} };
    const attempt = (part: Part, isOn: unknown, read: (manifest: Manifest) => string[]): void => {
      try {
        if (manifest && isOn) state.problems[part] = read(manifest);
      } catch (error) {
        state.problems[part] = [messageOf(error)];
      }
    };
    const { tasks, knowledge, phases, handoffs } = manifest?.sections ?? {};
    attempt("tasks", tasks, (on) => this.readTasks(on, state, touched));
    attempt("knowledge", knowledge, (on) => this.readKnowledge(on, state));
    attempt("phase", phases, (on) => this.readPhase(on, state));
    attempt("handoffs", handoffs, (on) => this.readHandoffs(on, state));
    return (this.last = state);
  }

  private readTasks(manifest: Manifest, state: Coordination, touched: ReadonlySet<string> | undefined): string[] {
    const isNew = !this.board;
    const board = (this.board ??= new BoardReader({ manifest, root: this.outline.root, run: state.run }));
    const began = performance.now();
    const isThorough = isNew || (!touched && began >= this.rereadAt);
    const hasChanged = board.refresh(isThorough ? undefined : (touched ?? []));
    if (isThorough) this.rereadAt = began + (performance.now() - began) * REREAD_FACTOR;
    state.tasks = hasChanged || isNew ? undefined : this.last?.tasks;
    if (!state.tasks) {
      const tasks = board.tasks();
      const counts = new Map<string, number>();
      for (const { status } of tasks) counts.set(status, (counts.get(status) ?? 0) + 1);
      const statuses = board.statuses.map(({ name, kind }) => ({ name, kind, count: counts.get(name) ?? 0 }));
      const returned = tasks.filter((task) => returnOf(task, board.statuses)).length;
      state.tasks = { total: tasks.length, returned, statuses };
    }
    return board.problems().map(({ message }) => message);
  }

  private readKnowledge(manifest: Manifest, state: Coordination): string[] {
    const reader = (this.knowledge ??= new KnowledgeReader(manifest, this.outline.root));
    state.knowledge = reader.refresh() ? undefined : this.last?.knowledge;
    state.knowledge ??= { facts: reader.facts().length, gaps: reader.gaps().length, conflicts: reader.conflicts() };
    return reader.problems;
  }

  private readPhase(manifest: Manifest, state: Coordination): string[] {
    const { run } = state;
    const { phase: name, since, agent, note, moves: legal } = readPhase({ manifest, root: this.outline.root, run });
    const moves = this.log.phases.of(isPerRun(this.outline, PHASE_PIECE) ? run : undefined);
    const mayLackMoves = since !== null && (this.log.phases.isPartial || moves.length === 0);
    state.phase = { name, since: timeOf(since), agent, note, next: legal.map(({ to }) => to), moves, mayLackMoves };
    return [];
  }

  private readHandoffs(manifest: Manifest, state: Coordination): string[] {
    const reader = (this.handoffs ??= new HandoffsReader(manifest, this.outline.root, state.run));
    reader.refresh();
    state.handoffs = reader.list();
    return reader.problems;
  }

  private memory(): Coordination["memory"] {
    const { implied, root } = this.outline;
    return new Map(
      implied.flatMap(({ name, template, escapes }) => {
        const stats = name.startsWith(MEMORY_PIECES) && !escapes && orNothing(() => statSync(join(root, template)));
        return stats ? [[name, { size: stats.size, modified: stats.mtimeMs }]] : [];
      }),
    );
  }
}
