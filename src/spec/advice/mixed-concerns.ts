import { canonicalJson, isObject } from "../../runtime/typescript/json-value.js";
import { writersOf } from "../access.js";
import type { Piece, Spec } from "../definition.js";
import type { SpecEdit } from "../edits/spec-edit.js";
import { resolved, typesOf } from "../fields-of.js";
import { type Fix, type Problem, quote, type RuleContext, valueAt, warning } from "../problem.js";
import { nameFault } from "../rules/names.js";
import { entriesAt } from "../schemas-in.js";
import { wordsOf } from "./words.js";

const MIN_AGENTS = 3;
const MIN_CONCERNS = 4;
/** However many such fields there are, they are one concern: how far the work has come. */
const PROGRESS =
  /(^| )(active|attempts|blocked|completed|done|errors?|failed|failures|pending|phases?|progress|queued?|retries|running|skipped|stages?|status|steps?|todo|warnings)( |$)/;
const WORK_PRODUCT = /(^| )(article|code|draft|outline|plan|report|research|review|summary)$/;

export function* mixedConcerns(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  const agentCount = Object.keys(spec.agents).length;
  for (const [name, piece] of Object.entries(spec.state)) {
    if (piece.concurrency !== "locked" && piece.concurrency !== "versioned") continue;
    const concerns = concernsOf(piece, spec);
    if (concerns.length < MIN_CONCERNS || agentCount < MIN_AGENTS || writersOf(spec, piece).length < agentCount)
      continue;
    const examples = concerns.slice(0, 3).map(quote).join(", ");
    yield warning(
      "mixed-concerns",
      ["state", name, "writers"],
      `Every agent writes ${quote(name)}, which holds ${concerns.length} separate things (${examples}, …). Any agent could overwrite another's work, and one partial write would mark them all. Split it into pieces, each with its own writers.`,
      splitFix(name, piece, spec, written),
    );
  }
}

/** One field's name for each separate thing that the piece holds. Flags and counters are not things of their own. */
function concernsOf(piece: Piece, { $defs }: Spec): string[] {
  const concerns = new Map<string, string>();
  for (const [name, field] of entriesAt(resolved(piece.schema, $defs), ["properties"])) {
    const schema = resolved(field, $defs);
    const types = typesOf(schema);
    const words = wordsOf(name);
    const inner = schema.properties ?? schema.items ?? schema.additionalProperties;
    const isThing =
      types.includes("object") || types.includes("array") || (types.includes("string") && WORK_PRODUCT.test(words));
    if (!isThing) continue;
    // Fields of one detailed shape, such as the columns of a board, belong together.
    const concern = PROGRESS.test(words) ? "progress" : isObject(inner) ? canonicalJson(inner) : `field ${name}`;
    if (!concerns.has(concern)) concerns.set(concern, name);
  }
  return [...concerns.values()];
}

/** Each field becomes a key of the same file, so what is stored stays where it is. */
function splitFix(name: string, piece: Piece, { $defs }: Spec, written: unknown): Fix | undefined {
  const fields = entriesAt(resolved(piece.schema, $defs), ["properties"]);
  const unusable = (key: string): boolean =>
    !!nameFault(["state"], key) || (key !== name && valueAt(written, ["state", key]) !== undefined);
  if (piece.key !== undefined || fields.some(([key]) => unusable(key))) return undefined;

  const own = Object.fromEntries(entriesAt(written, ["state", name]));
  const { file, description: _description, schema: _schema, initial, ...shared } = own;
  const parts = fields.map(([key, schema]): SpecEdit => {
    return {
      op: "set",
      path: ["state", key],
      value: { file, key, ...shared, schema, initial: valueAt(initial, [key]) },
    };
  });
  const removal: SpecEdit[] = fields.some(([key]) => key === name) ? [] : [{ op: "remove", path: ["state", name] }];
  return { title: "Split it into a piece for each field", edits: [...parts, ...removal] };
}
