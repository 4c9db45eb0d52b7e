// Regular expressions that both prove that a line of our own dialect is JSON and pick out its fields.
const PLAIN = String.raw`[^"\\\x00-\x1f]`;
const STRING = String.raw`"${PLAIN}*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN}*)*"`;
const SCALAR = String.raw`${STRING}|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null`;
const NAME = `"(${PLAIN}{1,256})"`;
const NAME_OR_NULL = `(?:${NAME}|null)`;
const REVISION = String.raw`(0|[1-9]\d{0,14})`;
const STATUS_WORD = `"(?:(p)artial|(c)omplete)"`;
const STATUS = `"status":(?:${STATUS_WORD}|null)(?:,"note":(${STRING}))?`;

const objectOf = (value: string): string => String.raw`\{(?:${STRING}: ?${value}(?:, ?(?=")|(?=\})))*\}`;
const arrayOf = (value: string): string => String.raw`\[(?:${value}(?:, ?(?!\])|(?=\])))*\]`;

function jsonValue(depth: number): string {
  if (depth === 0) return `(?:${SCALAR})`;
  const inner = jsonValue(depth - 1);
  return `(?:${SCALAR}|${objectOf(inner)}|${arrayOf(inner)})`;
}

/** Python's `json` puts a space after each colon and comma. */
const TIME = String.raw`\d{4}-[01]\d-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|\+00:00)`;
const OPENING = String.raw`^\{"timestamp": ?"(${TIME})", ?"agent_id": ?${NAME}, ?"run_id": ?${NAME}, ?"event_type": ?`;
const IDS = String.raw`, ?"event_id": ?${NAME}, ?"invocation_id": ?${NAME_OR_NULL}((?:,${STRING}:${jsonValue(0)})*)`;

/** Every pattern captures the time, agent and run first, and the event's id, its invocation and its extras last. */
function linePattern(middle: string, ids: "required" | "optional"): RegExp {
  return new RegExp(String.raw`${OPENING}${middle}(?:${IDS})${ids === "optional" ? "?" : ""}\}\r?$`);
}

/** Captures piece, file, rev, `p`, `c`, note. */
export const READ_LINE = linePattern(
  String.raw`"state_read","payload":\{"piece":${NAME},"file":${NAME},"rev":${REVISION},${STATUS}\}`,
  "required",
);

/** Captures file, piece, rev, op, before, after, `p`, `c`, note, patch. */
export const WRITTEN_LINE = linePattern(
  String.raw`"state_written","payload":\{"file":${NAME},"piece":${NAME_OR_NULL},"rev":${REVISION},` +
    String.raw`"op":${NAME},"before":${NAME_OR_NULL},"after":${NAME_OR_NULL},${STATUS}` +
    String.raw`(?:,"patch":(${arrayOf(objectOf(jsonValue(2)))})|,"blob":${STRING})?\}`,
  "required",
);

/** A read or write by hand that gives just a file, and perhaps a revision and a status. Captures type, file, rev, `p`, `c`. */
export const BARE_ACCESS_LINE = linePattern(
  String.raw`"(state_read|state_written)", ?"payload": ?\{"(?:file|path)": ?(?!"\./)${NAME}` +
    String.raw`(?:, ?"(?:rev|version)": ?${REVISION})?(?:, ?"status": ?${STATUS_WORD})?\}`,
  "optional",
);

/** Captures type, payload. */
export const ANY_LINE = linePattern(`${NAME}, ?"payload": ?(${objectOf(jsonValue(2))})`, "optional");
