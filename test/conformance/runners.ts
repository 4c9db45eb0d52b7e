// Makes the calls of a conformance case in TypeScript, or has driver.py make them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ensurePython } from "../../scripts/python.js";
import { buildManifest } from "../../src/codegen/manifest.js";
import { FleetError } from "../../src/runtime/typescript/errors.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { generatedProject } from "../python/generated-project.js";
import { removeFolder } from "../support/workspace.js";

export type Language = "typescript" | "python" | "asyncio";
export type Outcome = { gives?: any; error?: string; message?: string };
export type Runners = Awaited<ReturnType<typeof runnersFor>>;

export async function runnersFor(spec: object) {
  const project = await generatedProject(spec);
  const manifest = buildManifest(project.spec);
  const invocations = new Map<string, any>();
  const driver = spawn(await ensurePython(), ["-W", "error", join(import.meta.dirname, "driver.py")], {
    cwd: project.folder,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(driver, "exit");
  const answers = createInterface({ input: driver.stdout })[Symbol.asyncIterator]();

  async function inTypeScript(root: string, step): Promise<unknown> {
    const { call, agent = "a", fields } = step;
    const [args, options] = [expand(step.args ?? []), expand(step.options ?? {})];
    const fleet = openManifest(manifest, { root, runId: step.run });
    if (call === "startRun") return fleet.startRun(options);
    if (call === "summary") return withoutIds(await fleet.summary());

    const key = JSON.stringify([root, agent, step.instance, fleet.runId]);
    if (call === "start" || !invocations.has(key)) invocations.set(key, await fleet.agent(agent, { fields }).start());
    const me = invocations.get(key);
    if (step.on) {
      const target = step.on
        .split(".")
        .slice(1)
        .reduce((owner, name) => owner[name], me);
      return JSON.parse(JSON.stringify((await target[call](...args, ...(step.options ? [options] : []))) ?? null));
    }
    if (call === "complete") return me.complete();
    if (call === "start") return undefined;
    if (call === "rollbackBefore") {
      const byId = step.invocationOf && invocations.get(JSON.stringify([root, step.invocationOf, null, fleet.runId]));
      return withoutIds(await me.rollbackBefore(byId ? { invocationId: byId.invocationId } : options));
    }
    if (call === "fail") return me.fail(Object.assign(new Error(args[0]), { name: "Exception", stack: undefined }));
    if (call === "emit") return me.events.emit(args[0], args[1], options);

    let piece = me.state[step.piece];
    if ("inRun" in step) piece = piece.inRun(step.inRun);
    if ("at" in step) piece = piece.at(step.at);
    if (call === "update") return piece.update((current) => (args.length > 0 ? args[0] : current), options);
    if (call === "mark") return piece.mark(args[0], args[1], options);
    if (call === "waitFor") return piece.waitFor(undefined, options);
    if (call !== "writeWithRetry") return piece[call](...args, options);
    const feedback: unknown[] = [];
    const produce = (text, attempt) => (feedback.push(text ?? null), args[attempt - 1]);
    return { ...(await piece.writeWithRetry(produce, options)), feedback };
  }

  async function perform(language: Language, root: string, step): Promise<Outcome> {
    if (language !== "typescript") {
      driver.stdin.write(`${JSON.stringify({ root, flavour: language, step: { ...step, ...step.python } })}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error(`driver.py died on ${JSON.stringify(step)}`);
      return JSON.parse(value);
    }
    try {
      return { gives: asData(await inTypeScript(root, step)) };
    } catch (error) {
      if (error instanceof FleetError) return { error: error.name, message: error.message };
      throw error;
    }
  }

  async function close() {
    for (const me of invocations.values()) await me.complete();
    driver.stdin.end();
    await exited;
    removeFolder(project.folder);
  }

  return { folder: project.folder, hasSections: manifest.sections !== undefined, perform, close };
}

/** The values that a case spells with a tag, since JSON cannot hold them or they are too large. */
export function expand(value: any): any {
  if (Array.isArray(value)) return value.map(expand);
  if (typeof value !== "object" || value === null) return value;
  if ("$json" in value) return JSON.parse(value.$json);
  if ("$number" in value) return Number(value.$number);
  if ("$bytes" in value) return Buffer.from(value.$bytes, "hex");
  if ("$repeat" in value) return value.$repeat[0].repeat(value.$repeat[1]);
  if ("$nested" in value) return JSON.parse("[".repeat(value.$nested) + "]".repeat(value.$nested));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expand(item)]));
}

function withoutIds(result: object): unknown {
  return JSON.parse(JSON.stringify(result, (key, value) => (key === "invocationId" ? undefined : value)));
}

function asData(result: any): unknown {
  return result instanceof Uint8Array ? { $bytes: Buffer.from(result).toString("hex") } : (result ?? null);
}
