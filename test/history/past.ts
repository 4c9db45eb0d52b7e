import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { fleetWith } from "../runtime/open-fleet.js";
import { fleetstate } from "../support/cli.js";
import type { Files } from "../support/workspace.js";

/** A fleet on real files, with the command line run in its folder. */
export function pastFleet(state: object, files: Files = {}, rest: object = {}) {
  const fleet = fleetWith(state, files, rest);
  const cli = (...args: string[]) => fleetstate(fleet.root, args);

  function json(...args: string[]) {
    const { stdout, stderr, status } = cli(...args, "--json");
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  /** What a command says as it refuses. It must print no value. */
  function refusal(...args: string[]) {
    const { stdout, stderr, status } = cli(...args);
    expect({ status, stdout }, stderr).toEqual({ status: 1, stdout: "" });
    return stderr;
  }

  function editLog(edit: (lines: string[]) => string[]) {
    const lines = readFileSync(fleet.path("events.jsonl"), "utf8").trimEnd().split("\n");
    writeFileSync(fleet.path("events.jsonl"), `${edit(lines).join("\n")}\n`);
  }

  const as = (agent: string, work: (state: any, me: any) => Promise<unknown>, opened = fleet.open()) =>
    opened.agent(agent).run((me: any) => work(me.state, me));
  return { ...fleet, cli, json, refusal, editLog, as };
}

export const isRevision = (rev: number) => (line: string) => line.includes(`"rev":${rev},"op"`);
