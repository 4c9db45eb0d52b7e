import { statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { countOf } from "../../base/quantities.js";
import { isReallyInside } from "../../base/real-path.js";
import { Refusal } from "../../base/refusal.js";
import { orNothing } from "../../base/or-nothing.js";
import { findLogs, segmentsOf } from "../../log/find-logs.js";
import { readTail } from "../../log/read-events.js";
import { SPEC_VERSION, type WrittenSpec } from "../../spec/definition.js";
import { type Comment, commentedText } from "../../spec/infer/commented-text.js";
import { claimOf } from "../../spec/rules/claims.js";
import { nameFault } from "../../spec/rules/names.js";
import { reservedFault } from "../../spec/rules/path-collision.js";
import { pathFault } from "../../spec/rules/paths.js";
import { fleetOfFolder } from "../fleet.js";
import { isStateFile } from "../folder-names.js";
import { outlineOf } from "../state/outline.js";
import { draftEvents } from "./draft-events.js";
import { draftPieces } from "./draft-pieces.js";
import { draftSections } from "./draft-sections.js";
import type { LogFacts, Use } from "./log-facts.js";
import { withRun } from "./run-template.js";
import { Sampler } from "./sampler.js";
import { sectionTraces } from "./section-traces.js";
import { isState, storedFiles } from "./stored-files.js";
import { surveyLog } from "./survey-log.js";

const LOG_BUDGET_BYTES = 48_000_000;
const DEFAULT_LOG = "events.jsonl";

export interface DraftedSpec {
  spec: WrittenSpec;
  /** The spec with its guesses and notes as comments. */
  text: string;
  /** What was sampled, left out or could not be read. */
  notes: string[];
}

/** Drafts a spec, to be saved in `folder`, from the files and logs there. It blocks its thread while it reads. */
export async function draftSpec(folder: string): Promise<DraftedSpec> {
  const root = resolve(folder);
  if (!orNothing(() => statSync(root))?.isDirectory()) {
    throw new Refusal(`${root} is not a folder. Give the folder that holds the fleet's state files and log.`);
  }
  const logs = await logsIn(root);
  const facts = await surveyLog({
    root,
    logs: logs.flatMap((log) => segmentsOf(log)),
    budgetBytes: LOG_BUDGET_BYTES,
    sample: "spread",
  });
  const logFile = mainLog(root, logs, facts);
  const outline = outlineOf(fleetOfFolder(root, join(root, logFile)));
  const { files, uses: logged, notes: listing } = storedFiles(outline, logs, facts);
  if (files.length === 0 && facts.events === 0) {
    const advice = "Give a fleet's folder, or start from a template: fleetstate init";
    throw new Refusal(
      [`${root} has no state file, result or logged event to draft from. ${advice}`, ...facts.notes].join("\n"),
    );
  }

  const notes = [...facts.notes, ...listing];
  const comments: Comment[] = [];
  const agents = draftAgents(facts, comments, notes);
  const stored = new Set(files);
  const uses = logged.map((use) => asKeyOfState(use, stored));
  const found = [...new Set([...files, ...writtenFiles(root, uses)])];
  const traces = sectionTraces(found, uses);
  const ofSections = new Set(traces.flatMap((trace) => trace.files));
  const pieces = draftPieces(
    found.filter((file) => !ofSections.has(file)),
    {
      sampler: new Sampler(root),
      stored,
      uses,
      runs: facts.runs,
      agents: new Set(Object.keys(agents)),
      names: new Set(),
      claims: [claimOf("", logFile) ?? []].flat(),
      notes,
    },
  );
  for (const { name, guesses, notes: own } of pieces) {
    for (const text of [`Guess: ${guesses.join("; ")}.`, ...own]) comments.push({ path: ["state", name], text });
  }

  const spec: WrittenSpec = {
    specVersion: SPEC_VERSION,
    name: basename(root) || "fleet",
    root: ".",
    agents,
    state: Object.fromEntries(pieces.map(({ name, piece }) => [name, piece])),
    events: {
      file: logFile,
      ...draftEvents(
        facts,
        traces.flatMap(({ eventTypes }) => eventTypes),
        comments,
      ),
    },
    ...draftSections(traces, facts, comments),
    generate: [{ language: "typescript", out: "generated/fleet" }],
  };
  const heading = `Drafted from ${countOf(files.length, "file")} and ${countOf(facts.events, "event")}. Check each "Guess". No piece is reset by a new run until you set its "lifetime".`;
  comments.unshift(...[heading, ...notes].map((text) => ({ path: ["specVersion"], text })));
  return { spec, text: commentedText(spec, comments), notes: [...notes, ...pieces.flatMap((piece) => piece.notes)] };
}

/** The files that the log shows being written, where that is a file's name and stays in the root. */
function writtenFiles(root: string, uses: readonly Use[]): string[] {
  const paths = new Set(uses.flatMap(({ kind, path }) => (kind === "write" ? path : [])));
  return [...paths].filter(
    (path) => /\.[a-z]\w{0,7}$/i.test(path) && isState(path) && isReallyInside(root, join(root, path)),
  );
}

/** Records of data are JSON Lines too. A log's say when something happened or who did it, and what it was. */
async function logsIn(root: string): Promise<string[]> {
  const logs: string[] = [];
  for (const log of (orNothing(() => findLogs(root)) ?? []).filter((each) => isReallyInside(root, each))) {
    const isUsual = basename(log) === DEFAULT_LOG;
    const entries = isUsual ? [] : await readTail(log, { tailBytes: 64_000 }).catch(() => []);
    const fits = entries.some(
      (entry) => entry.kind === "event" && entry.type && (entry.agent ?? entry.time) !== undefined,
    );
    if (isUsual || (fits && (dirname(log) === root || /log|event|trace/i.test(relative(root, log))))) logs.push(log);
  }
  return logs;
}

/** A spec names one log. Of several, that is the last by name, unless each run has its own. */
function mainLog(root: string, logs: readonly string[], { runs, notes }: LogFacts): string {
  const usable = logs
    .map((log) => relative(root, log).replaceAll(sep, "/"))
    .filter((file) => /\.(jsonl|ndjson)$/i.test(file) && withRun(file, runs) === file && !pathFault(file, false))
    .filter((file) => [claimOf("", file) ?? []].flat().every((claim) => !reservedFault(claim)));
  const main = usable.at(-1) ?? DEFAULT_LOG;
  if (logs.length > Math.min(1, usable.length)) {
    notes.push(
      `Events were read from ${countOf(logs.length, "log")}. A spec names one, so accessors will write to ${main}.`,
    );
  }
  return main;
}

function draftAgents(facts: LogFacts, comments: Comment[], notes: string[]): NonNullable<WrittenSpec["agents"]> {
  const named = [...facts.agents].filter(([name]) => !nameFault(["agents"], name));
  const unfit = facts.agents.size - named.length;
  if (unfit > 0) notes.push(`Left out: ${countOf(unfit, "agent")} with a name that a spec cannot have.`);
  if (named.length === 0) {
    comments.push({ path: ["agents"], text: "Guess: no log names an agent. Put your own roles here." });
    return { agent: { external: true } };
  }
  if (named.some(([, { usesAccessors }]) => !usesAccessors)) {
    comments.push({
      path: ["agents"],
      text: 'Guess: an "external" agent does not use the accessors yet. Remove that once it does.',
    });
  }
  return Object.fromEntries(named.map(([name, { usesAccessors }]) => [name, usesAccessors ? {} : { external: true }]));
}

/** A log that says only `"key": "progress"` means a key of the state file. */
function asKeyOfState(use: Use, stored: ReadonlySet<string>): Use {
  if (stored.has(use.path) || /[./]/.test(use.path)) return use;
  const state = stored.has("state.json") ? "state.json" : [...stored].find(isStateFile);
  return state === undefined ? use : { ...use, path: state, key: use.path };
}
