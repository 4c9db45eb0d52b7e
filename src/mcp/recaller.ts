import { isDeepStrictEqual } from "node:util";
import { engineCaller } from "../memory/engine-caller.js";
import { MemoryEngine } from "../memory/memory-engine.js";
import { progressText } from "../memory/progress.js";
import type { Manifest } from "../runtime/typescript/manifest.js";
import type { ToolCaller } from "../runtime/typescript/mcp-child.js";
import { printNotice } from "./stdio-server.js";

/** Generated code passes standard error on. An agent's terminal is told only of indexing that may seem like a hang. */
const ROUTINE_PASSAGES = 1000;
const INDEX_NOTICE_MS = 30_000;

export interface MemoryPlace {
  manifest: Manifest;
  root: string;
  specFolder?: string | undefined;
}

/** A server's memory engine. It starts at the first use of memory, so a server that is only listed loads no model. */
export class Recaller {
  private readonly listeners = new Set<(text: string) => void>();
  private opened: { place: MemoryPlace; engine: MemoryEngine } | undefined;

  /** With `patienceMs`, a recall waits no longer than that for the model and the index. */
  constructor(private readonly patienceMs?: number) {}

  callerFor(place: MemoryPlace, agent: string | undefined): ToolCaller {
    return engineCaller(() => this.engineOf(place), agent === undefined ? "anyone" : { agent }, this.patienceMs);
  }

  keepIndexed(place: MemoryPlace, collection: string): void {
    this.engineOf(place).keepIndexed([collection]);
  }

  /** Tells of downloads and indexing until the returned function is called. */
  onProgress(listener: (text: string) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  async dispose(): Promise<void> {
    await this.opened?.engine.dispose();
  }

  private engineOf({ manifest, root, specFolder }: MemoryPlace): MemoryEngine {
    const place = { manifest, root, specFolder };
    if (this.opened && isDeepStrictEqual(this.opened.place, place)) return this.opened.engine;
    void this.dispose();
    let quietUntil = 0;
    const engine = new MemoryEngine({
      ...place,
      network: true,
      onProgress: (progress) => {
        const text = progressText(progress);
        if (progress.kind === "download") printNotice(text);
        else if (progress.total > ROUTINE_PASSAGES && performance.now() >= quietUntil) {
          quietUntil = performance.now() + INDEX_NOTICE_MS;
          printNotice(text);
        }
        for (const listener of this.listeners) listener(text);
      },
    });
    this.opened = { place, engine };
    return engine;
  }
}
