import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll } from "vitest";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";

/** One process for all the tests of a file, so that a property can call a function of `parsers.py` for each case. */
export function usePythonParsers() {
  let child, answers;
  beforeAll(async () => {
    child = spawn(await ensurePython(), ["-B", "-X", "utf8", join(import.meta.dirname, "parsers.py")], {
      env: { ...process.env, PYTHONPATH: packagePath("src", "runtime") },
      stdio: ["pipe", "pipe", "inherit"],
    });
    answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  });
  afterAll(() => void child?.stdin.end());

  return async (name: string, ...args: unknown[]): Promise<any> => {
    child.stdin.write(`${JSON.stringify([name, ...args])}\n`);
    const { value, crash } = JSON.parse((await answers.next()).value);
    if (crash) throw new Error(`Python's ${name} raised ${crash}`);
    return value;
  };
}
