import { isRecord } from "../../base/json-tree.js";
import { visibleText } from "../../base/visible-text.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import { type AgentCalls, bodyOf, type PieceUse } from "./calls.js";

/** The import is for a file that stands beside the spec. */
export function pythonPreview({ spec, agent, uses, events }: AgentCalls): string {
  const out = spec.generate.find(({ language }) => language === "python")?.out ?? "generated/fleet_py";
  // A folder that is no package name cannot be imported through, so the import starts below it.
  const folders = normalizeTemplate(out).split("/");
  const module = folders.slice(folders.findLastIndex((folder) => !/^[A-Za-z_]\w*$/.test(folder)) + 1).join(".");
  const emits = events.map(({ type, payload }) => `me.events.emit(${expression(type)}, ${expression(payload)})`);
  const body = bodyOf([...uses.map((use) => [`# ${use.about}`, ...statements(use)]), emits], "    ");
  return `from ${module || "fleet_py"} import open_fleet

with open_fleet().agent(${expression(agent)}).run() as me:
${body || "    pass  # This agent may read and write nothing yet."}
`;
}

function statements({ piece, action, isCollection, sample, words }: PieceUse): string[] {
  const whole = `me.state.${words.join("_")}`;
  const one = isCollection ? `${whole}.at("first")` : whole;
  const value = sample === undefined ? 'b""' : expression(sample);
  const variable = (noun: string): string => [...words, noun].join("_");

  switch (action) {
    case "read":
      return isCollection
        ? [`for name in ${whole}.list():`, `    value = ${whole}.at(name).read()`]
        : [`${variable(piece.concurrency === "append-only" ? "records" : "value")} = ${one}.read()`];
    case "single-writer":
      return [`${one}.write(${value})`];
    case "locked":
      return [
        `${one}.update(lambda current: ${piece.initial === undefined ? `${value} if current is None else ` : ""}current)`,
      ];
    case "versioned":
      if (piece.initial === undefined) return [`${one}.write(${value}, if_version=0)  # 0: never written`];
      return [
        `${variable("seen")} = ${one}.read_versioned()`,
        `${one}.write(${variable("seen")}.value, if_version=${variable("seen")}.version)`,
      ];
    case "append-only":
      return [`${one}.append(${value})`];
  }
}

function expression(value: unknown): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(expression).join(", ")}]`;
  if (!isRecord(value)) return visibleText(JSON.stringify(value));
  const members = Object.entries(value).map(([key, member]) => `${expression(key)}: ${expression(member)}`);
  return `{${members.join(", ")}}`;
}
