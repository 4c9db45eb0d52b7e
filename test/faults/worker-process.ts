import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Writable } from "node:stream";
import type { Answer, Command, Fault, Message } from "./messages.js";

/** Where a command has got to. */
export type Halt = "done" | "paused" | "died";

/** A worker in either language, which comes back to life for the next command after it has been killed. */
export class WorkerProcess {
  /** The system calls of the last command that ran to its end. */
  steps: string[] = [];
  /** The faults that struck during the last command. */
  struck: Fault["act"][] = [];
  /** Whether it has begun to answer a command, and has not finished it. */
  isWorking = false;
  private child: ChildProcess | undefined;
  private pid: number | undefined;
  private doomed = false;
  private onAnswer: (answer: Answer) => void = () => {};
  private inbox: (Halt | "ready" | Error)[] = [];
  private wake = () => {};

  constructor(private readonly program: string[]) {}

  async run(command: Command, onAnswer: (answer: Answer) => void): Promise<Halt> {
    // A kill that came just as the last command ended must not be taken for this command's.
    while (this.doomed) await this.arrival();
    this.inbox = this.inbox.filter((item) => item instanceof Error);
    this.child ??= this.spawn();
    while (this.pid === undefined) await this.next();
    [this.onAnswer, this.struck] = [onAnswer, []];
    this.child.stdin!.write(`${JSON.stringify(command)}\n`);
    return this.halt();
  }

  resume(): Promise<Halt> {
    if (!this.doomed) (this.child?.stdio[3] as Writable | undefined)?.write("\n");
    return this.halt();
  }

  signal(signal: "SIGKILL" | "SIGSTOP" | "SIGCONT"): void {
    if (this.pid === undefined || this.doomed) return;
    if (signal === "SIGKILL") [this.doomed, this.isWorking] = [true, false];
    try {
      process.kill(this.pid, signal);
    } catch (error: any) {
      if (error.code !== "ESRCH") throw error;
    }
  }

  async close(): Promise<void> {
    const { child } = this;
    if (!child) return;
    const closed = once(child, "close");
    child.stdin!.end();
    this.signal("SIGKILL");
    await closed;
  }

  private async halt(): Promise<Halt> {
    const next = await this.next();
    return next === "ready" ? this.halt() : next;
  }

  private async next(): Promise<Halt | "ready"> {
    while (this.inbox.length === 0) await this.arrival();
    const next = this.inbox.shift()!;
    if (next instanceof Error) throw next;
    return next;
  }

  private arrival(): Promise<void> {
    return new Promise((resolve) => (this.wake = resolve));
  }

  private post(item: Halt | "ready" | Error): void {
    if (item === "died") [this.pid, this.doomed] = [undefined, false];
    this.isWorking = false;
    this.inbox.push(item);
    this.wake();
  }

  private spawn(): ChildProcess {
    const [program, ...args] = this.program;
    // With extra certificates to load, Node takes three times as long to start.
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
    const child = spawn(program!, args, { env, stdio: ["pipe", "pipe", "inherit", "pipe"] });
    // A killed worker leaves its pipes broken.
    for (const pipe of [child.stdin, child.stdio[3]]) pipe!.on("error", () => {});
    (child.stdio[3] as NodeJS.ReadableStream).resume();
    createInterface(child.stdout!).on("line", (line) => this.receive(JSON.parse(line)));
    child.on("close", (code, signal) => {
      [this.child, this.doomed] = [undefined, false];
      this.post(signal === "SIGKILL" ? "died" : new Error(`A worker ended by itself, with ${code ?? signal}.`));
    });
    return child;
  }

  private receive(message: Message): void {
    if ("answer" in message) {
      this.isWorking = !this.doomed;
      this.onAnswer(message.answer);
    } else if ("struck" in message) this.struck.push(message.struck);
    else if ("ready" in message) {
      this.pid = message.ready;
      this.post("ready");
    } else if ("steps" in message) {
      this.steps = message.steps;
      this.post("done");
    } else this.post("paused" in message ? "paused" : "died");
  }
}
