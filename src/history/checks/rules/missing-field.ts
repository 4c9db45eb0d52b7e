import { OWN_FIELDS } from "../../../log/dialect/field-names.js";
import { ROLES } from "../../../log/log-types.js";
import { listOf, when } from "../phrases.js";
import type { Description, Rule } from "../rule.js";
import type { Source, Step } from "../step.js";

const OWN_PATHS: Paths = ROLES.map((role) => OWN_FIELDS[role]);
const MAX_SHAPES = 100;
const MAX_TYPES = 1000;

type Paths = Source["paths"];

interface Shape {
  paths: Paths;
  isWhole: boolean;
  count: number;
  types: Set<string | undefined>;
}

/** An event lacks a time, agent, run or type that the other events of its dialect have. */
export const missingField: Rule = {
  name: "missing-field",
  severity: "warning",
  watch(report, { declarations: { spec } }) {
    const own: Shape = { paths: OWN_PATHS, isWhole: true, count: 0, types: new Set() };
    const shapes = [own];
    let latest: { paths?: Paths; shape?: Shape } = {};

    function shapeOf(paths: Paths): Shape | undefined {
      const known = shapes.find((shape) => shape.paths.every((path, role) => path === paths[role]));
      if (known || shapes.length >= MAX_SHAPES) return known;
      shapes.push({ paths, isWhole: !paths.includes(undefined), count: 0, types: new Set() });
      return shapes.at(-1);
    }

    /** Our own fields are binding once they are used or specified. Other dialects have types that need no agent or run. */
    function isBinding(norm: Shape, shape: Shape, { time, type }: Step): boolean {
      const isSpecified = spec !== undefined && !spec.events.map && shape.paths.filter(Boolean).length >= 2;
      if (norm === own) return own.count > 0 || isSpecified;
      const lacksTime = time === undefined && norm.paths[0] !== undefined;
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
        if (source && source.paths !== latest.paths) latest = { paths: source.paths, shape: shapeOf(source.paths) };
        const { shape } = latest;
        if (!source || !shape) return;
        shape.count++;
        if (shape !== own && shape.types.size < MAX_TYPES) shape.types.add(step.type);
        if (shape.isWhole) return;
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
