import * as z from "zod";
import type { JsonPath } from "../base/json-tree.js";
import { isObject } from "../runtime/typescript/json-value.js";
import { likelyName } from "../base/likely-name.js";
import { SPEC_VERSION, type Spec, specDefinition } from "./definition.js";
import { definitionAt } from "./places.js";
import { error, pathText, type Problem, quote, removeFix, renameFix, setFix, valueAt } from "./problem.js";

/** What stands in for a required top-level field while it is missing or wrong. */
const STAND_INS: Record<string, unknown> = { specVersion: SPEC_VERSION, name: "unnamed" };

const KIND_NAMES: Record<string, string> = {
  string: "text in double quotes",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list in [ ]",
  object: "an object in { }",
  record: "an object in { }",
};

/** Checks the fields against the definition, and gives the spec less the parts that do not fit, which `dropped` lists. */
export function readShape(written: Record<string, unknown>): { spec: Spec; problems: Problem[]; dropped: JsonPath[] } {
  let result = specDefinition.safeParse(written);
  const issues = result.error?.issues ?? [];
  // A misspelt field is one mistake, so the absence of the field that was meant is not reported too.
  const dropped = issues.flatMap((issue) => fieldsMeant(issue, written));
  const meant = new Set(dropped.map((path) => JSON.stringify(path)));
  const problems = issues
    .filter((issue) => !meant.has(JSON.stringify(issue.path)))
    .flatMap((issue) => problemsOf(issue, written));
  const remaining = result.success ? written : structuredClone(written);

  // Dropping a required field makes its owner unreadable in turn, so this climbs one level a round.
  while (!result.success) {
    for (const issue of result.error.issues) {
      const path = issue.path as JsonPath;
      if (issue.code === "unrecognized_keys") for (const key of issue.keys) remove(remaining, [...path, key]);
      else dropped.push(drop(remaining, path));
    }
    result = specDefinition.safeParse(remaining);
  }

  const spec = result.data;
  for (const piece of Object.values(spec.state)) if (piece.file.includes("{run}")) piece.lifetime = "run";
  return { spec, problems, dropped };
}

function drop(spec: Record<string, unknown>, path: JsonPath): JsonPath {
  const [first = ""] = path;
  if (Object.hasOwn(STAND_INS, first)) {
    spec[first] = STAND_INS[first];
    return path;
  }
  // A list goes whole, since removing one item would move the others away from their lines.
  const item = path.findIndex((step) => typeof step === "number");
  const missing = valueAt(spec, path) === undefined;
  const target = item >= 0 ? path.slice(0, item) : missing ? path.slice(0, -1) : path;
  remove(spec, target);
  return target;
}

function remove(root: unknown, path: JsonPath): void {
  const owner = valueAt(root, path.slice(0, -1));
  if (isObject(owner)) delete owner[path.at(-1) ?? ""];
}

function problemsOf(issue: z.core.$ZodIssue, written: unknown): Problem[] {
  const path = issue.path as JsonPath;
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => unknownField(path, key, written));

  const value = valueAt(written, path);
  const choices: unknown[] = issue.code === "invalid_value" ? issue.values : [];
  if (value === undefined) {
    const fixes = choices.map((choice) => setFix(path, choice, `Set ${quote(path.at(-1))} to ${quote(choice)}`));
    const owner = path.length > 1 ? pathText(path.slice(0, -1)) : "The spec";
    return [
      error("invalid-field", path, `${owner} needs ${quote(path.at(-1))}, which ${requirement(issue)}.`, ...fixes),
    ];
  }
  const likely = typeof value === "string" ? likelyValue(value, issue) : undefined;
  const hint = likely !== undefined ? ` Did you mean ${quote(likely)}?` : "";
  const message = `${pathText(path)} ${requirement(issue)}, not ${quote(value)}.${hint}`;
  const offered = likely === undefined ? choices : [likely];
  return [error("invalid-field", path, message, ...offered.map((choice) => setFix(path, choice)))];
}

/** What a text probably stands for: a choice that is misspelt, a list of one, or a number or a flag in quotes. */
function likelyValue(text: string, issue: z.core.$ZodIssue): unknown {
  if (issue.code === "invalid_value") {
    const likely = likelyName(text, issue.values.map(String));
    return issue.values.find((choice) => String(choice) === likely);
  }
  if (issue.code !== "invalid_type") return undefined;
  if (issue.expected === "array") return issue.path[0] === "generate" ? undefined : [text];
  if (issue.expected === "boolean") return /^(true|false)$/i.test(text) ? /^true$/i.test(text) : undefined;
  return issue.expected === "number" && /^\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
}

function requirement(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return `must be ${KIND_NAMES[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.map(quote).join(", ")}`;
    case "too_small":
      if (issue.origin === "string") return "must hold some text";
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      return `must be at most ${issue.maximum}`;
    default:
      return issue.message;
  }
}

function fieldsMeant(issue: z.core.$ZodIssue, written: unknown): JsonPath[] {
  const owner = issue.path as JsonPath;
  const keys = issue.code === "unrecognized_keys" ? issue.keys : [];
  return keys
    .flatMap((key) => likelyName(key, fieldsAt(owner)) ?? [])
    .map((likely) => [...owner, likely])
    .filter((path) => valueAt(written, path) === undefined);
}

function unknownField(owner: JsonPath, key: string, written: unknown): Problem {
  const known = fieldsAt(owner);
  const likely = likelyName(key, known);
  const path = [...owner, key];
  const rename = likely && valueAt(written, [...owner, likely]) === undefined && renameFix(path, likely);
  const where = owner.length ? pathText(owner) : "the spec";
  const hint = likely ? `Did you mean ${quote(likely)}?` : `The fields here are: ${known.join(", ")}.`;
  const message = `${quote(key)} is not a field of ${where}, so it would have no effect. ${hint}`;
  return { ...error("unknown-field", path, message, rename || removeFix(path)), atKey: true };
}

function fieldsAt(path: JsonPath): string[] {
  const definition = definitionAt(path);
  return definition instanceof z.ZodObject ? Object.keys(definition.shape) : [];
}
