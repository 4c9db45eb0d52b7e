import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../base/refusal.js";
import { readFound } from "../../runtime/typescript/file-commit.js";
import { FileStore } from "../../runtime/typescript/file-store.js";
import type { Presence, Snapshot, StateFile } from "../../runtime/typescript/store.js";

/** A live writer's head follows its content within about this long. */
const HEAD_RETRIES_MS = [1, 2, 8];

/** Lets the runtime read and validate as it does for an agent, but takes no lock and leaves no trace. */
export class LookingStore extends FileStore {
  /** An outside edit is not recorded, so it has no version or status yet. */
  override async read({ path }: StateFile): Promise<Snapshot> {
    for (let tries = 0; ; tries++) {
      const { content, hash, head } = readFound(this.siteOf(path));
      if (head?.hash === hash) return { content, head };
      if (!head || tries === HEAD_RETRIES_MS.length) return { content, head: { rev: 0, hash, pieces: {} } };
      await sleep(HEAD_RETRIES_MS[tries]);
    }
  }

  /** Reading commits only to finish a reset that `startRun` left undone. */
  override commit({ path }: StateFile): Promise<never> {
    return Promise.reject(new Refusal(`${path} still holds an earlier run's value, and has none in this run.`));
  }

  override append(path: string): never {
    throw new Refusal(`${path} cannot be changed without an agent.`);
  }

  override putCache(): void {}

  override log(): void {}

  override announce(): Presence {
    return { beat() {}, withdraw() {} };
  }
}
