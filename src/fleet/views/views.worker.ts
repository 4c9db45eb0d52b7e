import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { Refusal } from "../../base/refusal.js";
import { channelTo } from "../../base/worker-thread.js";
import type { Manifest } from "../../runtime/typescript/manifest.js";
import { fieldsOf, ForeignBoard } from "../coordination/foreign-board.js";
import { HandoffsReader } from "../coordination/handoffs.js";
import { retractFact, settleConflict } from "../coordination/knowledge.js";
import { operateBoard } from "../coordination/tasks.js";
import { shownRun } from "../state/coordinated-runs.js";
import { currentRun } from "../state/live-invocations.js";
import type { FleetOutline } from "../state/outline.js";
import { pageOf } from "./board/board-pages.js";
import type { BoardSource } from "./board/board-types.js";
import { OwnBoard } from "./board/own-board.js";
import { LiveKnowledge } from "./knowledge/live-knowledge.js";
import { graphOf } from "./knowledge/neighbourhood.js";
import { LiveMemory } from "./memory/live-memory.js";
import { forget, remember } from "./memory/memory-changes.js";
import type { ViewCalls, ViewEvents } from "./views-protocol.js";

const SHORTEST_REST_MS = 150;
/** Drawing a busy view anew takes a fifth of a core at most. */
const REST_FACTOR = 4;

let board: BoardSource | undefined;
let knowledge: LiveKnowledge | undefined;
let memory: LiveMemory | undefined;
let notice: NodeJS.Timeout | undefined;
let restUntil = 0;

const calls: ViewCalls = {
  openBoard(of, run) {
    board?.dispose();
    board = undefined;
    board =
      "log" in of
        ? new ForeignBoard(of.log, run, changed)
        : new OwnBoard(of.outline, manifestOf(of.outline), run, changed);
  },
  boardPage: (question) => paced(() => pageOf(board!.board(), question)),
  task: async (id) => board!.detail(id),
  taskHistory: async (id) => board!.history(id),
  fieldsOf,

  openKnowledge(outline) {
    knowledge?.dispose();
    knowledge = undefined;
    knowledge = new LiveKnowledge(manifestOf(outline), outline.root, changed);
  },
  table: (question) => paced(() => knowledge!.known.table(question)),
  graph: (question) => paced(() => graphOf(knowledge!.known, question)),
  slot: (selection) => knowledge!.detail(selection),

  openMemory(outline) {
    memory?.dispose();
    memory = undefined;
    const isOff = outline.implied.length === 0 && outline.spec?.errors.length === 0;
    if (!isOff) memory = new LiveMemory(outline, manifestOf(outline), changed);
  },
  memoryPage: (question, use) => paced(() => memory?.page(question, use) ?? { collections: [], shown: null }),
  memory: (collection, id) => memory?.detail(collection, id) ?? null,
  recalls: (collection, id) => memory!.recalls(collection, id),
  closeSearch: () => memory?.closeSearch(),

  handoffs: (outline, run = runOf(outline)) => ({ run, handoffs: handoffsOf(outline, run).list() }),
  packet(outline, run = runOf(outline), id) {
    const packet = handoffsOf(outline, run).packet(id);
    if (!packet) throw new Refusal(`Run ${run} of ${outline.name} has no handoff ${id}.`);
    return packet;
  },

  async changeTask(outline, run, { action, id, holder }) {
    await operateBoard({ manifest: manifestOf(outline), root: outline.root, run: run ?? runOf(outline) }, (tasks) =>
      action === "retry" ? tasks.retry(id) : tasks.release(id, { invocationId: holder ?? undefined }),
    );
  },
  settle: async (outline, conflict, json, reason) =>
    (await settleConflict(manifestOf(outline), outline.root, conflict, JSON.parse(json), reason)) === null,
  async retract(outline, fact, reason) {
    await retractFact(manifestOf(outline), outline.root, fact, reason);
  },
  remember: (outline, collection, added) => remember(manifestOf(outline), outline.root, collection, added),
  forget: (outline, collection, id) => forget(manifestOf(outline), outline.root, collection, id),
};

const host = createBirpc<ViewEvents, ViewCalls>(calls, { ...channelTo(parentPort!), eventNames: ["changed"] });

function changed(): void {
  const tell = (): void => {
    notice = undefined;
    restUntil = performance.now() + SHORTEST_REST_MS;
    void host.changed();
  };
  notice ??= setTimeout(tell, Math.max(0, restUntil - performance.now()));
}

function paced<Answer>(work: () => Answer): Answer {
  const began = performance.now();
  const answer = work();
  restUntil = Math.max(restUntil, performance.now() + (performance.now() - began) * REST_FACTOR);
  return answer;
}

function manifestOf({ manifest, name }: FleetOutline): Manifest {
  if (!manifest) throw new Refusal(`The spec of ${name} has errors, or no longer has this section. Open it to see.`);
  return manifest;
}

function runOf(outline: FleetOutline): string {
  return shownRun(outline, currentRun(outline.root));
}

function handoffsOf(outline: FleetOutline, run: string): HandoffsReader {
  const reader = new HandoffsReader(manifestOf(outline), outline.root, run);
  reader.refresh();
  return reader;
}
