// Runs each case in each language, and with the languages taking turns. docs/architecture.md describes the cases' form.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { writeFiles } from "../support/workspace.js";
import { withoutNulls, withSaved, withoutStamps } from "./section-cases.js";
import { expand, type Language, type Outcome, type Runners, runnersFor } from "./runners.js";

const CASES = join(import.meta.dirname, "cases");
const TURNS: Language[][] = [
  ["typescript"],
  ["python"],
  ["asyncio"],
  ["typescript", "python"],
  ["asyncio", "typescript"],
];
const VARYING = new Set(["timestamp", "event_id", "invocation_id", "pid", "host", "duration_ms"]);
const CALL_NAMES = ["allowPartial", "readVersioned", "ifVersion", "invocationId", "timeoutMs"];

describe.each(readdirSync(CASES))("%s", (name) => {
  const { spec, cases, snakeCase = [] } = JSON.parse(readFileSync(join(CASES, name), "utf8"));
  let runners: Runners;
  let roots = 0;
  beforeAll(async () => void (runners = await runnersFor(spec)));
  afterAll(() => runners.close());

  async function transcript(each, turns: Language[]) {
    const root = join(runners.folder, `root-${roots++}`);
    const outcomes: Outcome[] = [];
    const saved = {};
    const invocations: string[] = [];
    const steady = runners.hasSections ? withoutStamps : (value) => value;
    for (const written of each.steps) {
      const step = withSaved(written, saved);
      if (step.save) writeFiles(root, expand(step.save));
      if (step.remove) rmSync(join(root, step.remove));
      if (!step.call) continue;
      // What a layer holds, such as a claim, belongs to one invocation, so there the invocations take turns.
      const invocation = `${step.agent ?? "a"} ${step.instance}`;
      if (!invocations.includes(invocation)) invocations.push(invocation);
      const turn = runners.hasSections ? invocations.indexOf(invocation) : outcomes.length;
      const language = turns[turn % turns.length]!;
      const outcome = await runners.perform(language, root, step);
      if (step.as) saved[step.as] = outcome.gives;
      const comparable = step.on ? (value) => steady(withoutNulls(value)) : steady;
      const gives = comparable(outcome.gives);
      const where = `${language} in ${turns}: ${JSON.stringify(step).slice(0, 200)}`;
      expect(outcome.error, `${where}\n${outcome.message}`).toBe(step.error);
      if (step.says) expect(outcome.message, where).toContain(step.says);
      if ("gives" in step)
        expect(gives, where).toEqual(step.gives?.$bytes ? step.gives : comparable(expand(step.gives)));
      if (step.givesLike) expect(steady(outcome.gives), where).toMatchObject(steady(expand(step.givesLike)));
      outcomes.push({
        ...outcome,
        gives,
        ...(outcome.message && { message: steady(inPythonsWords(outcome.message, root, snakeCase)) }),
      });
    }
    for (const [file, text] of Object.entries(each.files ?? {})) {
      const content = existsSync(join(root, file)) ? readFileSync(join(root, file), "utf8") : null;
      expect(steady(content), `${file} after ${turns}`).toBe(text);
    }
    return { outcomes, files: steady(filesIn(root, runners.hasSections)), events: steady(eventsIn(root)) };
  }

  test.each(cases)("$name", async (each: any) => {
    const reference = await transcript(each, ["typescript"]);
    if (each.events) expect(reference.events).toMatchObject(each.events);
    for (const turns of TURNS.slice(1, each.oneLanguageAtATime ? 3 : undefined)) {
      const { outcomes, files, events } = await transcript(each, turns);
      expect(outcomes, `${turns}`).toEqual(reference.outcomes);
      if (each.spellsNumbersItsOwnWay) continue;
      expect(files, `${turns}`).toEqual(reference.files);
      // With two languages an agent is two invocations, each with its own start and reads.
      const compared = (all) =>
        all.filter((event) => turns.length === 1 || !/started|state_read/.test(event.event_type));
      // As text, so that the order of keys counts.
      expect(JSON.stringify(compared(events), null, 1)).toBe(JSON.stringify(compared(reference.events), null, 1));
    }
  });
});

function inPythonsWords(message: string, root: string, names: string[]): string {
  return message
    .replaceAll(root, "ROOT")
    .replace("{ allowPartial: true }", "allow_partial=True")
    .replace("{ ifVersion }", "if_version=version")
    .replace(new RegExp([...CALL_NAMES, ...names].join("|"), "g"), (name) =>
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    );
}

/** Every file, byte for byte, but for the events, which `eventsIn` gives. */
function filesIn(root: string, holdStamps: boolean): Record<string, string> {
  const entries = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : [];
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
  // A blob is named for its content, and a layer's content has ids and times.
  const varying = [join(".fleet", "live"), ...(holdStamps ? [join(".fleet", "blobs")] : [])];
  const kept = paths.filter((path) => path !== "events.jsonl" && !varying.some((folder) => path.startsWith(folder)));
  return Object.fromEntries(
    kept.map((path) => {
      const text = readFileSync(join(root, path), "latin1");
      return [path, path.endsWith(".head") ? text.replace(/\n.*\n/, "") : text];
    }),
  );
}

function eventsIn(root: string): unknown[] {
  const log = join(root, "events.jsonl");
  const lines = existsSync(log) ? readFileSync(log, "utf8").trimEnd().split("\n") : [];
  return lines.map((line) =>
    JSON.parse(line, (key, value) => (VARYING.has(key) && value !== null ? typeof value : value)),
  );
}
