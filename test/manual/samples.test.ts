// Runs the manual's fenced blocks. A page's blocks of one language run in order, on their own copy of the example.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { runDemo } from "../../src/demo/demo-fleet.js";
import { parseSpec } from "../../src/spec/parse.js";
import { CLI, fleetstate } from "../support/cli.js";
import { TSC } from "../support/tsc.js";
import { createFolder, removeFolder, writeFiles } from "../support/workspace.js";
import { generateIn, layOut, leaveConflict, leaveStuckLock, specOf } from "./example-fleet.js";
import { type Block, BLOCKS, blockStarting, PAGES, placeOf, rowsOf } from "./pages.js";
import { outputOf, pythonProgram, RUNNERS, typescriptProgram } from "./programs.js";
import { expectOutput } from "./shown-output.js";

/** The only lines of a shell that are not run. */
const NOT_RUN: [RegExp, string][] = [
  [/^npm (start|test|run package)$/, "They start VS Code, these tests, or the packaging that comes before them."],
  [/^npm (pack|install --global \S+)$/, "test/project/install.test.ts packs and installs the command."],
  [/^npm install && npm start$/, "It needs a registry. The templates' own tests run their agents."],
  [/^code --install-extension fleetstate\.vsix$/, "Every test in VS Code installs this file."],
];

/** What a page's text takes for granted, by page and language. */
const GIVEN = {
  "docs/adopting.md python": (folder: string) => generateIn(folder, { locks: { foreign: "flock" } }),
  "docs/coordination.md shell": leaveConflict,
};

const home = createFolder();
const example = join(home, "example");
const env = {
  PATH: join(home, "bin") + delimiter + process.env.PATH,
  FLEETSTATE_CACHE_DIR: join(home, "cache"),
  // With no model, a recall goes by keywords.
  HF_HUB_OFFLINE: "1",
};

const claimed = new Set<Block>();
function claim(isMine: (block: Block) => boolean): Block[] {
  const blocks = BLOCKS.filter((block) => !claimed.has(block) && isMine(block));
  for (const block of blocks) claimed.add(block);
  return blocks;
}
const inLanguage = (...languages: string[]) => claim(({ language }) => languages.includes(language));
const byPage = (blocks: Block[]) =>
  PAGES.map((page) => [page, blocks.filter((block) => block.page === page)] as const).filter(([, all]) => all.length);

const typescript = inLanguage("ts");
const stemOf = (block: Block) => placeOf(block).replace(/\W/g, "-");

async function run(folder: string, program: string, args: string[]): Promise<string> {
  const options = { cwd: folder, env: { ...process.env, ...env, FLEET_ROOT: folder, PYTHONPATH: example } };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(error.stdout + error.stderr);
  });
  return stdout;
}

const runTypescript = (folder: string, stems: string[]) =>
  run(folder, process.execPath, [
    "--input-type=module",
    "-e",
    RUNNERS.ts,
    ...stems.map((stem) => pathToFileURL(join(example, "dist", `${stem}.js`)).href),
  ]);

async function copyFor(page: string, language: string): Promise<string> {
  const folder = join(mkdtempSync(join(home, "page-")), "blog");
  // Programs import the example's own code, so that Python compiles it once.
  const shared = language === "shell" ? ["dist"] : ["dist", "generated"];
  cpSync(example, folder, { recursive: true, filter: (path) => !shared.includes(basename(path)) });
  await GIVEN[`${page} ${language}`]?.(folder);
  return folder;
}

function expectOutputs(printed: string, blocks: Block[]): void {
  const outputs = printed.split("\f");
  expect(outputs).toHaveLength(blocks.length + 1);
  blocks.forEach((block, index) => expectOutput(outputs[index], outputOf(block), placeOf(block)));
}

/** Leaves one of each record that the pages on formats show, and prints the one that does not last. */
const RECORDS = `
import { readFileSync } from "node:fs";
import { openFleet } from "./generated/fleet/index.js";
await openFleet().agent("researcher").run(async (me) => {
  const supersedes = await me.memory.lessons.remember("Old.");
  await me.memory.lessons.forget(await me.memory.lessons.remember("New.", { supersedes }));
  await me.knowledge.assert({ subject: "Acme", predicate: "founded", object: 2001, source: "register" });
  console.log(readFileSync(".fleet/live/" + me.invocationId, "utf8"));
});`;

beforeAll(async () => {
  const loaded = await layOut(home);
  const programs = Object.fromEntries(typescript.map((block) => [`${stemOf(block)}.ts`, typescriptProgram(block)]));
  writeFiles(example, { ...programs, "records.ts": RECORDS });
  const options = "--strict --noUncheckedIndexedAccess --skipLibCheck --target es2022 --module nodenext --types node";
  vi.stubEnv("BEAT_MS", "0").stubEnv("FLEET_PYTHON", "none");
  await Promise.all([
    run(example, process.execPath, [
      TSC,
      ...options.split(" "),
      "--outDir",
      "dist",
      "records.ts",
      ...Object.keys(programs),
    ]),
    runDemo(loaded, () => {}),
  ]);
});
afterAll(() => removeFolder(home));

describe("TypeScript", () => {
  test.for(byPage(typescript))("%s", async ([page, blocks]) => {
    expectOutputs(await runTypescript(await copyFor(page, "ts"), blocks.map(stemOf)), blocks);
  });
});

describe("Python", () => {
  test.for(byPage(inLanguage("python")))("%s", async ([page, blocks]) => {
    const folder = await copyFor(page, "python");
    const programs = Object.fromEntries(blocks.map((block) => [`${stemOf(block)}.py`, pythonProgram(block)]));
    writeFiles(folder, programs);
    expectOutputs(await run(folder, await ensurePython(), ["-c", RUNNERS.python, ...Object.keys(programs)]), blocks);
  });
});

/** In a `console` block a command follows `$ `, and its output stands below it. */
function commandsOf({ language, text }: Block): { line: string; shown?: string }[] {
  const bare = (line: string) => line.replace(/ +#.*/, "");
  if (language === "sh") return text.split("\n").flatMap((line) => (line ? [{ line: bare(line) }] : []));
  return text.split(/^(?=\$ )/m).map((part) => {
    const [line, ...output] = part.split("\n");
    return { line: bare(line.replace(/^\$ /, "")), shown: output.join("\n") };
  });
}

describe("commands", () => {
  test.for(byPage(inLanguage("sh", "console")))("%s", async ([page, blocks]) => {
    const fleet = await copyFor(page, "shell");
    for (const block of blocks) {
      let folder = fleet;
      for (const { line, shown } of commandsOf(block)) {
        if (NOT_RUN.some(([pattern]) => pattern.test(line))) continue;
        const place = `${placeOf(block)}: ${line}`;
        const [command, redirected] = line.split(" > ");
        const [program, ...args] = command.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ""));
        if (program === "cd") {
          folder = resolve(folder, args[0]);
          continue;
        }
        expect(program, `${place} is neither run nor excused`).toBe("fleetstate");
        if (line === "fleetstate locks") leaveStuckLock(folder);
        // A shell empties the file before the command starts.
        if (redirected) writeFileSync(join(folder, redirected), "");
        const { status, stdout, stderr } = fleetstate(folder, args, env);
        expect(status, `${place}\n${stdout}${stderr}`).toBe(shown?.includes(": error: ") ? 1 : 0);
        if (redirected) writeFileSync(join(folder, redirected), stdout);
        if (shown !== undefined) expectOutput(stdout, shown, place);
      }
    }
  });
});

test.for(inLanguage("jsonc").map((block) => [placeOf(block), block] as const))("%s is a sound spec", ([, block]) => {
  expect(parseSpec(JSON.stringify(specOf(block)), "state-spec.json").findings).toEqual([]);
});

async function toolsOf(args: string[]) {
  const client = new Client({ name: "manual", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, ...args], env }));
  onTestFinished(() => client.close());
  return (await client.listTools()).tools;
}

test.for(claim(({ text }) => text.includes('"mcpServers"')))(
  "an MCP client's settings start the server",
  async ({ text }) => {
    const { command, args } = JSON.parse(text).mcpServers.blog;
    expect(command).toBe("fleetstate");
    const tools = await toolsOf(args.map((word) => word.replace("/path/to", example)));
    expect(tools.map(({ name }) => name)).toContain("state_write_article");
  },
);

test("the table of MCP tools has each tool, with its arguments", async () => {
  const tools = await toolsOf(["mcp", "--spec", join(example, "state-spec.json"), "--agent", "editor"]);
  const rows = rowsOf("docs/memory/mcp-tools.md").filter(([tool]) => /^`[a-z]+_\w+`$/.test(tool));
  const shown = new Map(rows.map(([tool, parameters]) => [tool.slice(1, -1), parameters.match(/\w+/g) ?? []]));
  const general = (name: string) => name.replace(/^(state_(write|append))_.*/, "$1_PIECE");
  expect(new Set(tools.map(({ name }) => general(name)))).toEqual(new Set(shown.keys()));

  // `name` is offered only with a collection, and the text below the table tells of pages.
  const own = (parameters: string[]) => parameters.filter((one) => !["name", "cursor", "limit"].includes(one)).sort();
  for (const { name, inputSchema } of tools)
    expect.soft(own(shown.get(general(name))!), name).toEqual(own(Object.keys(inputSchema.properties ?? {})));
});

const records = claim(({ page, language }) => page.startsWith("docs/formats") && language.startsWith("json"));

test("each record on the pages of formats has the keys of a real one", async () => {
  const folder = await copyFor("docs/formats.md", "json");
  const read = (file: string) => readFileSync(join(folder, file), "utf8").trim();
  const keysOf = (record: string) => Object.keys(JSON.parse(record)).sort().join();
  const real = [
    (await runTypescript(folder, ["records"])).trim(),
    read("results/.research.json.head"),
    read("coordination/knowledge.jsonl"),
    ...read("memory/lessons.jsonl").split("\n"),
  ].map(keysOf);
  expect(records).not.toEqual([]);
  for (const block of records)
    for (const record of block.language === "jsonl" ? block.text.trim().split("\n") : [block.text])
      expect(real, placeOf(block)).toContain(keysOf(record));
});

test("no block is left out", () => {
  const token = blockStarting("<since>"); // leaveStuckLock fills it in.
  const drawing = blockStarting("state-spec.json ──");
  expect(BLOCKS.filter((block) => !claimed.has(block) && block !== token && block !== drawing).map(placeOf)).toEqual(
    [],
  );
});
