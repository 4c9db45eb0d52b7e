import type { Piece, Spec } from "../definition.js";
import { type Fix, type Problem, quote, removeFix, type RuleContext, valueAt, warning } from "../problem.js";
import { stemOf, wordsOf } from "./words.js";

const KNOWLEDGE_NAME =
  /(^| )(knowledge( base)?|learnings|lessons( learned)?|memories|memory)$|(^| )(learned|long term) /;
const ACROSS_RUNS = /\b(across|between|cross|earlier|future|later|past|previous) runs?\b|\blong term\b/;
/** Words by which an author says that it is meant to be short-lived. */
const FOR_ONE_RUN =
  /\b(afresh|cleared|current|never|not|reset|scratch|session|short term|temporary|working|(one|per|this) run)\b/;

export function* overwrittenKnowledge(spec: Spec, { written }: RuleContext): Iterable<Problem> {
  for (const [name, piece] of Object.entries(spec.state)) {
    if (piece.lifetime !== "run" || piece.file.includes("{run}")) continue;
    // On these a reset is an error, which says more.
    if (piece.concurrency === "read-only" || piece.concurrency === "append-only") continue;
    const names = [name, piece.key ?? stemOf(piece.file)].map(wordsOf);
    const description = wordsOf(piece.description ?? "");
    if (!names.some((each) => KNOWLEDGE_NAME.test(each)) && !ACROSS_RUNS.test(description)) continue;
    if ([...names, description].some((each) => FOR_ONE_RUN.test(each))) continue;

    const lifetime = ["state", name, "lifetime"];
    yield warning(
      "overwritten-knowledge",
      lifetime,
      `${quote(name)} looks like knowledge for later runs, but each new run resets it, so no run would learn from the one before. Keep it from run to run, or move it to "memory".`,
      removeFix(lifetime, "Keep it from run to run"),
      valueAt(written, ["memory", name]) === undefined && memoryFix(name, piece),
    );
  }
}

function memoryFix(name: string, { description, writers, readers }: Piece): Fix {
  return {
    title: "Move it to a memory collection",
    edits: [
      { op: "set", path: ["memory", name], value: { description, writers, readers } },
      { op: "remove", path: ["state", name] },
    ],
  };
}
