import { visibleText } from "../../base/visible-text.js";
import { EVERY_AGENT, type Spec } from "../definition.js";
import { agentLabel, filesOf, SHARING, type Sharing } from "./diagram.js";
import type { Flow } from "./flows.js";

const BRACKETS: Record<Sharing, [open: string, close: string]> = {
  committed: ["[", "]"],
  "read-only": ["[/", "/]"],
  private: ["{{", "}}"],
  memory: ["[(", ")]"],
  coordination: ["[[", "]]"],
};

/** The spec as a Mermaid flowchart. Nodes have numbered ids, so a user's name is never more than a label. */
export function mermaidOf(spec: Spec): string {
  const files = filesOf(spec);
  const holders = files.flatMap((file) => file.holders);
  const namesEveryone = holders.some(({ writers, readers }) => [...writers, ...readers].includes(EVERY_AGENT));
  const agents = [...Object.keys(spec.agents), ...(namesEveryone ? [EVERY_AGENT] : [])];
  const agentIds = new Map(agents.map((agent, index) => [agent, `agent${index}`]));

  const nodes = agents.map((agent) => `${agentIds.get(agent)}([${label(agentLabel(agent))}])`);
  const arrows: string[] = [];
  for (const [fileIndex, { title, holders, contended }] of files.entries()) {
    nodes.push(`subgraph file${fileIndex}[${label(contended ? `${title} (contended)` : title)}]`);
    for (const [index, { name, sharing, writers, readers }] of holders.entries()) {
      const id = `piece${fileIndex}_${index}`;
      const [open, close] = BRACKETS[sharing];
      nodes.push(`  ${id}${open}${label(`${name} (${SHARING[sharing].label})`)}${close}`);
      arrows.push(...writers.map((agent) => `${agentIds.get(agent)} --> ${id}`));
      arrows.push(...readers.map((agent) => `${id} -.-> ${agentIds.get(agent)}`));
    }
    nodes.push("end", ...(contended ? [`style file${fileIndex} stroke:#d18616,stroke-width:3px`] : []));
  }
  return flowchart([...nodes, ...arrows]);
}

/** The first state has a thick border, and one from which no move leads is round. */
export function mermaidOfFlow({ nodes, edges }: Flow): string {
  const ids = new Map(nodes.map(({ name }, index) => [name, `node${index}`]));
  return flowchart([
    ...nodes.map(({ name, isFinal }) => `${ids.get(name)}${isFinal ? `([${label(name)}])` : `[${label(name)}]`}`),
    ...nodes.filter(({ isInitial }) => isInitial).map(({ name }) => `style ${ids.get(name)} stroke-width:3px`),
    ...edges.map(({ from, to, label: by }) => `${ids.get(from)} -->${by ? `|${label(by)}|` : ""} ${ids.get(to)}`),
  ]);
}

function flowchart(lines: string[]): string {
  return ["flowchart LR", ...lines.map((line) => `  ${line}`)].join("\n");
}

/** All but plain characters, and those of them that would begin a list, a code block or a link in Markdown. */
const MARKUP = /[^\p{L}\p{N} ./(){},-]|^[ -]|(?<=^\d+|www)[.)]/giu;

/** Mermaid reads HTML, Markdown and its own directives inside a label, but not in entities. */
function label(text: string): string {
  return `"${visibleText(text).replace(MARKUP, (character) => `#${character.codePointAt(0)};`)}"`;
}
