import type { LogEvent } from "../../log/read-events.js";
import { getOwn } from "../../runtime/typescript/json-value.js";
import { plainJsonProblem } from "../../runtime/typescript/plain-json.js";
import type { Spec } from "../../spec/definition.js";
import { quote, setFix, warning } from "../../spec/problem.js";
import { versionOf } from "../infer/log-facts.js";
import type { DriftProblem } from "./drift-types.js";
import { Misfits, misfitText } from "./misfits.js";
import type { Scan } from "./scan.js";
import type { Checker } from "./schema-checker.js";
import { schemaMeaning } from "./schema-meaning.js";

/** Finds event types whose version stands for more than one shape, in the spec last generated or in the log. */
export class EventVersions {
  private readonly misfits = new Map<string, Misfits>();

  constructor(
    private readonly spec: Spec,
    private readonly check: Checker,
  ) {}

  see(event: LogEvent): void {
    const { type = "", payload, file, line } = event;
    const declared = getOwn(this.spec.events.types, type);
    if (declared?.version !== versionOf(event)) return;
    const problems = this.check(payload, declared.schema);
    // No schema could allow an Infinity that Python logged, so it says nothing about this one.
    for (const problem of problems.length > 0 && plainJsonProblem(payload) ? [] : problems) {
      const misfits = this.misfits.get(type) ?? new Misfits(this.spec, ["events", "types", type, "schema"]);
      this.misfits.set(type, misfits);
      misfits.add(payload, problem, false, () => ({ file, line }));
    }
  }

  *problems({ before, facts }: Scan): Iterable<DriftProblem> {
    for (const [type, { version, schema }] of Object.entries(this.spec.events.types)) {
      const former = before && getOwn(before.events.types, type);
      const changed =
        before &&
        former?.version === version &&
        schemaMeaning(former.schema, before.$defs) !== schemaMeaning(schema, this.spec.$defs);
      const [misfit] = this.misfits.get(type)?.all() ?? [];
      if (!changed && !misfit) continue;

      const path = ["events", "types", type, "version"];
      const next = Math.max(version, facts.types.get(type)?.version ?? 0) + 1;
      const what = changed ? "changed shape and kept its version" : `has another shape in the log at the same version`;
      const example = misfit ? ` ${misfitText(misfit, "logged", "event")}.` : "";
      const message = `${quote(type)} ${what}, so whoever reads the log could not tell old events from new.${example}`;
      yield {
        ...warning("event-version", path, message, setFix(path, next, `Raise its version to ${next}`)),
        evidence: misfit?.evidence,
      };
    }
  }
}
