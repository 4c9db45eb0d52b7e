import { Refusal } from "../../base/refusal.js";
import { FileHistory, UNWRITTEN } from "../../history/replay/file-history.js";
import { RecordHistory } from "../../history/replay/record-history.js";
import type { Logged } from "../../history/replay/logged-event.js";
import type { Question } from "../../history/why/why-graph.js";
import { shellWord } from "../../runtime/typescript/shell-word.js";
import type { Subject } from "../diagnosis/subject.js";
import { withPast } from "./open-past.js";
import { momentOf } from "./moment.js";
import { type Point, pointText } from "./point.js";
import { isTracked, loggedFiles, type Past, type Selector, type Target, targetOf } from "./target.js";
import { recordsAt } from "./value-at.js";

/** What to ask Why, so that it tells of the value that `valueAt` gives for a point. */
export async function questionAt(subject: Subject, selector: Selector, point: Point): Promise<Question> {
  if (point.kind === "now") return selector;
  if (point.kind === "run") return { ...selector, run: point.run };

  return withPast(subject, (past) => {
    const logged = loggedFiles(past);
    const target = logged.length > 0 && isTracked(past, selector.target) ? targetOf(past, selector) : undefined;
    if (!target || !logged.includes(target.file)) return handWrittenAt(selector, point);
    const write = lastWrite(past, target, point, selector.run);
    if (!write)
      throw new Refusal(
        `The log shows no write of ${target.label} by ${pointText(point)}. To list its writes, run: fleetstate revisions ${shellWord(selector.target)}`,
      );
    return { target: selector.target, name: selector.name, eventId: write.id };
  });
}

/** It needs no content, so it also serves a piece that keeps only hashes. */
function lastWrite(past: Past, target: Target, point: Point, run: string | undefined): Logged | undefined {
  if (target.format === "records") {
    const appends = new RecordHistory(past.history, target.file);
    const last = recordsAt(past, appends, target, point, run).at(-1);
    return last && appends.appendOf(last);
  }
  const revisions = new FileHistory(past.history, target.file);
  const position =
    point.kind === "revision" && point.of === undefined
      ? revisions.positionOf(point.rev)
      : revisions.positionAt(momentOf(past, point, run ?? target.run));
  const written = revisions.lastWriteOf(target.piece?.name, position);
  return written === UNWRITTEN ? undefined : revisions.revision(written);
}

function handWrittenAt(selector: Selector, point: Point): Question {
  if (point.kind === "time") return { ...selector, time: point.time };
  if (point.kind === "revision" && point.of === undefined) return { ...selector, rev: point.rev };
  throw new Refusal(
    `The accessors have logged no write of ${selector.target}, so ask by its revision, a time or run:ID.`,
  );
}
