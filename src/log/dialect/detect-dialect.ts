import { type FieldMapping, ROLES } from "../log-types.js";
import type { LogFile } from "../records/log-file.js";
import type { JsonObject } from "../records/parse-json.js";
import { RowCursor } from "../records/row-cursor.js";
import { Dialect, type DialectRules } from "./dialect.js";
import { lastResort } from "./last-resorts.js";
import { parseRecord } from "./log-event.js";
import { misleadingFields, type Reading } from "./misleading-fields.js";
import { splitTimeIn } from "./split-time.js";
import { unnamedField } from "./unnamed-fields.js";
import { unwrapped, wrappingOf } from "./wrapping.js";

/** Once a file is this long, appending to it no longer changes its rules. */
export const SAMPLE_BYTES = 64 << 10;
const SAMPLE_RECORDS = 100;

/** The first records from `from` on. */
export function sampleRecords(file: LogFile, from = 0): JsonObject[] {
  const cursor = new RowCursor(file, { from, growing: true });
  const records: JsonObject[] = [];
  while (records.length < SAMPLE_RECORDS && cursor.offset < from + SAMPLE_BYTES) {
    const row = cursor.next();
    if (!row) break;
    if (row.kind === "event") records.push(parseRecord(row.text));
  }
  return records;
}

/** Settles from a log's first records what one record alone cannot tell. */
export function detectRules(written: readonly JsonObject[], mapping: FieldMapping = {}): DialectRules {
  const byName = new Dialect({ mapping, lastResorts: {}, ignored: [] });
  const wrapping = wrappingOf(written, byName);
  const sample = written.map((record) => unwrapped(record, wrapping));

  const readBy = (dialect: Dialect): Reading[] => sample.map((record) => ({ record, ...dialect.rolesOf(record) }));
  const firstReadings = readBy(byName);
  const ignored = misleadingFields(firstReadings, byName);
  const readings = ignored.length === 0 ? firstReadings : readBy(new Dialect({ mapping, lastResorts: {}, ignored }));
  const lastResorts: DialectRules["lastResorts"] = {};
  for (const [index, role] of ROLES.entries()) {
    const lacking = dialectsWithout(index, readings);
    const vague = role === "time" ? undefined : lastResort(lacking, role);
    const path = vague ?? (lacking.length === sample.length ? unnamedField(sample, role) : undefined);
    if (path !== undefined && !Object.values(lastResorts).includes(path)) lastResorts[role] = path;
  }
  const [splitTime] = readings.flatMap(({ record, fields: [time] }) => (time && splitTimeIn(record, time.path)) ?? []);
  return { mapping, lastResorts, ignored, splitTime, wrapping };
}

/** The records of the dialects in which none has the role. Where a record keeps its time tells its dialect. */
function dialectsWithout(role: number, readings: Reading[]): JsonObject[] {
  const having = readings.filter(({ fields }) => fields[role]);
  if (having.length === 0) return readings.map(({ record }) => record);
  const clocks = new Set(having.map(({ fields }) => fields[0]?.path));
  return readings.filter(({ fields }) => fields[0] && !clocks.has(fields[0].path)).map(({ record }) => record);
}
