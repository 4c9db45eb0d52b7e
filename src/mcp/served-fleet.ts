import { dirname } from "node:path";
import { cutText } from "../base/cut-text.js";
import { likelyName } from "../base/likely-name.js";
import { Refusal } from "../base/refusal.js";
import { buildManifest } from "../codegen/manifest.js";
import { type Subject, subjectOfFleet } from "../fleet/diagnosis/subject.js";
import { fleetOfSpec } from "../fleet/fleet.js";
import { Rights } from "../fleet/rights/rights.js";
import { OwnershipError } from "../runtime/typescript/errors.js";
import type { UntypedInvocation } from "../runtime/typescript/fleet.js";
import { isImplied, type Manifest, type PieceManifest } from "../runtime/typescript/manifest.js";
import type { Spec } from "../spec/definition.js";
import type { LoadedSpec } from "../spec/spec-file.js";

export type Me = UntypedInvocation;

/** One version of a valid spec, as one agent may use it. */
export class ServedFleet {
  readonly spec: Spec;
  readonly root: string;
  readonly specFolder: string;
  readonly manifest: Manifest;
  readonly rights: Rights;
  readonly subject: Subject;
  /** The declared pieces that it may read. */
  readonly pieces: PieceManifest[];

  constructor(
    loaded: LoadedSpec,
    readonly agent: string | undefined,
  ) {
    this.spec = loaded.spec;
    this.root = loaded.root;
    this.specFolder = dirname(loaded.file);
    this.manifest = buildManifest(loaded.spec);
    const { agents } = this.manifest;
    if (agent !== undefined && !agents.includes(agent)) {
      throw new Refusal(`${loaded.file} has no agent ${JSON.stringify(agent)}. ${adviceOn(agent, agents, "It has")}`);
    }
    this.rights = new Rights(this.manifest, agent);
    this.subject = subjectOfFleet(fleetOfSpec(loaded));
    this.pieces = [...this.rights.readable.values()].filter(({ name }) => !isImplied(name));
  }

  /** Whether it may read, or write, a piece of any kind. */
  may(right: "read" | "write", piece: string): boolean {
    const found = this.rights.readable.get(piece);
    return found !== undefined && (right === "read" || this.rights.isWriter(found.writers));
  }

  piece(name: string): PieceManifest {
    return this.among(this.pieces, name, "piece");
  }

  /** One answer serves for what is hidden and what does not exist, so that names cannot be probed. */
  among<Named extends { name: string }>(readable: readonly Named[], name: string, noun: string): Named {
    const found = readable.find((each) => each.name === name);
    if (found) return found;
    const who = this.agent ?? "A server with no --agent";
    const names = readable.map((each) => each.name);
    const refusal = `${who} may not read ${JSON.stringify(cutText(name, 80))}, or the spec has no such ${noun}.`;
    throw new OwnershipError(`${refusal} ${adviceOn(name, names, "It may read")}`);
  }
}

function adviceOn(typed: string, known: readonly string[], opening: string): string {
  const likely = likelyName(typed, known);
  return likely ? `Did you mean ${likely}?` : `${opening}: ${known.join(", ") || "none"}.`;
}
