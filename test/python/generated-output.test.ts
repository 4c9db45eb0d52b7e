import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { DEFINITIONS, piecesFor, schemasWithValues } from "../conformance/random-schemas.js";
import { fleetstate } from "../support/cli.js";
import { createFolder, removeFolder, workspace, writeFiles } from "../support/workspace.js";

const EXAMPLE = packagePath("examples", "blog-autopilot");
const NAMES = [
  "class",
  "my-piece",
  "my_piece",
  "2fast",
  "résumé",
  "名前",
  "ﬁ",
  "_private",
  "__init__",
  "models",
  "list",
];
const TYPE_NAMES = ["None", "Any", "Model", "Fleet", "State", "Agent", "Collection", "FleetError", "l", "I"];
const HOSTILE = '"""\nraise SystemExit("ran")\n""" \\N{ \\ \0 \u2028 \ud800 # type: ignore\r\n\tend"';

function awkwardSpec() {
  const names = [...NAMES, ...TYPE_NAMES];
  const each = (make) => Object.fromEntries(names.map((name, index) => [name, make(index)]));
  const schema = {
    type: "object",
    description: HOSTILE,
    properties: each((index) => ({
      enum: [index % 2 ? HOSTILE : HOSTILE.replace("\ud800", "")],
      description: HOSTILE,
    })),
  };
  const modes = ["single-writer", "locked", "versioned", "append-only"];
  const piece = (index) => ({
    file: `${index}/{name}.json`,
    writers: ["class"],
    concurrency: modes[index % 4],
    schema,
  });
  return {
    name: HOSTILE,
    agents: { class: { description: HOSTILE }, "my-agent": {}, "async class": {} },
    state: each((index) => ({ ...piece(index), description: HOSTILE })),
    events: { types: each((index) => (index % 2 ? { schema, description: HOSTILE } : {})), fields: each(() => true) },
    $defs: each((index) => (index % 2 ? schema : { type: "array", items: { $ref: "#/$defs/class" } })),
  };
}

/** Each refers to the next, and the last to the first. */
function chainOfModels(length: number) {
  const link = (index) => [`Link${index}`, { properties: { from: { $ref: `#/$defs/Link${(index + 1) % length}` } } }];
  return Object.fromEntries(Array.from({ length }, (_, index) => link(index)));
}

const SPECS = {
  blog: parse(readFileSync(join(EXAMPLE, "state-spec.json"), "utf8")),
  empty: { agents: {} },
  chained: { state: piecesFor([{ $ref: "#/$defs/Link0" }]), $defs: chainOfModels(150) },
  awkward: awkwardSpec(),
  seeded: { state: piecesFor(schemasWithValues(80).map(([schema]) => schema)), $defs: DEFINITIONS },
};
const PACKAGES = Object.keys(SPECS);

function specFor(name: string) {
  const generate = [{ language: "python", out: name }];
  return { [`${name}.state-spec.json`]: { specVersion: 1, name, agents: { a: {} }, ...SPECS[name], generate } };
}

function sourcesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".py"));
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
}

let folder: string;
beforeAll(async () => {
  folder = createFolder(Object.assign({}, ...PACKAGES.map(specFor)));
  for (const name of PACKAGES) await generateAccessors(loadSpec(join(folder, `${name}.state-spec.json`)));
  cpSync(join(import.meta.dirname, "fixtures", "usage.py"), join(folder, "usage.py"));
});
afterAll(() => removeFolder(folder));

async function python(args: string[], cwd = folder): Promise<string> {
  const env = { ...process.env, BEAT_MS: "0" };
  const { status, stdout, stderr } = spawnSync(await ensurePython(), args, { cwd, env, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test(
  "the output passes mypy --strict, and what an agent may not do is a type error",
  { timeout: 600_000 },
  async () => {
    // Each package has a copy of the runtime. Of all but one, mypy then reads only the signatures.
    const copies = PACKAGES.filter((name) => name !== "blog").map((name) => `${name}.runtime.*`);
    writeFiles(folder, { "mypy.ini": `[mypy]\n[mypy-${copies.join()}]\nignore_errors = True\n` });
    await python(["-m", "mypy", "--strict", "usage.py", ...PACKAGES]);
  },
);

test.each(["py310", "py313"])("the output passes ruff for %s", async (version) => {
  await python(["-m", "ruff", "check", "--isolated", "--target-version", version, ...PACKAGES]);
  await python(["-m", "ruff", "format", "--check", "--isolated", "--target-version", version, ...PACKAGES]);
});

test("every model builds without a warning, and the spec's text stays text", async () => {
  const script = `
import json, pydantic, ${PACKAGES.join(", ")}
for package in (blog, awkward, seeded):
    for value in vars(package).values():
        if isinstance(value, type) and type(value) is type(pydantic.BaseModel):
            value.model_json_schema()
with awkward.open_fleet().agent("class").run() as me:
    me.state.class_.at("x").write({})
    print(json.dumps([list(type(me.state.class_.at("x").read()).model_fields), awkward.MyPiece.__doc__]))`;
  const [fields, doc] = JSON.parse(await python(["-W", "error", "-c", script]));
  expect(fields.slice(0, NAMES.length).join(" ")).toBe(
    "class_ my_piece_ my_piece field_2fast résumé 名前 fi private_ init_ models list_",
  );
  expect(doc).toContain('raise SystemExit("ran")');
});

test("the annotations of every exported class can be evaluated, as frameworks and tool decorators do", async () => {
  const script = `
import typing, blog, awkward, seeded
for package in (blog, awkward, seeded):
    for value in map(vars(package).get, package.__all__):
        assert not isinstance(value, str), value
        if isinstance(value, type):
            typing.get_type_hints(value)
print(*typing.get_type_hints(blog.EditorState))`;
  expect(await python(["-c", script])).toContain("reviews");
});

test("a chain of models that is too long for pydantic is still read and written", async () => {
  const script = `
import chained
with chained.open_fleet().agent("a").run() as me:
    me.state.p0.write({"from": {"from": {}}})
    print(type(me.state.p0.update(lambda link: link).value.from_.from_).__name__)`;
  expect((await python(["-c", script])).trim()).toBe("Link2");
});

test("the output imports only pydantic, the standard library and itself", async () => {
  const allowed = JSON.parse(await python(["-c", "import json, sys; print(json.dumps([*sys.stdlib_module_names]))"]));
  const sources = Object.values(sourcesIn(join(folder, "blog"))).join("\n");
  const imported = [...sources.matchAll(/^ *(?:from (\w+)[\w.]* import|import (\w+))/gm)].map(
    (match) => match[1] ?? match[2],
  );
  expect([...new Set(imported)].filter((name) => !allowed.includes(name))).toEqual(["pydantic"]);
});

test("the same spec gives the same bytes in another folder, with no Python on PATH", () => {
  const other = workspace(specFor("awkward"));
  expect(fleetstate(other, ["generate"], { PATH: "" })).toMatchObject({ status: 0, stderr: "" });
  expect(sourcesIn(join(other, "awkward"))).toEqual(sourcesIn(join(folder, "awkward")));
});

test("the example's Python editor reviews an article", async () => {
  const example = workspace({ "results/article.md": "# Starters\n" });
  for (const file of ["state-spec.json", "agents"])
    cpSync(join(EXAMPLE, file), join(example, file), { recursive: true });
  expect(fleetstate(example, ["generate"]).status).toBe(0);
  await python(["-m", "agents.editor"], example);
  expect(readFileSync(join(example, "results/reviews.jsonl"), "utf8")).toBe('{"verdict":"approve"}\n');
  expect(JSON.parse(readFileSync(join(example, "state.json"), "utf8"))).toMatchObject({
    outline: ["Sources"],
    progress: { completed: ["review"] },
  });
});
