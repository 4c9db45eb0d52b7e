import { basename } from "node:path";
import type { Occurrence, Rule } from "../rule.js";
import type { Step } from "../step.js";

/** A line of the log, or of an append-only piece, is not a whole record. */
export const unreadableLine: Rule = {
  name: "unreadable-line",
  severity: "warning",
  watch: (report) => ({
    step(step) {
      if (step.action === "unreadable") report(occurrenceOf(step));
    },
    present({ cutTails, fileFaults }, reportNow) {
      for (const step of cutTails) reportNow(occurrenceOf(step));
      for (const fault of fileFaults.filter(({ kind }) => kind === "torn")) {
        const { file, line, piece, count } = fault;
        const sentence = `Line ${line} of ${file} is not a whole record, so its readers skip it`;
        reportNow({ group: fault.path, at: fault, count, describe: () => ({ sentence, evidence: [], piece }) });
      }
    },
  }),
};

function occurrenceOf(step: Step): Occurrence {
  const describe = () => ({
    sentence: `Line ${step.line} of ${basename(step.log)} is not a whole event, so what it said is unknown`,
    evidence: [step],
  });
  return { group: step.log, at: step, describe };
}
