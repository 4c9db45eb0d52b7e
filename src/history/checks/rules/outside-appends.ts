import { mayWrite } from "../../../spec/access.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Gap } from "../ledger/logged-appends.js";
import type { Invocation } from "../ledger/records.js";
import type { Present } from "../present.js";
import type { Report } from "../rule.js";

/** An agent that is running logs its append within this long. */
const LOGGING_MS = 5000;
/** The clocks of a process and of the file system differ by up to this. */
const TICK_MS = 20;

/** Reports the records that no append was logged for, but for one of each agent that may have been cut short in between. */
export function reportOutsideAppends({ files, invocations }: Ledger, present: Present, report: Report): void {
  const records = present.fileFaults.filter(({ kind }) => kind === "appended");
  const byPath = new Map(records.length > 0 ? files.all().map((file) => [file.path, file]) : []);
  const unended = new Set(records.length > 0 ? invocations.unended() : []);

  function mayHaveMade({ last }: Invocation, { next }: Gap, thereBy: number): boolean {
    return next ? last.order < next.order : (last.time ?? 0) <= thereBy + TICK_MS;
  }

  for (const record of records) {
    const { appends, declared = [], last } = byPath.get(record.file) ?? {};
    // The log has been read once more since the file was.
    const gap = appends?.gaps().find(({ start, end }) => start <= record.offset! && record.offset! < end);
    if (!gap || declared.some((piece) => piece.hasExternalWriter)) continue;
    const thereBy = gap.next?.time ?? record.modified!;
    const author = [...unended].find(
      (invocation) =>
        declared.every((piece) => mayWrite(piece, invocation.agent)) &&
        mayHaveMade(invocation, gap, thereBy) &&
        (present.pulses.get(invocation) !== "beating" || present.now - thereBy < LOGGING_MS),
    );
    if (author && unended.delete(author)) continue;
    const describe = () => ({
      sentence: `Line ${record.line} of ${record.file} was appended outside the accessors`,
      inferred: "from the log's having no append of it",
      evidence: [gap.next ?? last?.step],
      piece: record.piece,
    });
    report({ group: `appended ${record.piece ?? record.file}`, at: record, describe });
  }
}
