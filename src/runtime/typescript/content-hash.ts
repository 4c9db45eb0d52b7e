import { createHash } from "node:crypto";

/** The SHA-256 of some bytes, in lower-case hex. An absent file's hash is null. */
export function contentHash(content: Uint8Array | string): string;
export function contentHash(content: Uint8Array | null): string | null;
export function contentHash(content: Uint8Array | string | null): string | null {
  return content === null ? null : createHash("sha256").update(content).digest("hex");
}

/** Hashes name blobs, so one that was read from a log is checked before it becomes part of a path. */
export function isContentHash(text: unknown): text is string {
  return typeof text === "string" && /^[0-9a-f]{64}$/.test(text);
}
