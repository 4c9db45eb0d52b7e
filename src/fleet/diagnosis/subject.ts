import { dirname } from "node:path";
import type { Step } from "../../history/checks/step.js";
import type { FieldMapping } from "../../log/log-types.js";
import type { Spec } from "../../spec/definition.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import { type Fleet, fleetOfFolder } from "../fleet.js";
import { type FleetOutline, outlineOf } from "../state/outline.js";
import { withImpliedPieces } from "./implied-pieces.js";

/** What is diagnosed, as plain data that can be sent to a worker. */
export interface Subject {
  outline: FleetOutline;
  /** Merged by time. */
  logs: string[];
  mapping: FieldMapping | undefined;
  /** The part of the spec that can be relied on. */
  spec: Spec | undefined;
  /** What is left unchecked, and why. */
  notes: string[];
  /** Leaves out the steps that somebody may not see, and may blank what the others say. It cannot go to a worker. */
  screen?: (step: Step) => boolean;
}

/** Mistakes in a design, after which the spec still says what its author meant. */
const STILL_MEANINGFUL = new Set(["multi-writer-unlocked", "initial-invalid", "unsafe-reset"]);

export function subjectOfFleet(fleet: Fleet, logs: string[] = [fleet.logFile]): Subject {
  const { loaded } = fleet;
  const { spec, notes } = soundPart(loaded);
  return { outline: withImpliedPieces(outlineOf(fleet), spec), logs, mapping: loaded?.spec.events.map, spec, notes };
}

/** Logs in one folder tell of the same files, as with a log for each agent. Those in others have files of their own. */
export function subjectsOfLogs(logs: readonly string[]): Subject[] {
  const byFolder = new Map<string, string[]>();
  for (const log of logs) byFolder.set(dirname(log), [...(byFolder.get(dirname(log)) ?? []), log]);
  return [...byFolder].map(([folder, inFolder]) => subjectOfFleet(fleetOfFolder(folder, inFolder[0]), inFolder));
}

/** A misspelt `writers` would make every write look forbidden, so whatever has an error is left out. */
function soundPart(loaded: LoadedSpec | undefined): Pick<Subject, "spec" | "notes"> {
  if (!loaded) return { spec: undefined, notes: [] };
  const errors = loaded.findings.filter(({ severity, rule }) => severity === "error" && !STILL_MEANINGFUL.has(rule));
  if (errors.length === 0) return { spec: loaded.spec, notes: [] };

  const advice = "To see why, run: fleetstate validate";
  if (errors.some(({ rule, path }) => path.length === 0 || rule === "spec-version" || path[0] === "$defs")) {
    return { spec: undefined, notes: [`${loaded.file} has errors, so nothing is checked against it. ${advice}`] };
  }
  const sound = <Value>(entries: Record<string, Value>, ...parent: string[]): Record<string, Value> =>
    Object.fromEntries(
      Object.entries(entries).filter(
        ([name]) => !errors.some(({ path }) => [...parent, name].every((step, index) => path[index] === step)),
      ),
    );
  const { state, events, memory } = loaded.spec;
  const { tasks, knowledge, phases, handoffs } = sound<unknown>(loaded.spec) as Partial<Spec>;
  const types = sound(events.types, "events", "types");
  const fields = sound(events.fields, "events", "fields");
  return {
    spec: {
      ...loaded.spec,
      tasks,
      knowledge,
      phases,
      handoffs,
      memory: sound(memory, "memory"),
      state: sound(state, "state"),
      events: { ...events, types, fields },
    },
    notes: [`${loaded.file} has errors, and nothing is checked against the parts that have them. ${advice}`],
  };
}
