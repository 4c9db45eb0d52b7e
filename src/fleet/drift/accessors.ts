import { dirname, resolve } from "node:path";
import { isObject } from "../../runtime/typescript/json-value.js";
import { messageOf } from "../../base/refusal.js";
import { readRecord } from "../../codegen/record.js";
import { type Manifest, MANIFEST_FORMAT } from "../../runtime/typescript/manifest.js";
import type { Target } from "../../spec/definition.js";
import { quote, warning } from "../../spec/problem.js";
import { enforceable } from "../../spec/schemas-in.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import { ACCESSORS_OUTDATED, type DriftProblem } from "./drift-types.js";

/** What the spec was when it was last generated, as the first of its targets that has been generated records it. */
export function lastGenerated(loaded: LoadedSpec): Manifest | undefined {
  return loaded.spec.generate
    .map((target) => recordedIn(loaded, target))
    .find((manifest) => manifest && isUsable(manifest));
}

/** Targets that have been generated, and would now come out differently. */
export async function outdatedAccessors(loaded: LoadedSpec, notes: string[]): Promise<DriftProblem[]> {
  const generated = loaded.spec.generate.map((target) => recordedIn(loaded, target) !== undefined);
  if (!generated.includes(true)) return [];
  try {
    const { generateAccessors } = await import("../../codegen/generate.js");
    return (await generateAccessors(loaded, { check: true })).flatMap(({ status }, index) => {
      if (status !== "outdated" || !generated[index]) return [];
      const message = `The accessors in ${quote(loaded.spec.generate[index]?.out)} are out of date, so agents do not follow this spec yet. Generate them again.`;
      return warning(ACCESSORS_OUTDATED, ["generate", index, "out"], message);
    });
  } catch (error) {
    notes.push(`The accessors were not compared. ${messageOf(error)}`);
    return [];
  }
}

function recordedIn({ file }: LoadedSpec, { out }: Target): Manifest | undefined {
  return readRecord(resolve(dirname(file), out.replaceAll("\\", "/")))?.manifest;
}

/** The record is a file like any other: a merge or a later release may have changed it. */
function isUsable({ format, root, pieces, events, $defs }: Manifest): boolean {
  if (format !== MANIFEST_FORMAT || typeof root !== "string" || !Array.isArray(pieces) || !isObject($defs))
    return false;
  if (!isObject(events) || typeof events.file !== "string" || !isObject(events.types)) return false;
  const canEnforce = enforceable($defs);
  return pieces.every((piece) => isObject(piece) && typeof piece.file === "string" && canEnforce(piece.schema ?? true));
}
