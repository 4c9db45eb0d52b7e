import type { Piece, Spec } from "../definition.js";
import { error, type Problem, quote, type RuleContext, valueAt, warning } from "../problem.js";

/** Fields that are each valid, and cannot both hold. */
export function* conflictingFields(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  for (const [name, piece] of Object.entries(spec.state)) {
    for (const [field, reason] of conflictsIn(piece)) {
      yield error("invalid-field", ["state", name, field], `${quote(name)} ${reason}`);
    }
    const lifetime = ["state", name, "lifetime"];
    if (piece.file.includes("{run}") && valueAt(written, lifetime) === "persistent") {
      const message = `${quote(name)} has {run} in its path, so each run gets a new file whatever "lifetime" says. Remove one of the two.`;
      yield warning("ignored-field", lifetime, message);
    }
  }

  const { initial, max } = spec.locks.backoffMs;
  if (initial > max) {
    const message = `The first wait for a lock (${initial} ms) is above the longest (${max} ms). Lower "initial" or raise "max".`;
    yield error("invalid-field", ["locks", "backoffMs", "initial"], message);
  }
  for (const [index, target] of spec.generate.entries()) {
    if (target.language === "typescript" || target.importExtension === undefined) continue;
    yield warning("ignored-field", ["generate", index, "importExtension"], "Only TypeScript has an import extension.");
  }
}

function* conflictsIn(piece: Piece): Iterable<[field: keyof Piece, reason: string]> {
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
      yield error("unsafe-reset", path, message);
    } else if (piece.concurrency === "append-only" && !piece.file.includes("{run}")) {
      const message = `${quote(name)} is append-only, so resetting it for a new run would lose its records. Put {run} in its path, or remove "lifetime".`;
      yield error("unsafe-reset", path, message);
    }
  }
}
