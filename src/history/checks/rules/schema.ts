import { type Problem, problemText } from "../../../runtime/typescript/problem.js";
import { compileSchema } from "../../../runtime/typescript/schema-validator.js";
import { when, who } from "../phrases.js";
import type { Rule } from "../rule.js";
import type { Source, Step } from "../step.js";
import { payloadCheck } from "./payload-check.js";

/** A state file, or an event of a declared type, does not fit its schema. */
export const schema: Rule = {
  name: "schema",
  severity: "error",
  watch(report, { declarations: { spec } }) {
    if (!spec) return {};
    const types = new Map<string | undefined, { version: number; check: ReturnType<typeof payloadCheck> }>();
    for (const [name, { version, schema }] of Object.entries(spec.events.types)) {
      if (schema !== undefined) types.set(name, { version, check: payloadCheck(schema, spec.$defs) });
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

    function checkPayload(step: Step, source: Source): void {
      const type = types.get(step.type);
      const problem = type?.check(source);
      // An event of an older version was written for an older schema.
      if (type && problem && (source.record().event_version ?? type.version) === type.version)
        misfit(step, "payload", problem);
    }

    function checkFields(step: Step, source: Source): void {
      // The accessors give all the events of an invocation the same fields.
      if (source.isOwn && step.action !== "start") return;
      const extras = source.record();
      for (const { name, validate } of fields) {
        const problem = Object.hasOwn(extras, name) ? validate(extras[name])[0] : undefined;
        if (problem) misfit(step, `field ${name}`, problem);
      }
    }

    return {
      step(step) {
        if (!step.source) return;
        if (types.size > 0) checkPayload(step, step.source);
        if (fields.length > 0) checkFields(step, step.source);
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
