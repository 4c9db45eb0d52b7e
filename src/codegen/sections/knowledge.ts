import * as errors from "../../runtime/typescript/knowledge-errors.js";
import { KNOWLEDGE_PIECE, type KnowledgeSettings } from "../../runtime/typescript/knowledge-settings.js";
import { mayRead, mayWrite } from "../../spec/access.js";
import type { JsonSchema } from "../../spec/definition.js";
import { literal as pythonLiteral } from "../python/source-text.js";
import { literal } from "../typescript/source-text.js";
import type { CodeParts, Member, PythonParts, SectionCode } from "./section-code.js";

const ABOUT = "Facts that outlive a run, with who asserted each and why.";
const RESULTS = ["Fact", "Conflict", "Gap", "TrailEntry"];

export const knowledgeCode: SectionCode = {
  name: "knowledge",
  errors,

  schemas: ({ knowledge }) =>
    Object.fromEntries(
      Object.entries(knowledge?.predicates ?? {}).flatMap(([name, { schema }]): [string, JsonSchema][] =>
        schema === undefined ? [] : [[objectKey(name), schema]],
      ),
    ),

  typescript(code, agent) {
    const { reads, asserts, settles } = rightsOf(code, agent);
    if (!reads) return [];
    const { onlyDeclared, predicates } = settingsOf(code);
    const name = onlyDeclared ? predicates.map((each) => literal(each.name)).join(" | ") || "never" : "string";
    const objects = predicates.flatMap((each) =>
      each.schema === undefined ? [] : `${literal(each.name)}: ${code.type(objectKey(each.name))}`,
    );
    const api = (type: string): string => code.runtime("knowledge-api", type);
    const parameters = `<${objects.length > 0 ? `{ ${objects.join("; ")} }` : "unknown"}, ${name}>`;
    const base = api(asserts ? "WritableKnowledge" : "ReadableKnowledge") + parameters;
    return [{ name: "knowledge", about: ABOUT, type: settles ? `${base} & ${api("Arbitrating")}<${name}>` : base }];
  },

  python(code, agent) {
    const { reads, asserts, settles } = rightsOf(code, agent);
    if (!reads) return [];
    const { onlyDeclared, predicates } = settingsOf(code);
    const isClosed = onlyDeclared && predicates.length > 0;
    const name = isClosed ? code.typing("Literal") + pythonLiteral(predicates.map((each) => each.name)) : "str";
    const typeOf = (kind: string): string =>
      `${code.runtime(code.flavour ? "async_knowledge" : "knowledge", `${code.flavour}${kind}Knowledge`)}[${name}]`;
    // Among any other predicates, an overload for `str` would take a wrong object too.
    if (asserts && isClosed && predicates.some(({ schema }) => schema !== undefined)) {
      const members = [typedAssert(code)];
      return [{ name: "knowledge", about: ABOUT, type: typeOf(settles ? "Arbitrating" : "Retracting"), members }];
    }
    const kind = asserts ? (settles ? "" : "Writable") : settles ? "Arbitrating" : "Readable";
    return [{ name: "knowledge", about: ABOUT, type: typeOf(kind) }];
  },

  exports: {
    typescript: (code) => Object.fromEntries(RESULTS.map((name) => [name, code.runtime("knowledge-api", name)])),
    python: (code) => Object.fromEntries(RESULTS.map((name) => [name, code.runtime("knowledge_results", name)])),
  },

  preview({ knowledge }, agent, language) {
    if (!knowledge || !mayRead(knowledge, agent)) return [];
    const free = Object.entries(knowledge.predicates).find(([, { schema }]) => schema === undefined)?.[0];
    const predicate = free ?? (knowledge.onlyDeclared || "is" in knowledge.predicates ? undefined : "is");
    const asserts = predicate !== undefined && mayWrite(knowledge, agent);
    if (language === "python") {
      const assertion = `me.knowledge.assert_fact(subject="Acme", predicate=${pythonLiteral(predicate ?? "")}, object="a company")`;
      return [`# ${ABOUT}`, ...(asserts ? [assertion] : []), 'facts = me.knowledge.query(subject="Acme")'];
    }
    const assertion = `await me.knowledge.assert({ subject: "Acme", predicate: ${literal(predicate ?? "")}, object: "a company" });`;
    return [
      `// ${ABOUT}`,
      ...(asserts ? [assertion] : []),
      'const facts = await me.knowledge.query({ subject: "Acme" });',
    ];
  },
};

function objectKey(predicate: string): string {
  return `${predicate} Object`;
}

function settingsOf({ manifest }: CodeParts): KnowledgeSettings {
  return manifest.sections?.knowledge as KnowledgeSettings;
}

function rightsOf(code: CodeParts, agent: string): { reads: boolean; asserts: boolean; settles: boolean } {
  const { writers, predicates } = settingsOf(code);
  return {
    reads: code.manifest.pieces.some(({ name, readers }) => name === KNOWLEDGE_PIECE && readers.includes(agent)),
    asserts: writers.includes(agent),
    settles: predicates.some(({ arbiter }) => arbiter === agent),
  };
}

function typedAssert(code: PythonParts): Member {
  const def = `@${code.typing("overload")}\n${code.flavour ? "async " : ""}def __call__(self`;
  const gives = `-> ${code.runtime("knowledge_results", "Fact")}: ...`;
  const overloads = settingsOf(code).predicates.map(({ name, schema }) => {
    const object = schema === undefined ? code.typing("Any") : code.input(objectKey(name));
    const parts = `subject: str, predicate: ${code.typing("Literal")}${pythonLiteral([name])}, object: ${object}`;
    return `${def}, ${parts}, *, source: str | None = None, confidence: float | None = None) ${gives}`;
  });
  const sources = [...overloads, `${def}, fact: ${code.runtime("knowledge_results", "Assertion")}, /) ${gives}`];
  const members = sources.map((source) => ({ name: "__call__", source }));
  return { name: "assert_fact", type: code.typing("Protocol"), members };
}
