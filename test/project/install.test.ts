import { execSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { CERTIFICATES } from "../support/quick-start.js";
import { workspace, writeFiles } from "../support/workspace.js";

/** The test's own run of npm leaves variables, and a PATH with this checkout's programs, that a user would not have. */
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cafile|cache)$)/.test(name)),
);
const outsidePath = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));

function sampleOf(page: string, language: string) {
  const text = readFileSync(packagePath("media", "walkthrough", page), "utf8");
  return text.split(`\`\`\`${language}\n`)[1]!.split("```")[0];
}

/** Installs the package as a global one of an empty prefix, and follows the walkthrough with it in a new project. */
async function installAndUse(source: string) {
  const [prefix, project] = [workspace(), workspace()];
  const PATH = [join(prefix, "bin"), prefix, ...outsidePath].join(delimiter);
  const env = { ...cleanEnv, ...CERTIFICATES, PATH, FLEETSTATE_CACHE_DIR: join(prefix, "cache") };
  const run = (line: string) => execSync(line, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
  run(`npm install --global --prefix "${prefix}" --no-audit --no-fund "${source}"`);

  run("fleetstate init --template pipeline");
  run("fleetstate generate");
  run("npm install --prefer-offline --no-audit --no-fund");
  run("npm start");
  expect(run("fleetstate state report")).toContain("tide pools");
  expect(run("fleetstate check")).toMatch(/^No findings in \d\d events/);

  writeFiles(project, { "agents/mine.ts": sampleOf("agent.md", "ts") });
  run("npx tsx agents/mine.ts");
  expect(JSON.parse(run("fleetstate state items --json"))).toEqual(["one"]);

  const spec = readFileSync(join(project, "state-spec.json"), "utf8");
  writeFiles(project, {
    "state-spec.json": spec.replace('"generate": [', '$&{ "language": "python", "out": "generated/fleet_py" }, '),
    "mine.py": sampleOf("python.md", "python"),
  });
  run("fleetstate generate");
  run(`"${await ensurePython()}" mine.py`);
  expect(JSON.parse(run("fleetstate state items --json"))).toEqual(["two"]);
  expect(run("fleetstate check")).toMatch(/^No findings/);

  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "fleetstate");
  const files = readdirSync(installed, { recursive: true, encoding: "utf8" }).map((file) => file.replaceAll(sep, "/"));
  expect(readdirSync(installed).sort()).toEqual(["LICENSE", "README.md", "dist", "package.json", "schemas"]);
  expect(files.filter((file) => /\.map$|^dist\/(webview|demo|extension)/.test(file))).toEqual([]);
}

test("the command line installs from npm pack, and there runs init, generate, agents and check", async () => {
  // Packing builds, which would take dist from under the other tests, so a copy is packed.
  const copy = workspace();
  for (const name of ["package.json", ".npmignore", "LICENSE", "README.md", "dist", "schemas"])
    cpSync(packagePath(name), join(copy, name), { recursive: true });
  execSync("npm pkg delete scripts.prepare && npm pack", { cwd: copy, env: cleanEnv, stdio: "pipe" });
  await installAndUse(
    join(
      copy,
      readdirSync(copy).find((name) => name.endsWith(".tgz"))!,
    ),
  );
});

// It installs every development dependency again, and tests the last commit rather than the working tree.
test.runIf(process.env.INSTALL_FROM_GIT)("the command line installs from a git URL", { timeout: 600_000 }, () =>
  installAndUse(`git+${pathToFileURL(packagePath())}`),
);
