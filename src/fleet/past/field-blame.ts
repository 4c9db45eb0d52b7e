import { FileBlame } from "../../history/blame/blame-file.js";
import { type Blamed, childOf, nodeAt } from "../../history/blame/blame-tree.js";
import { FileHistory } from "../../history/replay/file-history.js";
import { RecordHistory } from "../../history/replay/record-history.js";
import type { ValuePath } from "../state/snapshot.js";
import { blameOf } from "./blame.js";
import type { Point } from "./point.js";
import { isTracked, type Past, type Selector, type Target, targetOf } from "./target.js";

const KEPT_READERS = 16;

/** A place in a value: the keys that lead to it in JSON, and its line, from 1, in anything else. */
export interface FieldQuestion {
  selector: Selector;
  point: Point;
  keys: ValuePath;
  line?: number;
}

/** Answers for one field at a time, as a pointer moves. For the present it reads only what was logged since last asked. */
export class FieldBlamer {
  private readonly readers = new Map<string, FileBlame>();

  /** Undefined if the file has no history, or no such field. */
  blame(past: Past, { selector, point, keys, line }: FieldQuestion): { last: Blamed; caveat?: string } | undefined {
    if (!isTracked(past, selector.target)) return undefined;
    const target = targetOf(past, selector);
    const { tree, caveat } = blameOf(
      past,
      target,
      point,
      undefined,
      point.kind === "now" ? this.readerOf(past, target) : undefined,
    );
    if (!tree?.children) return tree && { last: tree.last, caveat };
    if (target.format !== "json" && line !== undefined) {
      // In the file itself, blank and torn lines stand between the records.
      const isStored = target.format === "records" && point.kind === "now";
      const index = isStored
        ? new RecordHistory(past.history, target.file).records.findIndex((record) => record.line === line)
        : line - 1;
      const node = childOf(tree, index);
      return node && { last: node.last };
    }
    const node = nodeAt(tree, keys);
    return node && { last: node.last };
  }

  private readerOf({ history }: Past, { file, format }: Target): FileBlame | undefined {
    if (format !== "json" && format !== "text") return undefined;
    const key = JSON.stringify([history.source.logFile, file, format]);
    const known = this.readers.get(key);
    const reader = known?.continuesIn(new FileHistory(history, file)) ? known : new FileBlame(format);
    this.readers.delete(key);
    this.readers.set(key, reader);
    for (const old of [...this.readers.keys()].slice(0, -KEPT_READERS)) this.readers.delete(old);
    return reader;
  }
}
