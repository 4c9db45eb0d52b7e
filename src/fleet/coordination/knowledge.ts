import { join } from "node:path";
import type * as api from "../../runtime/typescript/knowledge-api.js";
import { KnowledgeFile } from "../../runtime/typescript/knowledge-file.js";
import { KNOWLEDGE_PIECE, type KnowledgeSettings } from "../../runtime/typescript/knowledge-settings.js";
import type { Manifest } from "../../runtime/typescript/manifest.js";
import { DEFAULT_RUN } from "../../runtime/typescript/run-file.js";
import { LineProblems, reportingLines } from "./line-problems.js";
import { asOperator, settingsOf, sourceOf } from "./run-place.js";

/** A fleet's knowledge as of the last `refresh`. It takes no lock and writes nothing. */
export class KnowledgeReader {
  readonly file: string;
  private readonly source: KnowledgeFile;
  private readonly unread = new LineProblems();

  constructor(manifest: Manifest, root: string) {
    const settings = knowledgeSettings(manifest, root);
    const { store, type: typeOf } = sourceOf(manifest, root);
    const type = typeOf(KNOWLEDGE_PIECE);
    const file = { ...reportingLines(type.spec.file, this.unread.report), type };
    this.file = join(root, file.path);
    this.source = new KnowledgeFile(store, file, settings);
  }

  get problems(): string[] {
    return this.unread.all;
  }

  /** Reads what is new, and gives whether there was anything. */
  refresh(): boolean {
    return this.unread.during(() => this.source.catchUp());
  }

  facts(pattern: api.FactPattern = {}, options?: api.QueryOptions): api.Fact[] {
    return this.source.graph.query(pattern, options);
  }

  conflicts(scope: api.Scope = {}): api.Conflict[] {
    return this.source.graph.conflicts(scope);
  }

  gaps(scope: api.Scope = {}): api.Gap[] {
    return this.source.graph.gaps(scope);
  }

  trail(scope: api.Scope = {}): api.TrailEntry[] {
    return this.source.graph.trail(scope);
  }
}

/** Settles as a person. Gives what is still open, if a candidate has come since they looked. */
export function settleConflict(
  manifest: Manifest,
  root: string,
  conflict: string,
  object: unknown,
  reason?: string,
): Promise<api.Conflict | null> {
  return withKnowledge(manifest, root, (knowledge) => knowledge.settle(conflict, object, { reason }));
}

export function retractFact(manifest: Manifest, root: string, fact: string, reason?: string): Promise<api.Fact[]> {
  return withKnowledge(manifest, root, (knowledge) => knowledge.retract(fact, { reason }));
}

async function withKnowledge<T>(
  manifest: Manifest,
  root: string,
  act: (knowledge: api.Knowledge) => Promise<T>,
): Promise<T> {
  knowledgeSettings(manifest, root);
  return asOperator({ manifest, root }, (me) => act(me.knowledge!));
}

/** It refuses a spec that has no knowledge. All runs share it, so any will do. */
function knowledgeSettings(manifest: Manifest, root: string): KnowledgeSettings {
  return settingsOf({ manifest, root, run: DEFAULT_RUN }, "knowledge");
}
