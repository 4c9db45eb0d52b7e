import { EVERY_AGENT, type Piece, type Spec } from "../definition.js";
import { resolved } from "../fields-of.js";
import { error, type Problem, quote, removeFix, type RuleContext, setFix, valueAt, warning } from "../problem.js";
import { filePerRunFix } from "./paths.js";

/** Fields that are each valid, and cannot both hold. */
export function* conflictingFields(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  for (const [name, piece] of Object.entries(spec.state)) {
    for (const [field, reason] of conflictsIn(piece, spec)) {
      const path = ["state", name, field];
      const concurrency = piece.writers.length > 1 || piece.writers.includes(EVERY_AGENT) ? "locked" : "single-writer";
      const allow =
        field === "writers" && setFix(["state", name, "concurrency"], concurrency, `Make it "${concurrency}"`);
      // Without its key a piece would be the whole file, which other pieces may share.
      yield error("invalid-field", path, `${quote(name)} ${reason}`, field !== "key" && removeFix(path), allow);
    }
    const lifetime = ["state", name, "lifetime"];
    if (piece.file.includes("{run}") && valueAt(written, lifetime) === "persistent") {
      const message = `${quote(name)} has {run} in its path, so each run gets a new file whatever "lifetime" says. Remove one of the two.`;
      yield warning("ignored-field", lifetime, message, removeFix(lifetime));
    }
  }

  const { initial, max } = spec.locks.backoffMs;
  if (initial > max) {
    const message = `The first wait for a lock (${initial} ms) is above the longest (${max} ms). Lower "initial" or raise "max".`;
    const raise = setFix(["locks", "backoffMs", "max"], initial, `Raise "max" to ${initial}`);
    yield error("invalid-field", ["locks", "backoffMs", "initial"], message, raise);
  }
  for (const [index, target] of spec.generate.entries()) {
    if (target.language === "typescript" || target.importExtension === undefined) continue;
    const path = ["generate", index, "importExtension"];
    yield warning(
      "ignored-field",
      path,
      "Only TypeScript has an import extension, so this has no effect.",
      removeFix(path),
    );
  }
}

function* conflictsIn(piece: Piece, { $defs }: Spec): Iterable<[field: keyof Piece, reason: string]> {
  const appendOnly = piece.concurrency === "append-only";
  if (piece.concurrency === "read-only" && piece.writers.length > 0) {
    yield ["writers", "is read-only, so its writers would get OwnershipError. Remove them, or change its concurrency."];
  }
  if (piece.key !== undefined && (piece.format !== "json" || appendOnly)) {
    yield [
      "key",
      `is ${appendOnly ? "append-only" : piece.format}, so its file has no keys. Give it a file of its own.`,
    ];
  }
  if (appendOnly && piece.format !== "json") {
    yield ["format", 'is append-only, so its records are JSON, one a line. Remove "format".'];
  }
  const { type = "string" } = resolved(piece.schema, $defs);
  if (piece.format === "text" && ![type].flat().includes("string")) {
    yield [
      "schema",
      'is text, and its schema allows no string, so every write would be refused. Remove "schema" or "format".',
    ];
  }
  if (piece.format === "binary" && piece.schema !== undefined) {
    yield ["schema", 'is binary, and bytes cannot be checked against a schema. Remove "schema".'];
  }
}

export function* unsafeReset(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  for (const [name, piece] of Object.entries(spec.state)) {
    const path = ["state", name, "lifetime"];
    // The lifetime that `{run}` implies resets nothing, so only a written one counts.
    if (valueAt(written, path) !== "run") continue;
    if (piece.concurrency === "read-only") {
      const message = `${quote(name)} is read-only, so no agent could restore it after a new run reset it. Remove "lifetime".`;
      yield error("unsafe-reset", path, message, removeFix(path));
    } else if (piece.concurrency === "append-only" && !piece.file.includes("{run}")) {
      const message = `${quote(name)} is append-only, so resetting it for a new run would lose its records. Put {run} in its path, or remove "lifetime".`;
      yield error("unsafe-reset", path, message, filePerRunFix(name, piece), removeFix(path));
    }
  }
}
