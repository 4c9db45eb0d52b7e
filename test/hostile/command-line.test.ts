import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLI, fleetstate } from "../support/cli.js";
import { createFolder, removeFolder } from "../support/workspace.js";
import * as fleet from "./hostile-fleet.js";
import { fileName, LIVE_CHARACTERS, name, spelt, text } from "./hostile-text.js";

const { AIDE, FIRST_RUN, FOREIGN_FILE, KEYED, LEAD, LESSONS, MEMBER, NOTES, PAGES, REPORT, RUN, TASK, VALUE } = fleet;

const liveLines = (output: string) =>
  output
    .split("\n")
    .filter((line) => LIVE_CHARACTERS.test(line))
    .map(spelt);

describe.skipIf(fleet.CANNOT_HOLD_THE_FILES)("the command line", () => {
  let folder: string;
  let packet;
  beforeAll(async () => {
    folder = createFolder();
    packet = await fleet.writeHostileFleet(join(folder, "own"));
    fleet.writeForeignFleet(join(folder, "foreign"));
  });
  afterAll(() => removeFolder(folder));

  /** Both streams, in which nothing may act on a terminal. */
  function printed(place: string, args: string[]): string {
    const { stdout, stderr } = fleetstate(join(folder, place), args);
    expect(liveLines(stdout + stderr)).toEqual([]);
    return stdout + stderr;
  }

  // The commands that change the fleet come last.
  test.each<[title: string, place: string, args: string[], shown: string[]]>([
    ["events", "own", ["events"], [LEAD, RUN, fleet.EVENT_TYPE, text("note")]],
    ["events, of a foreign log", "foreign", ["events", "."], [text("agent"), text("type"), "__proto__", name("torn")]],
    ["stats", "foreign", ["stats", "."], [text("agent"), text("type"), "__proto__", "constructor"]],
    ["check", "own", ["check"], [AIDE, fleet.REPORT_FILE, text("holder")]],
    ["check, of a foreign log", "foreign", ["check", "."], [text("agent"), FOREIGN_FILE]],
    ["why", "own", ["why", NOTES], [AIDE, name("note")]],
    ["why, of a foreign log", "foreign", ["why", FOREIGN_FILE, "."], [text("agent"), FOREIGN_FILE]],
    ["blame", "own", ["blame", PAGES, "--name", MEMBER], [LEAD, RUN, "__proto__"]],
    ["revisions", "own", ["revisions", REPORT], [FIRST_RUN, text("note")]],
    ["tasks", "own", ["tasks"], [TASK]],
    ["tasks show", "own", ["tasks", "show", TASK], [text("reason")]],
    ["facts", "own", ["facts"], [text("subject"), text("free")]],
    ["facts conflicts", "own", ["facts", "conflicts"], [JSON.stringify(text("other")), text("source")]],
    ["facts gaps", "own", ["facts", "gaps"], [text("gap")]],
    ["facts trail", "own", ["facts", "trail"], [text("subject"), AIDE]],
    ["phase", "own", ["phase"], [fleet.PHASE]],
    ["handoffs", "own", ["handoffs"], [LEAD, AIDE]],
    ["locks", "foreign", ["locks"], [FOREIGN_FILE, text("holder"), text("host")]],
    ["replay", "foreign", ["replay", "--verify"], []],
    ["drift", "own", ["drift", "--root", "../foreign"], ["data<x-mark>"]],
    ["validate", "foreign", ["validate", "--spec", "state.json"], ["key<x-mark>"]],
    ["init", ".", ["init", `${fileName("new")}\u009b`], [`${fileName("new")}\u009b`]],
    ["fork", "own", ["fork", "../forked"], [RUN]],
    ["tasks retry", "own", ["tasks", "retry", TASK], [TASK]],
    ["locks --break", "foreign", ["locks", "--break", FOREIGN_FILE], [FOREIGN_FILE, text("holder")]],
  ])("%s shows each text as itself, within its line", (_, place, args, shown) => {
    const output = printed(place, args);
    for (const each of shown) expect(output).toContain(spelt(each));
    expect(output).not.toMatch(/^FORGED/m);
  });

  test.each<[string, () => string[], string]>([
    ["state", () => ["state", REPORT], text("body")],
    ["diff", () => ["diff", REPORT], text("draft")],
    ["rollback", () => ["rollback", REPORT, "--to", "1", "--dry-run"], text("draft")],
    ["memory list", () => ["memory", "list", LESSONS], text("memory")],
    ["memory search", () => ["memory", "search", LESSONS, "lesson"], text("memory")],
    ["handoffs ID", () => ["handoffs", packet.id], text("do")],
  ])("%s keeps a body's lines, and spells its other controls", (_, args, body) => {
    expect(printed("own", args())).toContain(`${spelt(body.split("\n")[0]!)}\n`);
  });

  test.each([
    ["an unknown command", [text("typed")]],
    ["an unknown piece", ["state", text("typed")]],
    ["a mistake in a query", ["events", "--query", `"${text("typed")}"`]],
  ])("the error for %s echoes it harmlessly", (_, args) => {
    expect(printed("own", args)).toContain("typed<x-mark>");
  });

  test("JSON is harmless on a terminal, and gives each text back unchanged", () => {
    expect(JSON.parse(printed("own", ["state", KEYED, "--json"]))).toEqual(VALUE);
    expect(JSON.parse(printed("own", ["handoffs", packet.id, "--json"])).packet.directive).toBe(text("do"));
  });

  test("a drafted spec is harmless on a terminal, and keeps the folder's keys", () => {
    const { stdout, stderr } = fleetstate(join(folder, "foreign"), ["infer", "."]);
    expect(liveLines(stdout + stderr)).toEqual([]);
    const errors = [];
    expect(JSON.stringify(parse(stdout, errors))).toContain(JSON.stringify(text("key")));
    expect(errors).toEqual([]);
  });

  test("a command that is offered for pasting does just what it says", () => {
    const [offered] = /fleetstate locks --break .*(?= frees it)/.exec(printed("own", ["check"]))!;
    const script = `fleetstate() { "$NODE" "$CLI" "$@"; }; ${offered}`;
    const env = { NODE: process.execPath, CLI, PATH: folder };
    const { status, stderr } = spawnSync("/bin/sh", ["-c", script], {
      cwd: join(folder, "own"),
      env,
      encoding: "utf8",
    });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(existsSync(join(folder, "own", `${fleet.REPORT_FILE}.lock`))).toBe(false);
  });
});
