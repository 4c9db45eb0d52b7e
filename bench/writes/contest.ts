import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { buildSync } from "esbuild";
import { ensurePython } from "../../scripts/python.js";
import { packagePath } from "../../src/base/package-path.js";
import { generateAccessors } from "../../src/codegen/generate.js";
import { loadSpec } from "../../src/spec/spec-file.js";
import { type Board, boardSpec, firstBoard } from "./board.js";
import type { Job, Tally } from "./job.js";

export interface Contender {
  name: string;
  language: "node" | "python";
  method: Job["method"];
  backoffMs?: Job["backoffMs"];
}

export interface Heat extends Partial<Pick<Job, "root" | "warmUps" | "durationMs" | "pauseMs">> {
  processes: number;
}

export interface Result extends Tally {
  perSecond: number;
}

/** The accessors' default, which the peers get too unless they say otherwise. */
const BACKOFF_MS = { initial: 1, max: 32 };

/** Generated accessors and the writer programs, for one setting of fsync. */
export class Contest {
  private constructor(
    private readonly folder: string,
    private readonly sync: boolean,
    private readonly python: string,
  ) {}

  static async prepare(parent: string, sync: boolean): Promise<Contest> {
    const folder = mkdtempSync(join(parent, "contest-"));
    const spec = join(folder, "state-spec.json");
    writeFileSync(spec, JSON.stringify(boardSpec(sync)));
    await generateAccessors(loadSpec(spec));
    const writer = JSON.stringify(join(import.meta.dirname, "writer.ts"));
    const contents = `require(${writer}).runWriter(require("./fleet/index.ts").openFleet)`;
    buildSync({
      stdin: { contents, resolveDir: folder },
      nodePaths: [packagePath("node_modules")],
      bundle: true,
      platform: "node",
      outfile: join(folder, "writer.cjs"),
    });
    copyFileSync(join(import.meta.dirname, "writer.py"), join(folder, "writer.py"));
    return new Contest(folder, sync, await ensurePython());
  }

  newRoot(): string {
    const root = join(mkdtempSync(join(this.folder, "heat-")), "state");
    mkdirSync(root);
    writeFileSync(join(root, "board.json"), `${JSON.stringify(firstBoard(), null, 2)}\n`);
    return root;
  }

  /** Starts the writers together once all are warm. A lost update fails the benchmark. */
  async race(contender: Contender, { processes, root = this.newRoot(), ...job }: Heat): Promise<Result> {
    const before = countIn(root);
    const writers = Array.from({ length: processes }, () => this.start(contender, { root, ...job }));
    try {
      await Promise.all(writers.map((writer) => writer.next()));
      const start = performance.now();
      const tallies = (await Promise.all(writers.map((writer) => writer.go()))) as Tally[];
      const seconds = (performance.now() - start) / 1000;
      await Promise.all(writers.map((writer) => writer.exited));
      const waitsMs = tallies.flatMap((tally) => tally.waitsMs);
      const lost = before + processes * (job.warmUps ?? 0) + waitsMs.length - countIn(root);
      if (lost !== 0) throw new Error(`${contender.name} lost ${lost} updates.`);
      return { waitsMs, perSecond: waitsMs.length / seconds };
    } finally {
      await Promise.all(writers.map((writer) => writer.kill()));
    }
  }

  /** Milliseconds from killing a writer inside its update until another's update has landed. */
  async recovery(contender: Contender): Promise<number> {
    const root = this.newRoot();
    const holder = this.start(contender, { root, warmUps: 1, holds: true });
    const successor = this.start(contender, { root, warmUps: 1 });
    try {
      await Promise.all([holder.next(), successor.next()]);
      await holder.go();
      const start = performance.now();
      await Promise.all([holder.kill(), successor.go()]);
      return performance.now() - start;
    } finally {
      await Promise.all([holder.kill(), successor.kill()]);
    }
  }

  private start({ language, method, backoffMs = BACKOFF_MS }: Contender, given: Partial<Job>): Writer {
    const job = { method, backoffMs, sync: this.sync, warmUps: 0, durationMs: 0, pauseMs: 0, holds: false, ...given };
    const [program, script] = language === "node" ? [process.execPath, "writer.cjs"] : [this.python, "writer.py"];
    const args = [join(this.folder, script), JSON.stringify(job)];
    // With extra certificates to load, Node takes three times as long to start.
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
    return new Writer(spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] }));
  }
}

class Writer {
  readonly exited: Promise<unknown>;
  private readonly lines: AsyncIterator<string>;

  constructor(private readonly child: ChildProcessByStdio<Writable, Readable, null>) {
    this.exited = once(child, "exit");
    this.lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  }

  async next(): Promise<unknown> {
    const line = await this.lines.next();
    if (line.done) throw new Error("A writer ended before it had answered.");
    return JSON.parse(line.value);
  }

  go(): Promise<unknown> {
    this.child.stdin.write("\n");
    return this.next();
  }

  kill(): Promise<unknown> {
    this.child.kill("SIGKILL");
    return this.exited;
  }
}

function countIn(root: string): number {
  return (JSON.parse(readFileSync(join(root, "board.json"), "utf8")) as Board).count;
}
