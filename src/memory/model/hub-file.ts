import { createHash, type Hash } from "node:crypto";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { orNothing } from "../../base/or-nothing.js";
import { rename } from "../../runtime/typescript/file-calls.js";
import { proxiedFetch, secretIn, Watchdog } from "./network.js";

const MAX_REDIRECTS = 5;
/** Between tries that add nothing to the file. */
const RETRY_PAUSES_MS = [200, 1000];

export interface HubRequest {
  url: URL;
  path: string;
  silenceMs: number;
  retries: boolean;
  onBytes(done: number, total: number): void;
}

/** The hub's own answer, which asking again would not change. */
class Denial extends Error {}

/** False if the hub has no such file. Until it is whole and verified it is `PATH.part`, where a later call resumes. */
export async function downloadFile(request: HubRequest): Promise<boolean> {
  const part = `${request.path}.part`;
  let furthest = sizeOf(part);
  for (let failures = 0; ;) {
    const watchdog = new Watchdog(request.silenceMs);
    try {
      return await tryDownload(request, part, watchdog);
    } catch (error) {
      if (sizeOf(part) > furthest) [furthest, failures] = [sizeOf(part), 0];
      if (error instanceof Denial || !request.retries || failures === RETRY_PAUSES_MS.length) throw error;
    } finally {
      watchdog.dispose();
    }
    await sleep(RETRY_PAUSES_MS[failures++]);
  }
}

export function sizeOf(path: string): number {
  return orNothing(() => fs.statSync(path).size) ?? 0;
}

export async function hashFile(hash: Hash, path: string): Promise<Hash> {
  for await (const chunk of fs.createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash;
}

async function tryDownload(request: HubRequest, part: string, watchdog: Watchdog): Promise<boolean> {
  const held = sizeOf(part);
  const tagFile = `${part}.tag`;
  const { response, tag } = await get(request.url, held, watchdog);
  const { status, headers } = response;
  if (status === 404) return false;
  if (status === 401 || status === 403) {
    throw new Denial(`it answered ${status}. Check the name, and set HF_TOKEN if the model is private or gated`);
  }
  const [, first, whole] = /^bytes (\d+)-\d+\/(\d+)$/.exec(headers.get("content-range") ?? "") ?? [];
  const continues = Number(first) === held && orNothing(() => fs.readFileSync(tagFile, "utf8")) === tag;
  if (status === 416 || (status === 206 && !continues)) discard(part, "the file has changed since the download began");
  if (!response.ok || !response.body) throw new Error(`it answered ${status}`);

  // A network's sign-in page comes with 200 and no checksum, and would be kept as the model for good.
  if (/^text\/html\b/i.test(headers.get("content-type") ?? "")) {
    throw new Denial("it answered with a web page. The network may want a sign-in, or HF_ENDPOINT may not be a hub");
  }

  let done = status === 206 ? held : 0;
  const total = Number(whole ?? (headers.has("content-encoding") ? 0 : headers.get("content-length")));
  fs.mkdirSync(dirname(part), { recursive: true });
  if (done === 0) fs.rmSync(part, { force: true });
  fs.writeFileSync(tagFile, tag);
  // Each byte goes to its own position, so a process that has lost the lock without knowing it does no harm.
  const file = fs.openSync(part, fs.constants.O_WRONLY | fs.constants.O_CREAT);
  try {
    request.onBytes(done, total);
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      for (let at = 0; at < chunk.length;) at += fs.writeSync(file, chunk, at, chunk.length - at, done + at);
      watchdog.heard();
      request.onBytes((done += chunk.length), total);
    }
  } finally {
    fs.closeSync(file);
  }
  if (done < total) throw new Error("the connection closed early");
  if (!(await fitsTag(part, tag))) discard(part, "what arrived does not have the checksum that the hub states");
  rename(part, request.path);
  fs.rmSync(tagFile, { force: true });
  return true;
}

function discard(part: string, reason: string): never {
  fs.rmSync(part, { force: true });
  throw new Error(reason);
}

/** Follows redirects by hand: the checksum is in the hub's own answer, and the token is for the hub alone. */
async function get(url: URL, from: number, watchdog: Watchdog): Promise<{ response: Response; tag: string }> {
  const token = secretIn("HF_TOKEN");
  let linkedTag: string | null = null;
  for (let at = url, hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const headers = {
      "accept-encoding": "identity",
      ...(from > 0 && { range: `bytes=${from}-` }),
      ...(token && at.origin === url.origin && { authorization: `Bearer ${token}` }),
    };
    const response = await proxiedFetch(at, { headers, redirect: "manual", signal: watchdog.signal });
    watchdog.heard();
    linkedTag ??= response.headers.get("x-linked-etag");
    const location = response.headers.get("location");
    if (response.status < 300 || response.status >= 400 || location === null) {
      return { response, tag: (linkedTag ?? response.headers.get("etag") ?? "").replace(/^W\/|"/g, "") };
    }
    await response.body?.cancel();
    at = new URL(location, at);
  }
  throw new Denial("it redirects without end");
}

/** The hub tags a large file with its SHA-256, and a small one with its Git id. A mirror's own tags say nothing. */
async function fitsTag(path: string, tag: string): Promise<boolean> {
  if (!/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(tag)) return true;
  const hash = tag.length === 64 ? createHash("sha256") : createHash("sha1").update(`blob ${sizeOf(path)}\0`);
  return (await hashFile(hash, path)).digest("hex") === tag;
}
