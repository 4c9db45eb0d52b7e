import { isObject } from "../../runtime/typescript/json-value.js";
import { normalizeTemplate } from "../../runtime/typescript/path-template.js";
import { literal, propertyName } from "../typescript/source-text.js";
import { type AgentCalls, bodyOf, type PieceUse } from "./calls.js";

/** The import is for a file that stands beside the spec. */
export function typescriptPreview({ spec, agent, uses, events, sectionsIn }: AgentCalls): string {
  const target = spec.generate.find(({ language }) => language === "typescript");
  const { out = "generated/fleet", importExtension = "js" } = target ?? {};
  const index = normalizeTemplate(`${out}/index${importExtension === "none" ? "" : `.${importExtension}`}`);
  const emits = events.map(({ type, payload }) => `await me.events.emit(${literal(type)}, ${expression(payload)});`);
  const body = bodyOf(
    [...uses.map((use) => [`// ${use.about}`, ...statements(use)]), ...sectionsIn("typescript"), emits],
    "  ",
  );
  return `import { openFleet } from ${literal(/^(\.\.)?\//.test(index) ? index : `./${index}`)};

await openFleet().agent(${literal(agent)}).run(async (me) => {
${body || "  // This agent may read and write nothing yet."}
});
`;
}

function statements({ name, piece, action, isCollection, sample, words }: PieceUse): string[] {
  const property = propertyName(name);
  const whole = property === name ? `me.state.${name}` : `me.state[${property}]`;
  const one = isCollection ? `${whole}.at("first")` : whole;
  const value = sample === undefined ? "new Uint8Array()" : expression(sample);
  const variable = (noun: string): string =>
    [...words, noun].map((word, index) => (index ? word.charAt(0).toUpperCase() + word.slice(1) : word)).join("");

  switch (action) {
    case "read":
      return isCollection
        ? [`for (const name of await ${whole}.list()) {`, `  const value = await ${whole}.at(name).read();`, "}"]
        : [`const ${variable(piece.concurrency === "append-only" ? "records" : "value")} = await ${one}.read();`];
    case "single-writer":
      return [`await ${one}.write(${value});`];
    case "locked":
      return [`await ${one}.update((current) => ${piece.initial === undefined ? `current ?? ${value}` : "current"});`];
    case "versioned":
      if (piece.initial === undefined) return [`await ${one}.write(${value}, { ifVersion: 0 }); // 0: never written`];
      return [
        `const ${variable("seen")} = await ${one}.readVersioned();`,
        `await ${one}.write(${variable("seen")}.value, { ifVersion: ${variable("seen")}.version });`,
      ];
    case "append-only":
      return [`await ${one}.append(${value});`];
  }
}

function expression(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(expression).join(", ")}]`;
  if (!isObject(value)) return literal(value);
  const members = Object.entries(value).map(
    ([key, member]) => `${key === "__proto__" ? `[${literal(key)}]` : propertyName(key)}: ${expression(member)}`,
  );
  return members.length > 0 ? `{ ${members.join(", ")} }` : "{}";
}
