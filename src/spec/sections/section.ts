import type { JsonPath } from "../../base/json-tree.js";
import type { SectionName } from "../../runtime/typescript/manifest.js";
import { EVERY_AGENT } from "../definition-parts.js";
import type { Piece, Spec } from "../definition.js";
import type { Rule } from "../problem.js";

/** An optional part of the spec, which a layer of the runtime builds from pieces. */
export interface Section {
  name: SectionName;
  /** None while the section is off. */
  pieces(spec: Spec): PlacedPiece[];
  rules: readonly Rule[];
  /** What its layer logs. While the section is on, a spec cannot declare these, nor an agent emit them. */
  eventTypes: readonly string[];
  /** The settings that its layer is given, as plain JSON. Undefined while the section is off. */
  manifest(spec: Spec): object | undefined;
}

export interface PlacedPiece {
  /** That of an implied piece starts with `@`, as no declared piece's may. */
  name: string;
  /** The part of the spec that declares or implies it, where its findings are shown. */
  at: JsonPath;
  piece: Piece;
}

export function impliedPiece(
  name: `@${string}`,
  at: JsonPath,
  piece: Pick<Piece, "file" | "concurrency"> & Partial<Piece>,
): PlacedPiece {
  return {
    name,
    at,
    piece: { format: "json", writers: [], readers: [EVERY_AGENT], lifetime: "persistent", history: "full", ...piece },
  };
}
