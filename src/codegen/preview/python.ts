import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import { NOT_FOR_PIECES } from "../python/agents-file.js";
import { attributeNames, isPlainName } from "../python/attribute-names.js";
import { literal } from "../python/source-text.js";
import { type AgentCalls, bodyOf, type PieceUse } from "./calls.js";

/** The import is for a file that stands beside the spec. */
export function pythonPreview({ spec, agent, uses, events, sectionsIn }: AgentCalls): string {
  const out = spec.generate.find(({ language }) => language === "python")?.out ?? "generated/fleet_py";
  // A folder that is no package name cannot be imported through, so the import starts below it.
  const folders = normalizeTemplate(out).split("/");
  const module = folders.slice(folders.findLastIndex((folder) => !isPlainName(folder)) + 1).join(".");
  const attributes = attributeNames(Object.keys(spec.state), NOT_FOR_PIECES, "piece");
  const emits = events.map(({ type, payload }) => `me.events.emit(${literal(type)}, ${literal(payload)})`);
  const body = bodyOf(
    [
      ...uses.map((use) => [`# ${use.about}`, ...statements(use, `me.state.${attributes.get(use.name)}`)]),
      ...sectionsIn("python"),
      emits,
    ],
    "    ",
  );
  return `from ${module || "fleet_py"} import open_fleet

with open_fleet().agent(${literal(agent)}).run() as me:
${body || "    pass  # This agent may read and write nothing yet."}
`;
}

function statements({ piece, action, isCollection, sample, words }: PieceUse, whole: string): string[] {
  const one = isCollection ? `${whole}.at("first")` : whole;
  const value = sample === undefined ? 'b""' : literal(sample);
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
