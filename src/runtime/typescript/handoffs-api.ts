import type { WaitOptions, WatchOptions } from "./api.js";
import type { Status } from "./event.js";

export type TokenCounter = (text: string) => number | PromiseLike<number>;
export type Summarizer = (summary: string, maxTokens: number) => string | PromiseLike<string>;

export interface HandoffRequest<Receiver extends string = string> {
  to: Receiver;
  /** What the receiver is to do. It is never shortened. */
  directive: string;
  /** What has happened so far. In an object, each part but `text` and `blockers` becomes a line. */
  summary?: string | { text?: string; blockers?: readonly string[]; [part: string]: unknown } | undefined;
  /** What stands in the way. */
  blockers?: readonly string[] | undefined;
  /** Files that the receiver should look at, beside the pieces. They are not read. */
  paths?: readonly string[] | undefined;
  /** JSON pieces whose values go in the packet. Both agents must be their readers. */
  include?: readonly string[] | undefined;
  /** Names the work. A new name begins a new chain, and the default is that of the handoff that this one follows. */
  task?: string | undefined;
  /** The handoff that led to this one, or null for none. The default is the last that this invocation received. */
  follows?: string | { id: string } | null | undefined;
  /** The most tokens in the packet's `text`. The default is the spec's. */
  tokenBudget?: number | undefined;
  /** The default estimates a token at four bytes of UTF-8. */
  countTokens?: TokenCounter | undefined;
  /** Shortens a summary that does not fit. Without it, the end is cut off. */
  summarize?: Summarizer | undefined;
  /** False leaves memories out. */
  recall?: boolean | undefined;
}

/** A piece as it was when the packet was made. */
export interface StateReference {
  piece: string;
  /** The member's name, in a collection. */
  name: string | null;
  /** Relative to the root. It keeps `{name}` if the reference stands for a whole collection. */
  file: string;
  /** Null for a whole collection, and for a file that cannot be read. */
  version: number | null;
  status: Status | null;
  note: string | null;
  /** Only if the sender included it. */
  value?: unknown;
}

export interface PackedMemory {
  collection: string;
  id: string;
  text: string;
}

export interface LeftOut {
  kind: "blocker" | "state" | "path" | "value" | "summary";
  /** The piece, the path, or the start of the text. */
  name: string;
  how: "dropped" | "cut" | "summarized";
}

/** The way that the work has come. */
export interface Chain {
  /** The id of the handoff before. */
  follows: string | null;
  /** From the first sender to this receiver, with each closed circle taken out. */
  path: string[];
  /** How often it has gone round each circle. */
  circles: { agents: string[]; rounds: number }[];
}

export interface Packet {
  id: string;
  from: string;
  to: string;
  run: string;
  /** ISO 8601, UTC. */
  time: string;
  task: string | null;
  directive: string;
  summary: string;
  blockers: string[];
  state: StateReference[];
  paths: string[];
  memories: PackedMemory[];
  /** What did not fit the budget. */
  leftOut: LeftOut[];
  /** What went wrong in packing, such as memories that could not be recalled. */
  notes: string[];
  chain: Chain;
  /** Those of `text`. */
  tokens: number;
  tokenBudget: number;
  /** The packet, ready for a prompt. */
  text: string;
}

export interface ReceivedPacket extends Packet {
  /** From 1. Above that, an earlier receiver may have done part of the work. */
  delivery: number;
}

export type HandoffStatus = "waiting" | "taken" | "completed" | "abandoned";

/** What has become of a packet. */
export interface Handoff extends Pick<Packet, "id" | "from" | "to" | "time" | "task" | "directive"> {
  status: HandoffStatus;
  deliveries: number;
  /** The invocation that holds it, or completed it. */
  holder: string | null;
  /** Why it last came back. */
  reason: string | null;
}

export interface ReceiveOptions {
  /** How long to wait for one before giving null. The default is 0, and `Infinity` has no end. */
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface HandoffFilter {
  id?: string | undefined;
  status?: HandoffStatus | undefined;
}

/** The handoffs that this agent has sent or been sent. */
export interface Handoffs {
  /** Oldest first. */
  list(filter?: HandoffFilter): Promise<Handoff[]>;
  read(handoff: string | { id: string }): Promise<Packet>;
  /** Ends a handoff that this invocation holds. Completing the invocation does so too. */
  complete(handoff: string | { id: string }): Promise<void>;
  /** Puts it back for another receiver. Failing the invocation does so too. */
  release(handoff: string | { id: string }, options?: { reason?: string | undefined }): Promise<void>;
  /** The list, each time that it changes. */
  watch(options?: HandoffFilter & Omit<WatchOptions, "allowPartial">): AsyncIterableIterator<Handoff[]>;
  /** The list, once anything is in it, or once a function accepts it. */
  waitFor(
    until?: HandoffFilter | ((handoffs: Handoff[]) => unknown),
    options?: HandoffFilter & Omit<WaitOptions, "allowPartial">,
  ): Promise<Handoff[]>;
}

export type SendHandoff<Receiver extends string = string> = (request: HandoffRequest<Receiver>) => Promise<Packet>;
export type ReceiveHandoff = (options?: ReceiveOptions) => Promise<ReceivedPacket | null>;

export interface HandoffMembers {
  handoff: SendHandoff;
  receiveHandoff: ReceiveHandoff;
  handoffs: Handoffs;
}
