// Carries out the driver's commands through generated TypeScript accessors. worker.py is its twin.
import { createHash } from "node:crypto";
import { createInterface } from "node:readline";
import { type Answer, BULK_LINES, type Command, type Operation, RECORD_PADDING } from "../messages.js";
import { arm, disarm, install, say } from "./injector.js";

export async function serve(openFleet, manifest): Promise<void> {
  const locks = { ...manifest.locks };
  install();
  say({ ready: process.pid });
  for await (const line of createInterface(process.stdin)) {
    const command: Command = JSON.parse(line);
    manifest.locks = { ...locks, ...command.locks };
    if (command.uid !== undefined) become(command.uid);
    let me;
    for (const operation of command.operations) {
      try {
        if (!me) {
          me = await openFleet({ root: command.root }).agent("worker").start();
          arm(command);
        }
        say({ answer: await perform(operation, me.state[operation.piece], command.root) });
      } catch ({ name, message, code = null, committed = false }: any) {
        say({ answer: { error: { name, message, code, committed } } });
      }
    }
    const steps = disarm();
    // On a full disk the end cannot be logged either.
    await me?.complete().catch(() => {});
    say({ steps });
  }
}

async function perform({ call, id, status }: Operation, piece, root: string): Promise<Answer> {
  switch (call) {
    case "update": {
      const options = { status, note: id, allowPartial: true };
      const { value, version } = await piece.update((ids) => [...ids, id], options);
      return { version, digest: digestOf(value) };
    }
    case "read": {
      const { value, ...reading } = await piece.readVersioned({ allowPartial: true });
      return { ...reading, digest: digestOf(value) };
    }
    case "write":
      return piece.write(`${id}\n`.repeat(BULK_LINES), { status, note: id });
    case "mark":
      return piece.mark(status, id);
    case "delete":
      return piece.delete();
    case "append":
      await piece.append({ id, padding: "x".repeat(RECORD_PADDING) });
      return {};
    default:
      await (await import("./foreign-writers.js")).addUnder(call, `${root}/ledger.json`, id);
      return {};
  }
}

function digestOf(value: string | string[]): string {
  return createHash("sha1").update(String(value)).digest("hex");
}

function become(uid: number): void {
  if (process.getuid!() === 0) process.setuid!(uid);
  else process.geteuid = () => uid;
}
