import { likelyName } from "../../base/likely-name.js";
import { Refusal } from "../../base/refusal.js";
import type { Ledger } from "../../history/checks/ledger/ledger.js";
import { instantText } from "../../history/replay/unknown-history.js";
import { buildGraph } from "../../history/why/build-graph.js";
import { Lineage } from "../../history/why/lineage.js";
import type { Question, WhyGraph } from "../../history/why/why-graph.js";
import { orNothing } from "../../base/or-nothing.js";
import { FollowedLedger } from "./followed-ledger.js";
import { memberName } from "./implied-pieces.js";
import { movedOn } from "./moved-on.js";
import type { Subject } from "./subject.js";

/** The chain of reads and writes behind a value. Throws `Refusal` if the log shows no write of it. */
export async function explain(subject: Subject, asked: Question): Promise<WhyGraph> {
  const question = { ...asked, name: asked.name && memberName(asked.target, asked.name) };
  let log = await trace(subject, question);
  const { answer, lostAnswer } = log.attached;
  // So much came after the write that what led to it was let go. Now that it is known, recording can stop there.
  if (answer && lostAnswer) log = await trace(subject, question, answer.write!.step.order);
  const write = log.attached.answer?.write;
  const isAboutNow = [asked.run, asked.rev, asked.time, asked.eventId].every((bound) => bound === undefined);
  const moved = write && isAboutNow ? orNothing(() => movedOn(subject.outline.root, write)) : undefined;
  const present = await log.present();
  const graph = buildGraph(log.attached, { ...present, staleLocks: [], fileFaults: [] });
  if (!graph) throw new Refusal(noAnswer(subject, question, log.ledger));
  // An agent at work may have logged the missing revision meanwhile.
  if (moved && log.attached.answer?.write === write) {
    const [step] = graph.steps;
    const evidence = step!.event ? [step!.event] : [];
    step!.concerns.push({ ...moved, evidence });
    graph.suspect ??= { step: 0, message: moved.message, evidence };
  }
  return graph;
}

async function trace(subject: Subject, question: Question, until?: number): Promise<FollowedLedger<Lineage>> {
  const log = new FollowedLedger(subject, (ledger) => new Lineage(ledger, question, until));
  await log.catchUp();
  return log;
}

function noAnswer(
  { logs }: Subject,
  { target, key, run, rev, time, name }: Question,
  { files, declarations, steps }: Ledger,
): string {
  if (steps === 0)
    return `${logs.join(", ")} has no events, so nothing tells who wrote ${target}. Run the fleet first.`;
  const names = new Set([
    ...declarations.pieces.flatMap((piece) => [piece.name, piece.file]),
    ...files.all().flatMap(({ path, pieces }) => [path, ...pieces.flatMap((piece) => piece.name ?? [])]),
  ]);
  const likely = names.has(target) ? undefined : likelyName(target, names);
  const narrowed = [
    key !== undefined && `key ${key}`,
    name !== undefined && `member ${name}`,
    rev !== undefined && `revision ${rev}`,
    run !== undefined && `run ${run}`,
    time !== undefined && `by ${instantText(time)}`,
  ].filter(Boolean);
  const hint = likely
    ? `Did you mean ${likely}?`
    : names.has(target)
      ? "No agent has written it, or its events are no longer kept."
      : "Name a piece, or a file as the log names it.";
  return `The log shows no write of ${target}${narrowed.length > 0 ? ` (${narrowed.join(", ")})` : ""}. ${hint}`;
}
