import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { Refusal } from "../../base/refusal.js";
import { collectionOf } from "../../memory/collections.js";
import { siteOf } from "../../memory/memory-site.js";
import { FleetError } from "../../runtime/typescript/errors.js";
import { openManifest } from "../../runtime/typescript/fleet.js";
import { requireMemory } from "../../runtime/typescript/memory-input.js";
import type { MemoryCollection } from "../../runtime/typescript/memory-types.js";
import { decodeText } from "../../runtime/typescript/text-encoding.js";
import type { GlobalOptions } from "../command.js";
import { printJson, printLine } from "../output.js";
import { specOf } from "../spec-of.js";

interface WritingOptions extends GlobalOptions {
  as?: string;
  tag?: string[];
  importance?: number;
  supersedes?: string[];
}

export async function add(collection: string, given: string, command: Command): Promise<void> {
  const options = command.optsWithGlobals<WritingOptions>();
  const text = given === "-" ? decodeText(await buffer(process.stdin), "standard input").trim() : given;
  const details = { tags: options.tag, importance: options.importance, supersedes: options.supersedes };
  requireMemory(collection, text, details);
  const id = await within(collection, options, (memory) => memory.remember(text, details));
  if (options.json) printJson({ id });
  else printLine(id);
}

export async function forget(collection: string, id: string, command: Command): Promise<void> {
  const options = command.optsWithGlobals<WritingOptions>();
  if (id.startsWith("piece:")) throw new Refusal(`${id} is part of an indexed piece. It goes when the piece changes.`);
  if (!(await within(collection, options, (memory) => memory.forget(id)))) {
    throw new Refusal(`${collection} has no memory ${id}, or it is forgotten or superseded already.`);
  }
  if (options.json) printJson({ id, forgotten: true });
  else printLine(`Forgot ${id}.`);
}

/** A slip at the command line is refused, and is not logged as a failure of the fleet. */
async function within<T>(
  collection: string,
  options: WritingOptions,
  work: (memory: MemoryCollection) => Promise<T>,
): Promise<T> {
  const { manifest, root } = siteOf(specOf(options), { network: false });
  collectionOf(manifest, collection);
  const fleet = openManifest(manifest, { root, runId: options.run });
  const outcome = await (options.as === undefined ? fleet.operator() : fleet.agent(options.as)).run((me) =>
    work(me.memory![collection]!).catch((error: Error) =>
      error instanceof FleetError ? error : Promise.reject(error),
    ),
  );
  if (outcome instanceof FleetError) throw outcome;
  return outcome;
}
