import type { Declarations } from "../ledger/declarations.js";
import { isAgent } from "../ledger/invocations.js";
import { changesValue, type Invocation, type Read, type Write } from "../ledger/records.js";
import { kindOf, nameOf, when, who } from "../phrases.js";
import type { Occurrence, Rule } from "../rule.js";
import type { Step } from "../step.js";

const MAX_SUSPICIONS = 100;

/** A write replaced another that its author had not seen. */
export const lostUpdate: Rule = {
  name: "lost-update",
  severity: "error",
  watch(report, { declarations }) {
    // An invocation that was overwritten and then stays silent was dead already, and its successor lost nothing.
    const ifStillAlive = new WeakMap<Invocation, { since: Step; occurrence: Occurrence }[]>();
    const confirmed = (invocation: Invocation): Occurrence[] =>
      (ifStillAlive.get(invocation) ?? [])
        .filter(({ since }) => isAfter(invocation.last, since))
        .map(({ occurrence }) => occurrence);

    return {
      write(write, _revision, { write: replaced }) {
        const { by, use, piece } = write;
        if (!replaced || replaced.by === by || !mayLose(write, replaced)) return;
        if (forks(write, replaced)) return report(forked(write, replaced));
        if (!by || !replaced.by || write.informed || isProtected(write, replaced, declarations)) return;

        const read = by.reads?.get(piece);
        const rival = read?.revision.replacedBy;
        const wroteSince = (by.writes?.get(piece)?.write?.step.order ?? 0) > (read?.step.order ?? 0);
        if (read && rival?.informed && rival.by !== by && !wroteSince && !read.ofThePast) {
          return report(bothRead(read, rival, write));
        }
        if (replaced.by.agent !== by.agent || !by.announced || !replaced.by.announced) return;
        if (replaced.use.exact && use.exact && replaced.use.op !== "write" && replaced.use.op !== "update") return;
        if (isAfter(replaced.by.last, by.first)) return report(overlapped(write, replaced));
        if (replaced.by.outcome) return;
        const occurrence = overlapped(write, replaced);
        const waiting = ifStillAlive.get(replaced.by) ?? [];
        ifStillAlive.set(replaced.by, [...waiting.slice(-MAX_SUSPICIONS), { since: by.first, occurrence }]);
      },
      ended(invocation) {
        if (ifStillAlive.has(invocation)) confirmed(invocation).forEach(report);
      },
      present: ({ pulses }, reportNow) => [...pulses.keys()].flatMap(confirmed).forEach(reportNow),
    };
  },
};

function mayLose({ step, use }: Write, replaced: Write): boolean {
  if (use.kind !== "write" || use.inferred || replaced.use.inferred || !isAgent(step.agent)) return false;
  return changesValue(use, replaced.use) && (use.after === undefined || use.after !== replaced.use.after);
}

/** Both writes say that they replaced the same content. */
function forks({ use }: Write, { use: other }: Write): boolean {
  if (use.before === undefined || use.before !== other.before || !changesValue(other, undefined)) return false;
  return use.exact && other.exact ? use.rev === other.rev : use.before !== null && other.after !== undefined;
}

function isProtected({ step, use, piece, by }: Write, replaced: Write, declarations: Declarations): boolean {
  if (use.exact) return use.op !== "write" || piece.declared?.concurrency === "versioned";
  if (use.guarded || by?.holdsLock || (use.op === "update" && use.rev !== undefined)) return true;
  const modes = (piece.declared ? [piece.declared] : piece.file.declared).map(({ concurrency }) => concurrency);
  // With no spec to go by, a write that names the hash of the one before is taken to have built on it.
  if (modes.length === 0) return typeof use.before === "number" && use.before === replaced.use.after;
  return (
    modes.every((mode) => mode !== "single-writer" && mode !== "read-only") && !declarations.isExternal(step.agent)
  );
}

/** A successor logs a dead writer's last commit late, so the order of the lines alone does not prove it. */
function isAfter(step: Step, other: Step): boolean {
  return step.order > other.order && !((step.time ?? NaN) < (other.time ?? NaN));
}

function lossOf(write: Write, lost: Write, describe: Occurrence["describe"]): Occurrence {
  const pair = [write.step.agent, lost.step.agent].sort().join(" ");
  return { group: `${kindOf(write.piece)} ${pair}`, at: write.step, piece: write.piece, describe };
}

function overwrote({ step, piece }: Write, lost: Write): string {
  const victim = lost.step.agent === step.agent ? `another ${who(step)}` : who(lost.step);
  return `${who(step)} wrote ${nameOf(piece)} ${when(step)} over what ${victim} had written ${when(lost.step)}`;
}

function forked(write: Write, lost: Write): Occurrence {
  return lossOf(write, lost, () => ({
    sentence: `${overwrote(write, lost)}, as both began from the same content`,
    evidence: [lost.step, write.step],
  }));
}

function bothRead(read: Read, lost: Write, write: Write): Occurrence {
  const theirs = read.revision.readers.find(({ by }) => by === lost.by);
  return lossOf(write, lost, () => ({
    sentence: `${overwrote(write, lost)}, after both had read the same content`,
    inferred: read.use.rev === undefined && read.use.after === undefined && "from the order of the lines",
    evidence: [read.step, theirs?.step, lost.step, write.step],
  }));
}

function overlapped(write: Write, lost: Write): Occurrence {
  return lossOf(write, lost, () => ({
    sentence: `${overwrote(write, lost)}, without reading it, while both were running`,
    evidence: [lost.by?.first, write.by?.first, lost.step, write.step],
  }));
}
