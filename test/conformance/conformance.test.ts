// Runs each case in each language, and with the languages taking turns. docs/python.md describes the cases' form.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { writeFiles } from "../support/workspace.js";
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

describe.each(readdirSync(CASES))("%s", (name) => {
  const { spec, cases } = JSON.parse(readFileSync(join(CASES, name), "utf8"));
  let runners: Runners;
  let roots = 0;
  beforeAll(async () => void (runners = await runnersFor(spec)));
  afterAll(() => runners.close());

  async function transcript(each, turns: Language[]) {
    const root = join(runners.folder, `root-${roots++}`);
    const outcomes: Outcome[] = [];
    for (const step of each.steps) {
      if (step.save) writeFiles(root, expand(step.save));
      if (step.remove) rmSync(join(root, step.remove));
      if (!step.call) continue;
      const language = turns[outcomes.length % turns.length]!;
      const outcome = await runners.perform(language, root, step);
      const where = `${language} in ${turns}: ${JSON.stringify(step).slice(0, 200)}`;
      expect(outcome.error, `${where}\n${outcome.message}`).toBe(step.error);
      if (step.says) expect(outcome.message, where).toContain(step.says);
      if ("gives" in step) expect(outcome.gives, where).toEqual(step.gives?.$bytes ? step.gives : expand(step.gives));
      outcomes.push({ ...outcome, ...(outcome.message && { message: inPythonsWords(outcome.message, root) }) });
    }
    for (const [file, text] of Object.entries(each.files ?? {})) {
      const saved = existsSync(join(root, file)) ? readFileSync(join(root, file), "utf8") : null;
      expect(saved, `${file} after ${turns}`).toBe(text);
    }
    return { outcomes, files: filesIn(root), events: eventsIn(root) };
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

function inPythonsWords(message: string, root: string): string {
  return message
    .replaceAll(root, "ROOT")
    .replace("{ allowPartial: true }", "allow_partial=True")
    .replace("{ ifVersion }", "if_version=version")
    .replace(/allowPartial|readVersioned|ifVersion|invocationId|timeoutMs/g, (name) =>
      name.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`),
    );
}

/** Every file, byte for byte, but for the events, which `eventsIn` gives. */
function filesIn(root: string): Record<string, string> {
  const entries = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : [];
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
  const kept = paths.filter((path) => path !== "events.jsonl" && dirname(path) !== join(".fleet", "live"));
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
