import { type Problem, problemText } from "../../../runtime/typescript/problem.js";
import { compileSchema, type Validator } from "../../../runtime/typescript/schema-validator.js";
import { when, who } from "../phrases.js";
import type { Rule } from "../rule.js";
import { extrasOf, payloadOf, type Step } from "../step.js";

/** A state file, or an event of a declared type, does not fit its schema. */
export const schema: Rule = {
  name: "schema",
  severity: "error",
  watch(report, { declarations: { spec } }) {
    if (!spec) return {};
    const types = new Map<string | undefined, { version: number; validate: Validator }>();
    for (const [name, { version, schema }] of Object.entries(spec.events.types)) {
      if (schema !== undefined) types.set(name, { version, validate: compileSchema(schema, spec.$defs) });
    }
    const fields = Object.entries(spec.events.fields).map(([name, schema]) => ({
      name,
      validate: compileSchema(schema, spec.$defs),
    }));

    function misfit(step: Step, part: string, problem: Problem): void {
      const sentence = `${who(step)} logged ${step.type} ${when(step)} with a ${part} that does not fit its schema: ${problemText(problem)}`;
      const group = `${part} ${part === "payload" ? step.type : ""} ${step.agent}`;
      report({ group, at: step, describe: () => ({ sentence, evidence: [step] }) });
    }

    function checkPayload(step: Step): void {
      const type = types.get(step.type);
      const problem = type?.validate(payloadOf(step))[0];
      // An event of an older version was written for an older schema.
      if (problem && (extrasOf(step).event_version ?? type.version) === type.version) misfit(step, "payload", problem);
    }

    function checkFields(step: Step): void {
      // The accessors give all the events of an invocation the same fields.
      if (step.source?.kind === "own" && (step.action !== "start" || step.source.extrasText === "")) return;
      const extras = extrasOf(step);
      for (const { name, validate } of fields) {
        const problem = Object.hasOwn(extras, name) ? validate(extras[name])[0] : undefined;
        if (problem) misfit(step, `field ${name}`, problem);
      }
    }

    return {
      step(step) {
        if (types.size > 0) checkPayload(step);
        if (fields.length > 0) checkFields(step);
      },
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
