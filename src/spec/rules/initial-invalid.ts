import { type Problem as ValueProblem, problemText } from "../../runtime/typescript/problem.js";
import { valueProblems } from "../../runtime/typescript/schema-validator.js";
import type { Piece, Spec } from "../definition.js";
import { error, type Problem, quote, removeFix, type RuleContext } from "../problem.js";
import { definitionsOf, enforceable } from "../schemas-in.js";

const MAX_PER_PIECE = 5;

export function* initialInvalid(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  const defs = definitionsOf(written);
  const canEnforce = enforceable(defs);
  for (const [name, piece] of Object.entries(spec.state)) {
    if (piece.initial === undefined) continue;
    const initial = ["state", name, "initial"];
    const schema = canEnforce(piece.schema) ? piece.schema : true;
    for (const problem of problemsOf(piece, schema, defs).slice(0, MAX_PER_PIECE)) {
      const message = `Readers of ${quote(name)} would get an initial value that no agent could write: ${problemText(problem)}.`;
      yield error("initial-invalid", [...initial, ...problem.path], message, removeFix(initial));
    }
  }
}

function problemsOf(piece: Piece, schema: unknown, defs: Record<string, unknown>): ValueProblem[] {
  const { initial, format, concurrency } = piece;
  const whole = (message: string): ValueProblem[] => [{ path: [], message }];
  if (format === "binary") return whole("must be bytes, which a spec cannot hold");
  if (format === "text" && typeof initial !== "string") return whole("must be a string, since the piece is text");
  if (concurrency !== "append-only") return valueProblems(initial, schema, defs);
  if (!Array.isArray(initial)) return whole("must be a list of records, since the piece is append-only");
  return valueProblems(initial, { items: schema }, defs);
}
