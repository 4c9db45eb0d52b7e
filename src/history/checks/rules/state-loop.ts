import { isImplied } from "../../../runtime/typescript/manifest.js";
import { hashText } from "../hash-text.js";
import { isAgent } from "../ledger/invocations.js";
import type { Piece, Write } from "../ledger/records.js";
import { kindOf, listOf, nameOf, when, who } from "../phrases.js";
import type { Rule } from "../rule.js";
import type { Step } from "../step.js";

/** The longest loop that is noticed. */
const REMEMBERED_VALUES = 16;
const MAX_KEYS = 100;
/** A, B, A is an undo. A, B, A, B, A is a loop. */
const RETURNS = 2;
/** The same patch of this kind gives another value each time. */
const RESIZES = /"op":"(add|remove)"/;

interface Trail {
  run: string | undefined;
  values: number[];
  /** The writes since the last new value, each of which brought an old one back. */
  returns: { value: number; step: Step }[];
  isReported: boolean;
}

/** Within one run a value keeps returning to what it was, with nothing new in between. */
export const stateLoop: Rule = {
  name: "state-loop",
  severity: "warning",
  watch(report) {
    const trails = new WeakMap<Piece, Map<string | undefined, Trail>>();

    /** A trail begins at a piece's second write, since most pieces never have one. */
    function trailOf({ step, use, piece }: Write, earlier: Write): Trail {
      let byKey = trails.get(piece);
      if (!byKey || byKey.size > MAX_KEYS) trails.set(piece, (byKey = new Map<string | undefined, Trail>()));
      const known = byKey.get(use.key);
      if (known && known.run === step.run) return known;
      const first = earlier.step.run === step.run && earlier.use.key === use.key ? valueOf(earlier) : undefined;
      const trail = { run: step.run, values: first === undefined ? [] : [first], returns: [], isReported: false };
      byKey.set(use.key, trail);
      return trail;
    }

    return {
      write(write, _revision, { write: earlier }) {
        const { step, use, piece } = write;
        // A task that returns to the board, or a second round of phases, makes a move that the spec allows.
        const value = earlier && !isImplied(piece.name ?? "") && valueOf(write);
        if (!value) return;
        const trail = trailOf(write, earlier);
        const { values, returns } = trail;
        if (values.at(-1) === value) return;
        const isReturn = values.includes(value);
        if (values.push(value) > REMEMBERED_VALUES) values.shift();
        if (!isReturn) {
          trail.isReported = false;
          if (returns.length > 0) trail.returns = [];
          return;
        }
        if (trail.isReported) return;
        if (returns.push({ value, step }) > REMEMBERED_VALUES * RETURNS) returns.shift();
        if (returns.filter((earlier) => earlier.value === value).length < RETURNS) return;

        trail.isReported = true;
        const evidence = returns.map((earlier) => earlier.step);
        const subject = `${use.key && use.key !== use.file ? `${use.key} in ` : ""}${nameOf(piece)}`;
        const writers = listOf([...new Set(evidence.map(who))]);
        const sentence = `${subject} keeps returning to an earlier value: ${writers} had brought it back twice ${when(step)}`;
        report({ group: `${kindOf(piece)} ${use.key}`, at: step, piece, describe: () => ({ sentence, evidence }) });
      },
    };
  },
};

function valueOf(write: Write): number | undefined {
  const { step, use } = write;
  const identity = use.kind === "write" && isAgent(step.agent) && use.op !== "rollback" ? identityOf(write) : undefined;
  return typeof identity === "string" ? hashText(identity) : (identity ?? undefined);
}

/** A text or a hash that is the same when the value is. */
function identityOf({ use, piece }: Write): string | number | null | undefined {
  const { exact, change, after } = use;
  if (!exact) return change === undefined || RESIZES.test(change) ? after : change;
  if (use.before === after) return undefined;
  // A file's hash also changes with its other keys, but a patch that only replaces says what this one now holds.
  const othersMove = piece.file.pieces.some((other) => other !== piece && other.firstWriter !== undefined);
  return othersMove && change !== undefined && !RESIZES.test(change) ? change : after;
}
