import type { Node } from "jsonc-parser";
import { type JsonPath, keyNodeOf, nearestNode, parseJsonTree, valueOf } from "../base/json-tree.js";
import { isObject } from "../runtime/typescript/json-value.js";
import { lineIndex } from "../base/line-index.js";
import { SPEC_VERSION, type Spec, specDefinition } from "./definition.js";
import { error, type Problem, type Rule, type RuleContext, type SpecFinding } from "./problem.js";
import { rules } from "./rules/rules.js";
import { readShape } from "./shape.js";
import { textProblems } from "./text-problems.js";

export const MAX_SPEC_BYTES = 4_000_000;
export const SPEC_TOO_LARGE = `A spec may hold ${MAX_SPEC_BYTES / 1e6} MB at most. Keep large values in state files.`;
/** One slip in the syntax causes a train of errors, of which only the first few help. */
const MAX_SYNTAX_FINDINGS = 5;

export interface ParsedSpec {
  /** All that is readable, with defaults. Generate code from it only when no finding is an error. */
  spec: Spec;
  /** The JSON as it is written. */
  written: Record<string, unknown>;
  findings: SpecFinding[];
  /** Gives any problem with this spec its place in the text. */
  locate: (problem: Problem) => SpecFinding;
}

/** Reads a spec's text. It never throws and touches no file; `file` only labels the findings. */
export function parseSpec(text: string, file: string, extraRules: readonly Rule[] = []): ParsedSpec {
  const { root, problems: syntax } =
    text.length > MAX_SPEC_BYTES
      ? { root: undefined, problems: [{ message: SPEC_TOO_LARGE, offset: 0, length: 1 }] }
      : parseJsonTree(text, true);

  const positionOf = lineIndex(text);
  const place = (problem: Problem, { offset, length }: Span): SpecFinding => {
    const end = positionOf(offset + length);
    return { ...problem, file, ...positionOf(offset), endLine: end.line, endColumn: end.column };
  };
  const locate = (problem: Problem): SpecFinding => place(problem, spanOf(root, problem));
  const syntaxFindings = firstOnEachLine(syntax.map((problem) => place(error("syntax", [], problem.message), problem)));

  const written = root && valueOf(root);
  const unreadable = (...findings: SpecFinding[]): ParsedSpec => ({
    spec: specDefinition.parse({ specVersion: SPEC_VERSION, name: "unnamed" }),
    written: isObject(written) ? written : {},
    findings,
    locate,
  });
  if (!root || !isObject(written)) {
    const message = 'A spec is a JSON object, such as { "specVersion": 1, "name": "my-fleet" }.';
    const explained = text.trim() !== "" && syntaxFindings.length > 0;
    return explained ? unreadable(...syntaxFindings) : unreadable(locate(error("syntax", [], message)));
  }
  if (typeof written.specVersion === "number" && written.specVersion > SPEC_VERSION) {
    const message = `This spec has version ${written.specVersion}, and this Fleet State reads up to ${SPEC_VERSION}. Upgrade Fleet State.`;
    return unreadable(locate(error("spec-version", ["specVersion"], message)));
  }

  const { spec, problems, dropped } = readShape(written);
  // The parser guesses its way past a syntax error, so any other finding could be an artefact of the guess.
  if (syntaxFindings.length > 0) return { spec, written, findings: syntaxFindings, locate };

  const context: RuleContext = { written, incomplete: (path) => dropped.some((gap) => overlap(gap, path)) };
  const findings = [
    ...[...textProblems(root, text)].map(([problem, node]) => place(problem, node)),
    ...problems.map(locate),
    ...[...rules, ...extraRules].flatMap((rule) => [...rule(spec, context)]).map(locate),
  ];
  findings.sort((a, b) => a.line - b.line || (a.column ?? 0) - (b.column ?? 0));
  return { spec, written, findings, locate };
}

type Span = Pick<Node, "offset" | "length">;

function spanOf(root: Node | undefined, { path, atKey }: Problem): Span {
  if (!root) return { offset: 0, length: 0 };
  const { node, exact } = nearestNode(root, path);
  if (exact && !atKey && !node.children) return node;
  return keyNodeOf(node) ?? { offset: node.offset, length: node.children ? 1 : node.length };
}

function overlap(a: JsonPath, b: JsonPath): boolean {
  return a.every((step, index) => index >= b.length || step === b[index]);
}

function firstOnEachLine(findings: SpecFinding[]): SpecFinding[] {
  return findings.filter((finding, index) => finding.line !== findings[index - 1]?.line).slice(0, MAX_SYNTAX_FINDINGS);
}
