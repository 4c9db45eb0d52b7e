import { cutText } from "../../base/cut-text.js";
import { Refusal } from "../../base/refusal.js";
import { KnowledgeReader, retractFact, settleConflict } from "../../fleet/coordination/knowledge.js";
import type { RunPlace } from "../../fleet/coordination/run-place.js";
import { sameJson } from "../../runtime/typescript/json-value.js";
import type { Conflict, Scope } from "../../runtime/typescript/knowledge-api.js";
import { slotText } from "../../runtime/typescript/knowledge-settings.js";
import type { GlobalOptions } from "../command.js";
import { printColumns, printJson, printLine, reportUnread } from "../output.js";
import { placeOf } from "../place-of.js";

const MAX_SHOWN_VALUE = 60;

type Options = GlobalOptions &
  Scope & { object?: string; agent?: string; source?: string; minConfidence?: number; all?: boolean; reason?: string };

export function queryFacts(options: Options): void {
  const { subject, predicate, object, agent, source, run, minConfidence, all } = options;
  const { reader } = open(options);
  const objects = object === undefined ? [undefined] : readingsOf(object);
  const facts = objects.flatMap((each) =>
    reader.facts({ subject, predicate, object: each, agent, source, run, minConfidence }, { includeInactive: all }),
  );
  if (options.json) return printJson({ facts });
  printTable(
    "ID SUBJECT PREDICATE OBJECT STATUS AGENT CONFIDENCE SOURCE",
    facts.map((fact) => [
      fact.id,
      fact.subject,
      fact.predicate,
      shown(fact.object),
      fact.status,
      fact.agent,
      String(fact.confidence),
      fact.source ?? "-",
    ]),
    "No facts match.",
  );
}

export function listConflicts(options: Options): void {
  const conflicts = open(options).reader.conflicts(options);
  if (options.json) return printJson({ conflicts });
  conflicts.forEach(printConflict);
  printLine(conflicts.length > 0 ? "To settle one, run: fleetstate facts settle ID VALUE" : "No conflict is open.");
}

export function listGaps(options: Options): void {
  const gaps = open(options).reader.gaps(options);
  if (options.json) return printJson({ gaps });
  printTable(
    "SUBJECT LACKS",
    gaps.map(({ subject, predicate }) => [subject, predicate]),
    "No subject lacks a required predicate.",
  );
}

export function listTrail(options: Options): void {
  const trail = open(options).reader.trail(options);
  if (options.json) return printJson({ trail });
  printTable(
    "TIME AGENT DID SUBJECT PREDICATE OBJECT WHY",
    trail.map(({ time, agent, op, applied, subject, predicate, object, reason, source }) => [
      time,
      agent,
      applied ? op : `${op} (too late)`,
      subject,
      predicate,
      shown(object),
      reason ?? source ?? "-",
    ]),
    "Nothing has been asserted.",
  );
}

export async function settle(id: string, typed: string, options: Options): Promise<void> {
  const { manifest, root, reader } = open(options);
  const [newest] = reader.facts({ id }, { includeInactive: true });
  if (!newest) throw new Refusal(`There is no conflict ${id}. To see the open ones, run: fleetstate facts conflicts`);
  const { subject, predicate } = newest;
  const candidates = reader.conflicts({ subject, predicate }).flatMap((conflict) => conflict.candidates);
  const readings = readingsOf(typed);
  const chosen = readings.findIndex((reading) => candidates.some(({ object }) => sameJson(object, reading)));
  const object = readings[Math.max(0, chosen)];

  const stillOpen = await settleConflict(manifest, root, id, object, options.reason);
  if (options.json) return printJson({ subject, predicate, object, stillOpen });
  printLine(
    `Settled ${slotText(subject, predicate)} as ${shown(object)}${chosen < 0 ? ", which was not a candidate" : ""}.`,
  );
  if (!stillOpen) return;
  printLine("Another value has come since, so this is open:");
  printConflict(stillOpen);
}

export async function retract(id: string, options: Options): Promise<void> {
  const { manifest, root } = open(options);
  const [fact] = await retractFact(manifest, root, id, options.reason);
  if (!fact) {
    throw new Refusal(`There is no fact ${id}, or it has ended already. To see them, run: fleetstate facts --all`);
  }
  if (options.json) return printJson({ id, retracted: true });
  printLine(
    `Retracted ${shown(fact.object)} as ${slotText(fact.subject, fact.predicate)}, which ${fact.agent} asserted.`,
  );
}

function open(options: GlobalOptions): RunPlace & { reader: KnowledgeReader } {
  const { manifest, root, run } = placeOf(options);
  const reader = new KnowledgeReader(manifest, root);
  reader.refresh();
  reportUnread(reader.problems);
  return { manifest, root, run, reader };
}

/** A shell takes the quotes off "2019", so what parses as JSON may have been meant as text. */
function readingsOf(typed: string): unknown[] {
  try {
    return [JSON.parse(typed), typed];
  } catch {
    return [typed];
  }
}

function shown(value: unknown): string {
  return cutText(JSON.stringify(value), MAX_SHOWN_VALUE);
}

function printConflict({ id, subject, predicate, arbiter, candidates }: Conflict): void {
  printLine(
    `${id}  ${slotText(subject, predicate)}, for ${arbiter === null ? "" : `${arbiter} or `}a person to settle`,
  );
  const said = candidates.flatMap(({ object, facts }) =>
    facts.map(({ agent, confidence, source }) => [
      "",
      JSON.stringify(object),
      agent,
      `confidence ${confidence}`,
      source ?? "",
    ]),
  );
  printColumns(said);
}

function printTable(headings: string, rows: string[][], empty: string): void {
  if (rows.length === 0) return printLine(empty);
  printColumns([headings.split(" "), ...rows]);
}
