import { formatBytes } from "../../../base/quantities.js";
import { when, who } from "../phrases.js";
import type { Rule } from "../rule.js";
import type { Step } from "../step.js";

/** Above all that the accessors log of their own accord: a patch, a note, an error with its stack. */
const MAX_EVENT_BYTES = 32_000;

/** An event carries a body. Large appends are the ones that a kill tears, and they slow every reader. */
export const oversizedEvent: Rule = {
  name: "oversized-event",
  severity: "warning",
  watch: (report) => ({
    step(step) {
      if (step.action !== "oversized" && (step.bytes <= MAX_EVENT_BYTES || step.action === "unreadable")) return;
      const describe = () => ({ sentence: sentenceOf(step), evidence: [step] });
      report({ group: `${step.agent} ${step.type}`, at: step, describe });
    },
  }),
};

function sentenceOf(step: Step): string {
  const size = formatBytes(step.bytes);
  if (step.action === "oversized") return `The event on line ${step.line} (${size}) is too large or too deep to read`;
  const event = `${who(step)} logged ${size} in one ${step.type ? `${step.type} ` : ""}event ${when(step)}`;
  return `${event}: past ${formatBytes(MAX_EVENT_BYTES)}, keep the body in a file or an attachment`;
}
