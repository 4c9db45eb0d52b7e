import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { buildManifest } from "../../src/codegen/manifest.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { loadSpec, requireValid } from "../../src/spec/spec-file.js";
import { type Files, workspace } from "../support/workspace.js";

/** A piece that the agent `a` owns. */
export const owned = (file: string, more = {}) => ({ file, writers: ["a"], concurrency: "single-writer", ...more });
/** A piece that every agent updates. */
export const shared = (file: string, more = {}) => ({ file, writers: ["*"], concurrency: "locked", ...more });

/** A new root with these files, and a spec with these pieces and the agents `a` and `b`. */
export function fleetWith(state: object, files: Files = {}, rest: object = {}) {
  const root = workspace({
    ...files,
    "state-spec.json": { specVersion: 1, name: "test", agents: { a: {}, b: {} }, state, ...rest },
  });
  const manifest = buildManifest(requireValid(loadSpec(join(root, "state-spec.json"))).spec);
  const open = (runId?: string): any => openManifest(manifest, { root, runId });
  const path = (file: string) => join(root, file);
  const text = (file: string) => readFileSync(path(file), "utf8");

  async function start(agent = "a", fleet = open()) {
    const me = await fleet.agent(agent).start();
    onTestFinished(() => me.complete());
    return me;
  }

  /** The log's events of one type, or all, each once. */
  function events(type?: string): any[] {
    const lines = existsSync(path("events.jsonl")) ? text("events.jsonl").split("\n") : [];
    const whole = [...new Set(lines)].flatMap((line) => {
      try {
        return [JSON.parse(line)];
      } catch {
        return [];
      }
    });
    return whole.filter((event) => type === undefined || event.event_type === type);
  }

  const writes = () => events("state_written").map((event) => event.payload);
  return { root, manifest, open, start, path, text, events, writes };
}

export const failure = (name: string, message: string | RegExp = "") => ({
  name,
  message: expect[typeof message === "string" ? "stringContaining" : "stringMatching"](message as string),
});
