import { checkOnce } from "../../src/fleet/diagnosis/diagnosis.js";
import { subjectsOf } from "../../src/cli/diagnosis/subjects-of.js";
import { type Files, workspace } from "../support/workspace.js";

/** `agent type`, with `@run` and `#invocation` after the agent if they matter; then the payload, or a file's name. */
export type Line = string | [string, (string | object)?] | Record<string, unknown>;

export const jsonLines = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** A log as a person would write it by hand, one second an event, from 03:00:00. */
export function handWritten(lines: Line[]): string {
  return jsonLines(
    lines.map((line, index) => {
      if (typeof line === "object" && !Array.isArray(line)) return line;
      const [head, payload = {}] = typeof line === "string" ? [line] : line;
      const [, agent, run = "r1", invocation, type] = /^([^@# ]+)(?:@([^# ]+))?(?:#(\S+))? (\S+)$/.exec(head)!;
      return {
        timestamp: new Date(Date.UTC(2020, 2, 1, 3, 0, index)).toISOString(),
        agent_id: agent,
        run_id: run,
        event_type: { reads: "state_read", writes: "state_written" }[type!] ?? type,
        payload: typeof payload === "string" ? { file: payload } : payload,
        invocation_id: invocation,
      };
    }),
  );
}

export const specWith = (state: object, rest: object = {}) => ({
  "state-spec.json": { specVersion: 1, name: "test", agents: { a: {}, b: {}, c: {} }, state, ...rest },
});

export async function findingsIn(path: string) {
  const reports = await Promise.all(subjectsOf(path, {}).map((subject) => checkOnce(subject)));
  return reports.flatMap(({ findings }) => findings);
}

export const rulesIn = async (path: string) => (await findingsIn(path)).map(({ rule }) => rule);

export const folderWith = (lines: Line[], files: Files = {}) =>
  workspace({ "events.jsonl": handWritten(lines), ...files });
