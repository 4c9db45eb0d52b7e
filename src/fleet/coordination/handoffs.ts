import type { Handoff, Packet } from "../../runtime/typescript/handoffs-api.js";
import { handoffsIn, Inbox, inboxName } from "../../runtime/typescript/handoffs-inbox.js";
import { HANDOFFS_PIECE } from "../../runtime/typescript/handoffs-settings.js";
import type { Manifest } from "../../runtime/typescript/manifest.js";
import type { Store } from "../../runtime/typescript/store.js";
import { LineProblems, reportingLines } from "./line-problems.js";
import { settingsOf, sourceOf } from "./run-place.js";

export interface ShownHandoff extends Handoff {
  /** It is taken, and its holder is dead. The next receiver to look will put it back. */
  expired: boolean;
}

/** A run's handoffs as of the last `refresh`. It takes no lock and writes nothing. */
export class HandoffsReader {
  private readonly store: Store;
  private readonly inboxes: { inbox: Inbox; unread: LineProblems }[];
  private dead: string[] = [];

  constructor(manifest: Manifest, root: string, run: string) {
    settingsOf({ manifest, root, run }, "handoffs");
    const { store, type: typeOf } = sourceOf(manifest, root);
    const type = typeOf(HANDOFFS_PIECE);
    const pathOf = (agent: string) => type.fileOf(run, inboxName(agent)).path;
    this.store = store;
    this.inboxes = manifest.agents.map((agent) => {
      const unread = new LineProblems();
      return { inbox: new Inbox(store, { ...reportingLines(pathOf(agent), unread.report), type }, true), unread };
    });
  }

  get problems(): string[] {
    return this.inboxes.flatMap(({ unread }) => unread.all);
  }

  /** Reads what is new, and gives whether there was anything. A holder's death counts, though it changes no file. */
  refresh(): boolean {
    const changes = this.inboxes.map(({ inbox, unread }) => unread.during(() => inbox.catchUp()));
    const wereDead = this.dead.join();
    const holders = this.inboxes.flatMap(({ inbox }) => [...inbox.held.keys()]);
    this.dead = holders.filter((holder) => !this.store.isAlive(holder));
    return changes.includes(true) || this.dead.join() !== wereDead;
  }

  /** Oldest first. */
  list(): ShownHandoff[] {
    return handoffsIn(this.inboxes.map(({ inbox }) => inbox)).map((handoff) => ({
      ...handoff,
      expired: handoff.status === "taken" && this.dead.includes(handoff.holder ?? ""),
    }));
  }

  packet(id: string): Packet | undefined {
    return this.inboxes.flatMap(({ inbox }) => inbox.all.get(id)?.packet ?? [])[0];
  }
}
