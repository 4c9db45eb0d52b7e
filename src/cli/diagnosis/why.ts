import { resolve } from "node:path";
import type { Command } from "commander";
import { isInside } from "../../base/real-path.js";
import { Refusal } from "../../base/refusal.js";
import { explain } from "../../fleet/diagnosis/explain.js";
import type { Subject } from "../../fleet/diagnosis/subject.js";
import { NOW } from "../../fleet/past/point.js";
import { questionAt } from "../../fleet/past/question-at.js";
import { clock } from "../../history/checks/phrases.js";
import type { WhyGraph, WhyInput, WhyStep } from "../../history/why/why-graph.js";
import { shellWord } from "../../runtime/typescript/shell-word.js";
import type { GlobalOptions } from "../command.js";
import type { MapOption } from "../log/map-option.js";
import { printError, printJson, printLine, shortPath } from "../output.js";
import { pointOf, runFor, selectorOf } from "../past/asking.js";
import { placeText } from "./evidence-text.js";
import { subjectsOf } from "./subjects-of.js";
import { whyJson } from "./why-json.js";

export async function printWhy(piece: string, path: string | undefined, command: Command): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions & MapOption>();
  const point = pointOf(command, "at") ?? NOW;
  const subject = subjectHolding(piece, subjectsOf(path, options));
  subject.notes.forEach(printError);
  const selector = selectorOf(piece, subject, options);
  const run = runFor(subject, selector.target, options);
  const graph = await explain(subject, await questionAt(subject, { ...selector, run }, point));
  if (options.json) return printJson(whyJson(graph));

  if (graph.suspect) printLine(`First suspect: ${graph.suspect.message}`);
  else printLine("Nothing on the way is suspect.");
  printLine("");
  for (const line of linesOf(graph, graph.steps[0]!, undefined, new Set())) printLine(line);
  if (graph.notes.length > 0) ["", ...graph.notes].forEach(printLine);
}

function subjectHolding(piece: string, subjects: Subject[]): Subject {
  const holders =
    subjects.length > 1 ? subjects.filter(({ outline }) => isInside(outline.root, resolve(piece))) : subjects;
  if (holders.length === 1) return holders[0]!;
  const example = shortPath(subjects.at(-1)!.outline.root);
  throw new Refusal(
    `There are logs in ${subjects.length} folders. Name one, as in: fleetstate why ${shellWord(piece)} ${shellWord(example)}`,
  );
}

/** A step and, indented below it, its inputs. A step that several read is spelt out once. */
function linesOf(graph: WhyGraph, step: WhyStep, via: WhyInput | undefined, shown: Set<WhyStep>): string[] {
  const { title, rev, summary, run, event, inputs } = step;
  const facts = [rev !== undefined && `revision ${rev}`, step.status === "partial" && "partial", step.empty && "empty"];
  const known = facts.filter(Boolean).join(", ");
  const heading = `${via ? `${viaText(via)} ` : ""}${title}${known && ` (${known})`}`;
  const readConcerns = (via?.concerns ?? []).map(({ message }) => `! ${message}`);
  if (shown.has(step)) return [`${heading}, as above`, ...readConcerns];
  shown.add(step);

  const below = inputs.flatMap((input, index) => {
    const isLast = index === inputs.length - 1 && !step.truncated;
    const lines = linesOf(graph, graph.steps[input.step]!, input, shown);
    return lines.map((line, at) => (at === 0 ? (isLast ? "└─ " : "├─ ") : isLast ? "   " : "│  ") + line);
  });
  return [
    heading + (graph.suspect?.step === step.id ? "  ← first suspect" : ""),
    summary + (run === undefined ? "" : `, in run ${run}`) + (event ? `  ${placeText(event)}` : ""),
    ...step.concerns.map(({ message }) => `! ${message}`),
    ...readConcerns,
    ...below,
    ...(step.truncated ? ["└─ …"] : []),
  ];
}

function viaText({ kind, event, inferred }: WhyInput): string {
  if (kind === "base") return "built on";
  return `read${event?.time === undefined ? "" : ` at ${clock(event.time)}`}${inferred ? " (going by the order of the lines)" : ""}:`;
}
