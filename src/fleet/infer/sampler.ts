import { countOf, formatBytes } from "../../base/quantities.js";
import { addSample, emptyShape, type Shape } from "../../spec/infer/shape-of.js";
import { type Content, type Kind, readContent, SAMPLE_BYTES } from "./stored-content.js";

const MAX_FILES_A_PIECE = 10_000;
const MAX_BYTES_A_PIECE = 32_000_000;
/** Once a scan has read this much, each piece is judged by one file. */
const MAX_BYTES_A_SCAN = 256_000_000;
const MAX_FAULT_NOTES = 3;

/** Reads the files of pieces, within limits for each piece and for all of them together. */
export class Sampler {
  private bytesLeft = MAX_BYTES_A_SCAN;

  constructor(readonly root: string) {}

  /** As many of the files as the limits allow, taken from all over the list. `notes` is told if that is not all. */
  *read(files: readonly string[], kind: Kind, notes: string[]): Iterable<[file: string, content: Content]> {
    let count = 0;
    let bytes = 0;
    let spoilt = 0;
    for (const file of interleaved(files)) {
      if (count > 0 && (count >= MAX_FILES_A_PIECE || bytes > MAX_BYTES_A_PIECE || this.bytesLeft < 0)) {
        notes.push(`Only a sample was read: ${count} of the ${countOf(files.length, "file")} like ${files[0]}.`);
        return;
      }
      const content = readContent(this.root, file, kind);
      const read = content.sampled ? SAMPLE_BYTES : content.size;
      if (content.sampled) {
        notes.push(
          `${file} holds ${formatBytes(content.size)}, so only a sample was read: its first ${formatBytes(read)}.`,
        );
      }
      if (content.spoiltLine !== undefined && spoilt++ < MAX_FAULT_NOTES) {
        notes.push(`${file}:${content.spoiltLine} is not JSON, so it was skipped. Each line must be one whole object.`);
      }
      count++;
      bytes += read;
      this.bytesLeft -= read;
      yield [file, content];
    }
  }

  /** What these JSON files, or their records, have in common. `partly` if some of it went unread. */
  shapeOf(files: readonly string[], kind: Kind): { shape: Shape; partly: boolean; notes: string[] } {
    const shape = emptyShape();
    const notes: string[] = [];
    const faults: string[] = [];
    for (const [file, { values, fault }] of kind === "json" || kind === "lines" ? this.read(files, kind, notes) : []) {
      for (const { value } of values) addSample(shape, value);
      if (fault) faults.push(`${file}:${fault.line} must be mended before accessors can read it. ${fault.reason}.`);
    }
    notes.push(...faults.slice(0, MAX_FAULT_NOTES));
    return { shape, partly: notes.length > 0, notes };
  }
}

/** Every file once, in an order of which any beginning covers the whole list. A short list stays in order. */
function* interleaved(files: readonly string[]): Iterable<string> {
  const stride = Math.ceil(files.length / 64);
  for (let start = 0; start < stride; start++) {
    for (let index = start; index < files.length; index += stride) yield files[index] as string;
  }
}
