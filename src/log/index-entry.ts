// A cached index is its data, then a footer of JSON that describes the data, then the footer's length.
import { closeSync, fstatSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { orNothing } from "../base/or-nothing.js";
import { createDraft, openEntry, trimCache } from "./cache-entries.js";
import { LogFile } from "./records/log-file.js";

const LENGTH_BYTES = 4;

/** `file` can be read until it is disposed, even if the entry is replaced or deleted meanwhile. */
export interface IndexEntry<Footer> {
  file: LogFile;
  footer: Footer;
}

/** Nothing if it is absent or not whole, as when its data are not as long as `dataBytes` says. */
export function openIndexEntry<Footer>(
  entry: string,
  dataBytes: (footer: Footer) => number,
): IndexEntry<Footer> | undefined {
  const descriptor = openEntry(entry);
  if (descriptor === undefined) return undefined;
  const file = new LogFile(descriptor, fstatSync(descriptor).size);
  const opened = orNothing(() => {
    const length = file.read(file.size - LENGTH_BYTES, LENGTH_BYTES).readUInt32LE();
    const start = file.size - LENGTH_BYTES - length;
    if (start < 0) return undefined;
    const footer = JSON.parse(file.read(start, length).toString()) as Footer;
    return dataBytes(footer) === start ? { file, footer } : undefined;
  });
  if (!opened) file[Symbol.dispose]();
  return opened;
}

/** Gives the saved entry, open, or nothing if the cache cannot be written. */
export function saveIndexEntry<Footer>(
  entry: string,
  data: Iterable<NodeJS.ArrayBufferView>,
  footer: Footer,
): IndexEntry<Footer> | undefined {
  const draft = createDraft(entry);
  if (!draft) return undefined;
  try {
    for (const chunk of data) writeFileSync(draft.descriptor, chunk);
    const text = Buffer.from(JSON.stringify(footer));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32LE(text.length);
    writeFileSync(draft.descriptor, Buffer.concat([text, length]));
    renameSync(draft.path, entry);
    return { file: new LogFile(draft.descriptor, fstatSync(draft.descriptor).size), footer };
  } catch {
    closeSync(draft.descriptor);
    orNothing(() => rmSync(draft.path));
    return undefined;
  } finally {
    trimCache(entry);
  }
}
