import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { fleetstate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

test("with no command, the help says where to start", () => {
  const { status, stderr } = fleetstate(workspace(), []);
  expect([status, stderr]).toEqual([2, expect.stringContaining("fleetstate init --template pipeline")]);
});

test.each(["--name", "--spec"])("init refuses %s, which it would otherwise ignore", (option) => {
  const folder = workspace();
  const { status, stderr } = fleetstate(folder, ["init", option, "mine"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`init takes no ${option}`)]);
  expect(readdirSync(folder)).toEqual([]);
});
