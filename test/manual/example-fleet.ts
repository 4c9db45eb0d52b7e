// The fleet that the samples run on: the demo after its two nights, with the sections that the manual switches on.
import { appendFileSync, chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { copyDemo } from "../../src/demo/demo-fleet.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { CLI } from "../support/cli.js";
import { writeFiles } from "../support/workspace.js";
import { type Block, blockStarting } from "./pages.js";

const SPEC = "state-spec.json";
const EXAMPLE = parse(readFileSync(packagePath("examples", "blog-autopilot", SPEC), "utf8"));

/** A `jsonc` block is a whole spec, or some fields to put in the example's. */
export function specOf(...blocks: Block[]): object {
  return blocks.reduce((spec, { text }) => {
    const errors = [];
    const whole = text.startsWith("{");
    const fields = parse(whole ? text : `{${text}}`, errors, { allowTrailingComma: true });
    if (errors.length > 0) throw new Error(`This is not JSON:\n${text}`);
    return whole ? fields : { ...spec, ...fields, agents: { ...spec.agents, ...fields.agents } };
  }, EXAMPLE);
}

export async function generateIn(folder: string, more: object = {}) {
  const shown = ['"tasks": {}', '"knowledge": {\n', '"agents": { "orchestrator"', '"generate"'].map(blockStarting);
  writeFiles(folder, { [SPEC]: { ...specOf(...shown), ...more } });
  const loaded = loadSpec(join(folder, SPEC));
  await generateAccessors(loaded);
  return loaded;
}

/** Lays out `example` in `home`, beside the packages that it needs and a `bin` that holds `fleetstate`. */
export function layOut(home: string) {
  symlinkSync(packagePath("node_modules"), join(home, "node_modules"), "junction");
  const command = `"${process.execPath}" "${CLI}"`;
  writeFiles(home, {
    "bin/fleetstate": `#!/bin/sh\nexec ${command} "$@"\n`,
    "bin/fleetstate.cmd": `@${command} %*\r\n`,
  });
  chmodSync(join(home, "bin", "fleetstate"), 0o755);
  copyDemo(join(home, "example"));
  return generateIn(join(home, "example"));
}

/** A lock of a living writer that has outstayed its lease, made as the page on formats describes it. */
export function leaveStuckLock(folder: string): void {
  const parts = { since: Date.now() - 12_000, pid: process.pid, host: hostname(), agent: "writer", nonce: "a1" };
  const token = blockStarting("<since>").text.replace(/<(\w+)>/g, (_, part) => parts[part]);
  mkdirSync(join(folder, "state.json.lock", token.trim()), { recursive: true, mode: 0o1777 });
}

/** Two facts that disagree. The later is the one that the page on formats shows, so the conflict has its id. */
export function leaveConflict(folder: string): void {
  const shown = JSON.parse(blockStarting('{\n  "format": 1,\n  "op"').text);
  mkdirSync(join(folder, "coordination"));
  for (const fact of [{ ...shown, id: "0123456789abcdef", object: 1998, source: "blog" }, shown])
    appendFileSync(join(folder, "coordination", "knowledge.jsonl"), `${JSON.stringify(fact)}\n`);
}
