import { Refusal } from "../../base/refusal.js";
import { FileStore } from "../../runtime/typescript/file-store.js";
import { openManifest, type UntypedInvocation } from "../../runtime/typescript/fleet.js";
import type { LayerFleet } from "../../runtime/typescript/layer.js";
import type { Manifest, SectionName } from "../../runtime/typescript/manifest.js";
import { PieceType, requireSegment } from "../../runtime/typescript/piece-type.js";

/** One run of a fleet, as plain data that a worker can be sent. */
export interface RunPlace {
  manifest: Manifest;
  root: string;
  run: string;
}

export type PieceSource = Pick<LayerFleet, "store" | "type">;

/** Opening it writes nothing. */
export function sourceOf(manifest: Manifest, root: string): PieceSource {
  const types = new Map(manifest.pieces.map((piece) => [piece.name, new PieceType(piece, manifest)]));
  return { store: new FileStore(root, manifest.events.file, manifest.locks), type: (piece) => types.get(piece)! };
}

export function settingsOf<Settings>({ manifest, run }: RunPlace, section: SectionName): Settings {
  requireSegment("A run's id", run);
  const settings = manifest.sections?.[section];
  if (settings) return settings as Settings;
  throw new Refusal(`The spec of ${manifest.name} has no ${section}. To switch them on, add: "${section}": {}`);
}

/** Does something as a person, in an invocation of its own. A refusal is an answer, so the invocation still completes. */
export async function asOperator<T>(
  { manifest, root, run }: Omit<RunPlace, "run"> & { run?: string },
  act: (me: UntypedInvocation) => Promise<T>,
): Promise<T> {
  const me = await openManifest(manifest, { root, runId: run }).operator().start();
  try {
    return await act(me);
  } finally {
    await me.complete();
  }
}
