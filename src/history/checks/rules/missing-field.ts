import { OWN_FIELDS } from "../../../log/dialect/field-names.js";
import type { LogEvent } from "../../../log/dialect/log-event.js";
import { ROLES } from "../../../log/log-types.js";
import { listOf, when } from "../phrases.js";
import type { Description, Rule } from "../rule.js";
import type { Step } from "../step.js";

const OWN_PATHS: Paths = ROLES.map((role) => OWN_FIELDS[role]);
const MAX_SHAPES = 100;
const MAX_TYPES = 1000;

/** The field that gave each role, in the order of `ROLES`. */
type Paths = (string | undefined)[];

interface Shape {
  paths: Paths;
  count: number;
  types: Set<string | undefined>;
}

/** An event lacks a time, agent, run or type that the other events of its dialect have. */
export const missingField: Rule = {
  name: "missing-field",
  severity: "warning",
  watch(report, { declarations: { spec } }) {
    const own: Shape = { paths: OWN_PATHS, count: 0, types: new Set() };
    const shapes = [own];

    function shapeOf(paths: Paths): Shape | undefined {
      const known = shapes.find((shape) => shape.paths.every((path, role) => path === paths[role]));
      if (known || shapes.length >= MAX_SHAPES) return known;
      shapes.push({ paths, count: 0, types: new Set() });
      return shapes.at(-1);
    }

    /** Our own fields are binding once they are used or specified. Other dialects have types that need no agent or run. */
    function isBinding(norm: Shape, shape: Shape, { stamp, type }: Step): boolean {
      const isSpecified = spec !== undefined && !spec.events.map && shape.paths.filter(Boolean).length >= 2;
      if (norm === own) return own.count > 0 || isSpecified;
      const lacksTime = stamp === undefined && norm.paths[0] !== undefined;
      return norm.count >= shape.count && (lacksTime || type === undefined || norm.types.has(type));
    }

    function describe(step: Step, shape: Shape): Description | undefined {
      const norm = shapes.find((other) => isFuller(other, shape) && isBinding(other, shape, step));
      const missing = (norm?.paths ?? []).filter((path, role): path is string => path !== shape.paths[role]);
      const isHeader = step.line === 1 && missing.length > 1 && step.agent === undefined;
      if (!norm || isHeader) return undefined;
      const event = `${step.type ? `${step.type} ` : ""}event${step.agent ? ` of ${step.agent}` : ""} ${when(step)}`;
      return {
        sentence: `The ${event} has no usable ${listOf(missing)}`,
        inferred: norm !== own && "from the other events that it should",
        evidence: [step],
      };
    }

    return {
      step(step) {
        const { source } = step;
        if (source?.kind === "own") own.count++;
        const shape = source?.kind === "event" ? shapeOf(pathsOf(source)) : undefined;
        if (!shape) return;
        shape.count++;
        if (shape.types.size < MAX_TYPES) shape.types.add(step.type);
        if (!shape.paths.includes(undefined)) return;
        const isOurs = isFuller(own, shape);
        report({
          group: `${shapes.indexOf(shape)} ${isOurs || step.type}`,
          at: step,
          describe: () => describe(step, shape),
        });
      },
    };
  },
};

function isFuller(other: Shape, shape: Shape): boolean {
  return other !== shape && shape.paths.every((path, role) => path === undefined || path === other.paths[role]);
}

function pathsOf({ time, agent, run, type, sources }: LogEvent): Paths {
  // A time can stand before the record, in no field.
  return [time, agent, run, type].map((value, role) =>
    value === undefined ? undefined : (sources[role]?.path ?? "time"),
  );
}
