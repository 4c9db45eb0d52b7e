import { mayRead, mayWrite } from "../../spec/access.js";
import type { Spec } from "../../spec/definition.js";
import { memoryAttributes } from "../../spec/sections/memory.js";
import { propertyName } from "../typescript/source-text.js";
import type { Member, SectionCode } from "./section-code.js";

const EXPORTED = ["Recall", "RecalledMemory"];

export const memoryCode: SectionCode = {
  name: "memory",
  typescript: (code, agent) =>
    memoryMember(
      usesOf(code.spec, agent).map(({ name, about, type }) => ({
        name,
        about,
        type: code.runtime("memory-types", type),
      })),
    ),
  python: (code, agent) =>
    memoryMember(
      usesOf(code.spec, agent).map(({ attribute, about, type }) => ({
        name: attribute,
        about,
        type: code.runtime("memory_api", code.flavour + type),
      })),
    ),
  exports: {
    typescript: (code) => Object.fromEntries(EXPORTED.map((name) => [name, code.runtime("memory-types", name)])),
    python: (code) => Object.fromEntries(EXPORTED.map((name) => [name, code.runtime("memory_types", name)])),
  },
  preview: (spec, agent, language) =>
    usesOf(spec, agent).flatMap(({ name, attribute, isWriter }) => {
      const property = propertyName(name);
      const call = (rest: string): string =>
        language === "python"
          ? `me.memory.${attribute}.${rest}`
          : `await me.memory${property === name ? `.${name}` : `[${property}]`}.${rest};`;
      // A recall starts a process and may fetch a model, which is too much for a sample that is pasted and run.
      const recall = `${language === "python" ? "#" : "//"} To search it: ${call('recall("what has worked?")')}`;
      return isWriter ? [call('remember("What later runs should know.")'), recall] : [recall];
    }),
};

function usesOf(spec: Spec, agent: string) {
  const attributes = memoryAttributes(spec);
  return Object.entries(spec.memory)
    .filter(([, collection]) => mayRead(collection, agent))
    .map(([name, collection]) => {
      const isWriter = mayWrite(collection, agent);
      const type = isWriter ? "MemoryCollection" : "ReadableMemoryCollection";
      return { name, attribute: attributes.get(name)!, about: collection.description, isWriter, type };
    });
}

function memoryMember(members: Member[]): Member[] {
  return members.length > 0 ? [{ name: "memory", about: "What the fleet has learnt across runs.", members }] : [];
}
