import { closeSync, mkdtempSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { formatBytes } from "../../base/quantities.js";
import { codeOf, messageOf, Refusal } from "../../base/refusal.js";
import { cacheEntry, createDraft, openEntry, trimCache } from "../cache-entries.js";
import { MAX_DECODED_BYTES } from "../limits.js";
import { type Encoding, encodingOf } from "./file-format.js";
import type { LogFile, OpenedLog } from "./log-file.js";

const CHUNK_BYTES = 1 << 20;

/** Opens a plain UTF-8 copy of the log, which gives rows by offset as a compressed file cannot. */
export async function decodedCopy(path: string, { file, stats }: OpenedLog, encoding: Encoding): Promise<number> {
  const entry = cacheEntry([path, stats.size, stats.mtimeMs, stats.ctimeMs], "text");
  const cached = openEntry(entry);
  if (cached !== undefined) return cached;

  const draft = createDraft(entry);
  const scratch = draft ? undefined : mkdtempSync(join(tmpdir(), "fleetstate-"));
  const descriptor = draft?.descriptor ?? openSync(join(scratch!, "log"), "w+", 0o600);
  try {
    let written = 0;
    for await (const chunk of asUtf8(encoding === "gzip" ? gunzipped(file) : chunksOf(file))) {
      written += chunk.length;
      if (written > MAX_DECODED_BYTES) {
        throw new Refusal(`${path} holds more than ${formatBytes(MAX_DECODED_BYTES)}. Unpack it and open that file.`);
      }
      writeFileSync(descriptor, chunk);
    }
    if (draft) renameSync(draft.path, entry);
    trimCache(entry);
    return descriptor;
  } catch (error) {
    closeSync(descriptor);
    throw error;
  } finally {
    rmSync(draft?.path ?? scratch!, { recursive: true, force: true });
  }
}

function* chunksOf(file: LogFile): Generator<Buffer> {
  for (let offset = 0; offset < file.size; offset += CHUNK_BYTES) yield file.read(offset, CHUNK_BYTES);
}

/** Damage ends the text with a line that says so, which every reader then shows as an unreadable row. */
async function* gunzipped(file: LogFile): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  const source = Readable.from(chunksOf(file)).on("error", (error) => gunzip.destroy(error));
  try {
    yield* source.pipe(gunzip) as AsyncIterable<Buffer>;
  } catch (error) {
    if (!codeOf(error)?.startsWith("Z_")) throw error;
    yield Buffer.from(`\n(The compressed file is damaged from here on: ${messageOf(error)}.)\n`);
  } finally {
    source.destroy();
  }
}

async function* asUtf8(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  for await (const chunk of chunks) {
    if (decoder === undefined)
      decoder = encodingOf(chunk).startsWith("utf-16") ? new TextDecoder(encodingOf(chunk)) : null;
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}
