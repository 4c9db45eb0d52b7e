import type { LeftOut, Packet, StateReference } from "./handoffs-api.js";

/** The parts of a packet that its text shows. */
export type Contents = Pick<
  Packet,
  "from" | "to" | "task" | "directive" | "summary" | "blockers" | "state" | "paths" | "memories"
>;

const LINE_END = /\r\n|[\n\r\u2028\u2029]/g;
const NOUNS = { blocker: "blocker", state: "piece", path: "path", value: "value" };

export function packetText(contents: Contents, leftOut: readonly LeftOut[]): string {
  const { from, to, task, directive, summary, blockers, state, paths, memories } = contents;
  const sections = [
    `Handoff from ${from} to ${to}${task === null ? "" : `, task ${task}`}`,
    `Directive:\n${directive}`,
    listed("Blockers", blockers),
    summary && `Summary:\n${indented(summary)}`,
    listed("State", state.map(stateLine)),
    listed("Paths", paths),
    listed(
      "Memories",
      memories.map(({ text }) => text),
    ),
    leftOut.length > 0 && `Left out: ${leftOutText(leftOut)}.`,
  ];
  return sections.filter(Boolean).join("\n\n");
}

function listed(heading: string, items: readonly string[]): string {
  return items.length === 0 ? "" : [`${heading}:`, ...items.map((item) => `- ${indented(item)}`)].join("\n");
}

/** Further lines are indented, so that text which the sender only passes on cannot pass for a heading. */
function indented(text: string): string {
  return text.replace(LINE_END, "$&  ");
}

function stateLine({ piece, file, version, status, note, value }: StateReference): string {
  const facts = [file, version !== null && `version ${version}`, status === "partial" && status, note];
  return `${piece}: ${facts.filter(Boolean).join(", ")}${value === undefined ? "" : `\n${JSON.stringify(value)}`}`;
}

function leftOutText(leftOut: readonly LeftOut[]): string {
  const counted = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const count = leftOut.filter((each) => each.kind === kind).length;
    return count === 0 ? [] : `${count} ${noun}${count === 1 ? "" : "s"}`;
  });
  const how = leftOut.find(({ kind }) => kind === "summary")?.how;
  return [...counted, ...(how ? [how === "dropped" ? "the summary" : "part of the summary"] : [])].join(", ");
}
