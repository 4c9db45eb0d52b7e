import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { MemoryUnavailableError } from "./errors.js";
import type { CliCommand } from "./find-cli.js";

const LAST_WORDS_LENGTH = 2000;
/** How long a dead child's pipes may stay open, held by something that it started. */
const DRAIN_MS = 500;

interface Reply {
  id?: unknown;
  method?: unknown;
  result?: unknown;
  error?: { message?: string };
}

/**
 * A child that answers JSON-RPC on its standard streams. It keeps this process alive only while an answer is awaited,
 * and it ends when its input does, which the system sees to even if this process is killed.
 */
export class RpcProcess {
  /** Why it is gone, once it is. */
  ended: MemoryUnavailableError | undefined;
  private readonly file: string;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiting = new Map<unknown, (reply: Reply | Error) => void>();
  private lastId = 0;
  private lastWords = "";

  constructor({ file, program, args, env, windowsVerbatimArguments }: CliCommand, variables: Record<string, string>) {
    this.file = file;
    const options = { env: { ...process.env, ...variables, ...env }, windowsVerbatimArguments, windowsHide: true };
    const child = (this.child = spawn(program, args, options));
    const exited = (code: number | null, signal: string | null) => this.end(`ended with ${signal ?? `code ${code}`}`);
    child.on("error", (error) => this.end(`could not be started (${error.message})`));
    child.on("exit", (code, signal) => setTimeout(exited, DRAIN_MS, code, signal).unref());
    child.on("close", exited);
    // A write to a dead child fails, and its exit says why.
    child.stdin.on("error", () => undefined);
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.lastWords = (this.lastWords + text).slice(-LAST_WORDS_LENGTH);
      process.stderr.write(text);
    });
    createInterface({ input: child.stdout }).on("line", (line) => this.receive(line));
    this.holdOpen(false);
  }

  async request(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    if (this.ended) throw this.ended;
    const id = ++this.lastId;
    const cancel = () => {
      this.notify("notifications/cancelled", { requestId: id });
      this.waiting.get(id)?.({});
    };
    try {
      const reply = await new Promise<Reply | Error>((resolve) => {
        this.waiting.set(id, resolve);
        this.holdOpen(true);
        signal?.addEventListener("abort", cancel);
        this.send({ id, method, params });
      });
      signal?.throwIfAborted();
      if (reply instanceof Error) throw reply;
      if (reply.error) throw new MemoryUnavailableError(`${this.file} refused ${method}: ${reply.error.message}`);
      return reply.result;
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.waiting.delete(id);
      if (this.waiting.size === 0) this.holdOpen(false);
    }
  }

  notify(method: string, params: object = {}): void {
    this.send({ method, params });
  }

  /** Ends it, and fails the requests that wait, with the reason. */
  end(reason: string): void {
    if (this.ended) return;
    const said = this.lastWords.trim();
    this.ended = new MemoryUnavailableError(
      `Recall needs "fleetstate mcp", but ${this.file} ${reason}. ` +
        `Check that it is a Fleet State as new as this generated code.${said && ` It said:\n${said}`}`,
    );
    this.child.stdin.destroy();
    this.child.kill();
    for (const settle of this.waiting.values()) settle(this.ended);
  }

  private send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  private receive(line: string): void {
    let reply: Reply | null;
    try {
      reply = JSON.parse(line) as Reply | null;
    } catch {
      // A wrapper script may print lines of its own.
      return;
    }
    if (reply && reply.method === undefined) this.waiting.get(reply.id)?.(reply);
  }

  private holdOpen(held: boolean): void {
    const { child } = this;
    for (const handle of [child, ...([child.stdin, child.stdout, child.stderr] as Partial<Socket>[])]) {
      if (held) handle.ref?.();
      else handle.unref?.();
    }
  }
}
