import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buildSync } from "esbuild";
import { onTestFinished } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { generatedProject } from "../python/generated-project.js";

export type Project = Awaited<ReturnType<typeof projectWith>>;

/** Accessors in both languages, beside the programs that use them. The caller removes the folder. */
export async function projectWith(parts: object) {
  const generate = [
    { language: "python", out: "fleet_py" },
    { language: "typescript", out: "fleet" },
  ];
  const { folder, spec } = await generatedProject({ generate, ...parts });
  const [manifest, python] = [buildManifest(spec), await ensurePython()];
  cpSync(join(import.meta.dirname, "programs"), folder, { recursive: true });

  function bundle(program: string, name = program) {
    const files = { entryPoints: [join(folder, `${program}.mjs`)], outfile: join(folder, `${name}.bundle.mjs`) };
    buildSync({ ...files, bundle: true, platform: "node", format: "esm", nodePaths: [packagePath("node_modules")] });
  }

  /** Python keeps its bytecode, whatever this environment says, or each process would compile the runtime again. */
  function launch(root: string, program: string, ...args: string[]) {
    const child = spawn(program.endsWith(".py") ? python : process.execPath, [program, ...args], {
      cwd: folder,
      env: { ...process.env, FLEET_ROOT: root, PYTHONDONTWRITEBYTECODE: "" },
      stdio: ["pipe", "pipe", "inherit"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    return { child, lines, closed: once(child, "close"), next: async () => (await lines.next()).value };
  }

  const open = (root: string): any => openManifest(manifest, { root });
  return { folder, manifest, python, bundle, launch, open };
}
