import { isObject } from "../../runtime/typescript/json-value.js";
import { orNothing } from "../../base/or-nothing.js";
import { parseTime } from "../../log/dialect/parse-time.js";
import type { Holder, Lock } from "./lock.js";

export interface HolderRecord extends Holder {
  form: Lock["form"];
  since?: number;
}

const PID_KEY = /(^|_)(pid|process_?id)$/;
const HOST_KEY = /^(host|host_?name|machine)$/;
const AGENT_KEY = /^(agent|owner|holder|worker|role|actor|locked_by|held_by|by|name)(_(id|name))?$/;
const TIME_KEY = /^(ts|t|at|time|timestamp|since|date|acquired|locked|created|started|start)(_|$)/;
/** No system counts this far, so a larger number is a time. */
const PID_LIMIT = 1e9;

/** What the text of a hand-made lock says of its holder. */
export function parseHolderRecord(text: string): HolderRecord {
  const trimmed = text.trim();
  if (trimmed === "") return { form: "empty" };
  const fields = fieldsOf(trimmed);
  if (fields) {
    const first = <Value>(key: RegExp, read: (value: unknown) => Value | undefined): Value | undefined =>
      fields.map(([name, value]) => (key.test(name) ? read(value) : undefined)).find((value) => value !== undefined);
    return {
      form: "json",
      pid: first(PID_KEY, pidOf),
      host: first(HOST_KEY, nameOf),
      agent: first(AGENT_KEY, nameOf),
      since: first(TIME_KEY, timeOf),
    };
  }
  // Python's filelock puts its host on a second line, in the locks that it does not leave empty.
  const [, bare, host] = /^(\d+)(?:\r?\n([a-z][\w.-]*))?(?:\r?\n|$)/i.exec(trimmed) ?? [];
  const pid = pidOf(bare);
  if (pid !== undefined) return { form: "pid", pid, host };
  const agent = /^[a-z][\w.-]{0,63}$/i.test(trimmed) ? trimmed : undefined;
  return { form: "text", agent, pid: pidOf(/\bpid\W{1,3}(\d+)/i.exec(trimmed)?.[1]) };
}

/** An object's fields and those one level down, with names in snake_case. */
function fieldsOf(text: string): [string, unknown][] | undefined {
  const record = orNothing((): unknown => JSON.parse(text));
  if (!isObject(record)) return undefined;
  return [record, ...Object.values(record).filter(isObject)]
    .flatMap((object) => Object.entries(object))
    .map(([name, value]) => [name.replace(/([a-z])([A-Z])|-/g, "$1_$2").toLowerCase(), value]);
}

function nameOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

function pidOf(value: unknown): number | undefined {
  const pid = typeof value === "string" || typeof value === "number" ? Number(value) : 0;
  return Number.isInteger(pid) && pid > 0 && pid < PID_LIMIT ? pid : undefined;
}

/** A time with no zone could be hours off, so it is left to the file's mtime. */
function timeOf(value: unknown): number | undefined {
  const time = parseTime(value);
  return time?.zoneless ? undefined : time?.ms;
}
