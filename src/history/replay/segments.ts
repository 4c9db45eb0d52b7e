import { isDeepStrictEqual } from "node:util";
import { changeSince, type FileMark, markOf } from "../../log/file-change.js";
import { segmentsOf } from "../../log/find-logs.js";
import type { RowRef } from "../../log/log-types.js";
import { type OpenedLog, openLog } from "../../log/records/log-file.js";
import { RowCursor } from "../../log/records/row-cursor.js";

interface Segment extends OpenedLog {
  path: string;
  /** The place of its first byte. */
  start: number;
}

export type SegmentMarks = (FileMark & { path: string })[];

export interface PlacedRow {
  place: number;
  length: number;
  text: string;
}

/**
 * A log and its archived segments as one text, in which a *place* is an offset. The files stay open, so neither an
 * append nor a compaction changes what it reads.
 */
export class Segments implements Disposable {
  private constructor(
    private readonly all: Segment[],
    private readonly log: string,
  ) {}

  static async open(log: string, root: string): Promise<Segments> {
    for (;;) {
      const paths = segmentsOf(log, root);
      const segments = new Segments([], log);
      try {
        for (const path of paths) {
          const opened = await openLog(path);
          if (opened) segments.all.push({ ...opened, path, start: segments.size });
        }
      } catch (error) {
        segments[Symbol.dispose]();
        throw error;
      }
      // A rotation after the listing would leave a hole.
      if (isDeepStrictEqual(paths, segmentsOf(log, root))) return segments;
      segments[Symbol.dispose]();
    }
  }

  get size(): number {
    const last = this.all.at(-1);
    return last ? last.start + last.file.size : 0;
  }

  marks(): SegmentMarks {
    return this.all.map((segment) => ({ path: segment.path, ...markOf(segment) }));
  }

  /** Whether all that was there at the marks is still in its place. */
  continues(marks: SegmentMarks): boolean {
    return marks.every((mark, index) => {
      const segment = this.all[index];
      if (segment?.path !== mark.path) return false;
      const change = changeSince(mark, segment);
      return change === "none" || (change === "appended" && index === marks.length - 1);
    });
  }

  read(place: number, length: number): string {
    const segment = this.segmentAt(place);
    return segment?.file.read(place - segment.start, length).toString() ?? "";
  }

  /** The records from a place on. A half-written last line is left for later. */
  *rows(from: number): Generator<PlacedRow> {
    for (const { file, start, path } of this.all) {
      if (start + file.size <= from) continue;
      const cursor = new RowCursor(file, { from: Math.max(0, from - start), growing: path === this.log });
      for (let row = cursor.next(); row; row = cursor.next()) {
        if (row.kind === "event") yield { place: start + row.offset, length: row.length, text: row.text };
      }
    }
  }

  placeOf({ file, offset }: RowRef): number | undefined {
    const segment = this.all.find(({ path }) => path === file);
    return segment && segment.start + offset;
  }

  /** The file and line of each place. It reads their segments up to there, once. */
  linesAt(places: readonly number[]): Map<number, { file: string; line: number }> {
    const cursors = new Map(this.all.map((segment) => [segment, new RowCursor(segment.file)]));
    const lines = new Map<number, { file: string; line: number }>();
    for (const place of places.toSorted((a, b) => a - b)) {
      const segment = this.segmentAt(place)!;
      const cursor = cursors.get(segment)!;
      while (cursor.seekRow() && cursor.offset < place - segment.start) cursor.next();
      lines.set(place, { file: segment.path, line: cursor.line });
    }
    return lines;
  }

  isArchived(place: number): boolean {
    return this.segmentAt(place)?.path !== this.log;
  }

  /** Whether anything has been logged since it was opened. */
  hasGrown(): boolean {
    return this.all.some(({ path, file }) => path === this.log && file.grown().size > file.size);
  }

  [Symbol.dispose](): void {
    for (const { file } of this.all) file[Symbol.dispose]();
  }

  private segmentAt(place: number): Segment | undefined {
    return this.all.findLast(({ start }) => start <= place);
  }
}
