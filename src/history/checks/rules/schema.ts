import { type Problem, problemText } from "../../../runtime/typescript/problem.js";
import { when, who } from "../phrases.js";
import type { Rule } from "../rule.js";
import type { Step } from "../step.js";
import { eventCheck, eventSchemasOf } from "../event-schemas/event-misfits.js";

/** A state file, or an event of a declared type, does not fit its schema. */
export const schema: Rule = {
  name: "schema",
  severity: "error",
  watch(report, { declarations: { spec } }) {
    if (!spec) return {};
    const schemas = eventSchemasOf(spec);

    function misfit(step: Step, part: string, problem: Problem): void {
      const sentence = `${who(step)} logged ${step.type} ${when(step)} with a ${part} that does not fit its schema: ${problemText(problem)}`;
      const group = `${part} ${part === "payload" ? step.type : ""} ${step.agent}`;
      report({ group, at: step, describe: () => ({ sentence, evidence: [step] }) });
    }

    return {
      step: schemas && eventCheck(schemas, misfit),
      present({ fileFaults }, reportNow) {
        for (const fault of fileFaults.filter(({ kind }) => kind === "misfit")) {
          const { file, piece, reason, count } = fault;
          const describe = () => ({ sentence: `${file} ${reason}`, evidence: [], piece });
          reportNow({ group: `file ${piece ?? file}`, at: fault, count, describe });
        }
      },
    };
  },
};
