import { type FieldMapping, NAME_ROLES, type NameRole, ROLES } from "../log-types.js";
import type { LogFile } from "../records/log-file.js";
import { type JsonObject, leavesOf } from "../records/parse-json.js";
import { RowCursor } from "../records/row-cursor.js";
import { Dialect, type DialectRules, nameOf } from "./dialect.js";
import { rankLastResort, rankPath } from "./field-names.js";
import { parseRecord } from "./log-event.js";

/** Once a file is this long, appending to it no longer changes its rules. */
export const SAMPLE_BYTES = 64 << 10;
const SAMPLE_RECORDS = 100;
const STATUS_VALUE = /^(pending|queued|todo|new|idle|running|in.progress|done|completed?|failed)$/i;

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
export function detectRules(sample: readonly JsonObject[], mapping: FieldMapping = {}): DialectRules {
  const byName = new Dialect({ mapping, lastResorts: {}, ignored: [] });
  const readings = sample.map((record) => byName.rolesOf(record));
  const lastResorts: DialectRules["lastResorts"] = {};
  for (const role of NAME_ROLES) {
    const isMissing = readings.every(({ fields }) => !fields[ROLES.indexOf(role)]);
    const path = isMissing ? lastResort(sample, role) : undefined;
    if (path !== undefined) lastResorts[role] = path;
  }

  // A field that names somebody else beside the writer does so too in a record that has no writer.
  const agent = ROLES.indexOf("agent");
  const ignored = new Set<string>();
  sample.forEach((record, index) => {
    const { fields, values } = readings[index]!;
    const writer = nameOf(values[agent]);
    for (const [path, value] of writer === undefined ? [] : leavesOf(record, "", 2)) {
      const field = fields[agent]!.path;
      const isPayload = path.includes(".") && path.split(".")[0] !== field.split(".")[0];
      if (isPayload && nameOf(value) !== writer && rankPath(path)?.role === "agent") ignored.add(path);
    }
  });
  return { mapping, lastResorts, ignored: [...ignored].sort() };
}

function lastResort(sample: readonly JsonObject[], role: NameRole): string | undefined {
  const keys = [...new Set(sample.flatMap((record) => Object.keys(record)))]
    .filter((key) => rankLastResort(role, key) > 0)
    .sort((a, b) => rankLastResort(role, b) - rankLastResort(role, a));
  return keys.find((key) => {
    const names = sample.map((record) => record[key]).filter((value) => typeof value === "string");
    const distinct = new Set(names).size;
    if (names.length < sample.length * 0.8 || !names.every((name) => /^\S{0,64}$/.test(name))) return false;
    if (role === "type") return true;
    // One value throughout is the program's name, and a new one each time is a request's id.
    const repeats = distinct <= names.length * 0.7;
    return repeats && (role === "run" || (distinct > 1 && !names.some((name) => STATUS_VALUE.test(name))));
  });
}
