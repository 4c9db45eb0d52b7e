// What a person changes in a collection. It goes through the runtime, and is logged as the operator's.
import { collectionOf } from "../../../memory/collections.js";
import type { Manifest } from "../../../runtime/typescript/manifest.js";
import { requireMemory } from "../../../runtime/typescript/memory-input.js";
import { asOperator } from "../../coordination/run-place.js";
import type { NewMemory } from "./memory-view-types.js";

export async function remember(
  manifest: Manifest,
  root: string,
  collection: string,
  memory: NewMemory,
): Promise<string> {
  const { text, ...options } = memory;
  requireMemory(collectionOf(manifest, collection).name, text, options);
  return asOperator({ manifest, root }, (me) => me.memory![collection]!.remember(text, options));
}

export async function forget(manifest: Manifest, root: string, collection: string, id: string): Promise<boolean> {
  collectionOf(manifest, collection);
  return asOperator({ manifest, root }, (me) => me.memory![collection]!.forget(id));
}
