import type { FileFault, FilePlace } from "../../history/checks/present.js";
import { changeSince, type FileMark, markOf } from "../../log/file-change.js";
import { NEWLINE } from "../../log/records/ascii.js";
import { openLog } from "../../log/records/log-file.js";
import { MAX_LINE_BYTES } from "../../runtime/typescript/limits.js";
import { problemText } from "../../runtime/typescript/problem.js";
import type { Validator } from "../../runtime/typescript/schema-validator.js";

const WINDOW_BYTES = 4 * MAX_LINE_BYTES;

/** The lines of an append-only piece that are torn or break its schema. It reads only what has been added. */
export class RecordFaults {
  private mark: FileMark | undefined;
  private offset = 0;
  private line = 1;
  private faults = new Map<FileFault["kind"], FileFault>();

  constructor(
    private readonly place: FilePlace,
    private readonly validate: Validator,
  ) {}

  async read(): Promise<FileFault[]> {
    const opened = await openLog(this.place.path);
    if (!opened) return [];
    using file = opened.file;
    if (this.mark && !["none", "appended"].includes(changeSince(this.mark, opened))) {
      [this.offset, this.line, this.faults] = [0, 1, new Map<FileFault["kind"], FileFault>()];
    }
    this.mark = markOf(opened);
    for (;;) {
      const window = file.read(this.offset, WINDOW_BYTES);
      const end = window.lastIndexOf(NEWLINE);
      if (end < 0) return this.withLastLine(window.toString());
      for (const text of window.toString("utf8", 0, end).split("\n"))
        count(this.faults, this.faultIn(text, this.line++));
      this.offset += end + 1;
    }
  }

  /** A last line with no newline counts if it is whole. If not, it may still be on its way. */
  private withLastLine(text: string): FileFault[] {
    const faults = new Map(this.faults);
    const fault = this.faultIn(text, this.line);
    if (fault?.kind === "misfit") count(faults, fault);
    return [...faults.values()];
  }

  private faultIn(line: string, number: number): FileFault | undefined {
    const text = line.trim();
    if (text === "") return undefined;
    let record: unknown;
    try {
      record = JSON.parse(text);
    } catch {
      return { ...this.place, kind: "torn", line: number };
    }
    const [problem] = this.validate(record);
    if (!problem) return undefined;
    const reason = `has a record on line ${number} that does not fit the schema of ${this.place.piece}: ${problemText(problem)}`;
    return { ...this.place, kind: "misfit", line: number, reason };
  }
}

function count(faults: Map<FileFault["kind"], FileFault>, fault: FileFault | undefined): void {
  if (!fault) return;
  const first = faults.get(fault.kind);
  faults.set(fault.kind, { ...(first ?? fault), count: (first?.count ?? 0) + 1 });
}
