import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";

const { contributes } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
const source = readdirSync(packagePath("src", "extension"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => readFileSync(packagePath("src", "extension", file), "utf8"))
  .join("\n");

const matches = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, match]) => match))].sort();
const declared = contributes.commands.map(({ command }) => command).sort();
const items = Object.entries(contributes.menus).flatMap(([menu, list]) => list.map((item) => ({ menu, ...item })));

test("the commands that are declared are those that are registered", () => {
  // The log panel calls it with a row, which no menu could supply.
  const internal = ["fleetState.showPastOfEvent"];
  const registered = matches(source, /(?<!execute)[cC]ommand\(\s*"(fleetState\.\w+)"/g);
  expect(registered.filter((id) => !internal.includes(id))).toEqual(declared);
});

test("menus and links lead only to commands that are declared", () => {
  const used = matches(JSON.stringify(contributes), /(?:"command":"|command:|onCommand:)(fleetState\.\w+)/g);
  expect(used).toEqual(declared);
});

test("a command that the palette never offers is in a menu", () => {
  const hidden = items.filter(({ menu, when }) => menu === "commandPalette" && when === "false");
  const placed = items.filter(({ menu }) => menu !== "commandPalette").map(({ command }) => command);
  expect(placed).toEqual(expect.arrayContaining(hidden.map(({ command }) => command)));
});

test("the palette hides every command at times, but for those that a person can start with", () => {
  const conditional = items.filter(({ menu }) => menu === "commandPalette").map(({ command }) => command);
  const always = declared.filter((id) => !conditional.includes(id)).map((id) => id.replace("fleetState.", ""));
  expect(always.join(" ")).toBe(
    "addFolder chooseLog generate getStarted newSpec openAsTaskBoard openLog openSpec refresh runDemo showEvents showState",
  );
});

test("no menu lists a command twice under one condition", () => {
  const places = items.map(({ menu, command, when, group }) => [menu, command, when, /^inline/.test(group)].join(" "));
  expect(places.filter((place, index) => places.indexOf(place) !== index)).toEqual([]);
});

test("every context key that a condition reads is set", () => {
  const conditions = matches(JSON.stringify(contributes), /"(?:when|enablement)":"([^"]*)"/g).join("\n");
  const set = matches(source, /(?:contextKey\(|"setContext",)\s*"(fleetState\.\w+)"/g);
  expect(matches(conditions, /(?<![=!]= )(fleetState\.\w+)/g)).toEqual(set);
});

test("every setting has a default and a description", () => {
  const settings = contributes.configuration.flatMap(({ properties }) => Object.entries(properties));
  expect(settings.length).toBeGreaterThan(0);
  for (const [name, setting] of settings) {
    expect(setting, name).toHaveProperty("default");
    expect(setting.description ?? setting.markdownDescription, name).toMatch(/^[A-Z].{20,}\.$/);
  }
});

test("every step of the walkthrough has its page", () => {
  const pages = contributes.walkthroughs.flatMap(({ steps }) => steps.map(({ media }) => media.markdown));
  expect(pages.filter((page) => !existsSync(packagePath(page)))).toEqual([]);
});
