import { formatDuration } from "../../../base/quantities.js";
import { topicOf } from "../ledger/invocations.js";
import type { Invocation } from "../ledger/records.js";
import { remark, when } from "../phrases.js";
import type { Report, Rule } from "../rule.js";
import type { Step } from "../step.js";

/** An agent with no heartbeat is taken for dead after this much silence. */
const SILENCE_MS = 10 * 60_000;

/** An agent started, logged no end, and is not running. */
export const unfinishedAgent: Rule = {
  name: "unfinished-agent",
  severity: "warning",
  watch(report, { invocations: { endedTopics } }) {
    /** A log that never tells of such an end says nothing by leaving one out. */
    const expectsEnd = ({ type = "" }: Step): boolean =>
      /^(agent[\W_]?)?start(ed)?$/i.test(type) || endedTopics.has(topicOf(type));

    function suspect({ agent, starts, last }: Invocation, reportTo: Report, inferred?: string): void {
      const open = starts.filter(expectsEnd);
      const whole = open.filter(({ type = "" }) => topicOf(type) === "");
      // Hand-written agents often sign off with an `error`, or with the end of their last step.
      const signedOff = inferred !== undefined && ["problem", "end", "fail"].includes(last.action ?? "");
      const isEndOfAnother = topicOf(last.type ?? "") === "" && last.action !== "problem";
      for (const start of (whole.length > 0 ? whole : open).slice(0, signedOff && !isEndOfAnother ? -1 : undefined)) {
        const work = [topicOf(start.type ?? ""), start.task].filter(Boolean).join(" ");
        const sentence = `${agent} started${remark(work)} ${when(start)}, and stopped without logging completed or failed`;
        reportTo({ group: agent, at: start, describe: () => ({ sentence, inferred, evidence: [start, last] }) });
      }
    }

    return {
      ended(invocation) {
        if (invocation.outcome === "forgotten") suspect(invocation, report, "from how many others have started since");
      },
      present({ pulses, now, logModified }, reportNow) {
        for (const [invocation, pulse] of pulses) {
          if (pulse === "stopped") suspect(invocation, reportNow);
          const isSilent = pulse === "unknown" && Math.abs(now - (invocation.last.time ?? logModified)) > SILENCE_MS;
          if (isSilent) suspect(invocation, reportNow, `from over ${formatDuration(SILENCE_MS)} of silence`);
        }
      },
    };
  },
};
