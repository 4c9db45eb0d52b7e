import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Refusal } from "../../base/refusal.js";
import type { RunPlace } from "../../fleet/coordination/run-place.js";
import { collectionOf, ownPieceOf } from "../../memory/collections.js";
import { openManifest } from "../../runtime/typescript/fleet.js";
import { requireMemory } from "../../runtime/typescript/memory-input.js";
import type { MemoryCollection } from "../../runtime/typescript/memory-types.js";
import { decodeText } from "../../runtime/typescript/text-encoding.js";
import type { GlobalOptions } from "../command.js";
import { printJson, printLine, shortPath } from "../output.js";
import { placeOf } from "../place-of.js";

interface WritingOptions extends GlobalOptions {
  as?: string;
  tag?: string[];
  importance?: number;
  supersedes?: string[];
}

export async function add(collection: string, given: string, options: WritingOptions): Promise<void> {
  const text = given === "-" ? decodeText(await buffer(process.stdin), "standard input").trim() : given;
  const details = { tags: options.tag, importance: options.importance, supersedes: options.supersedes };
  requireMemory(collection, text, details);
  const id = await within(placeOf(options), collection, options.as, (memory) => memory.remember(text, details));
  if (options.json) printJson({ id });
  else printLine(id);
}

export async function forget(collection: string, id: string, options: WritingOptions): Promise<void> {
  if (id.startsWith("piece:")) throw new Refusal(`${id} is part of an indexed piece. It goes when the piece changes.`);
  const place = placeOf(options);
  if (!(await within(place, collection, options.as, (memory) => memory.forget(id)))) {
    throw new Refusal(`${collection} has no memory ${id}, or it is forgotten or superseded already.`);
  }
  if (options.json) return printJson({ id, forgotten: true });
  const file = shortPath(join(place.root, ownPieceOf(place.manifest, collection).file));
  printLine(`Forgot ${id}. Its text is still in ${file}: to erase it, delete its line while no agent is writing.`);
}

/** A slip at the command line is refused, and is not logged as a failure of the fleet. */
async function within<T>(
  { manifest, root, run }: RunPlace,
  collection: string,
  agent: string | undefined,
  work: (memory: MemoryCollection) => Promise<T>,
): Promise<T> {
  collectionOf(manifest, collection);
  const fleet = openManifest(manifest, { root, runId: run });
  const me = await (agent === undefined ? fleet.operator() : fleet.agent(agent)).start();
  return work(me.memory![collection]!).finally(() => me.complete());
}
