import type { LeftOut, Packet, StateReference } from "./handoffs-api.js";

/** The parts of a packet that its text shows. */
export type Contents = Pick<
  Packet,
  "from" | "to" | "task" | "directive" | "summary" | "blockers" | "state" | "paths" | "memories"
>;

const NOUNS = { blocker: "blocker", state: "piece", path: "path", value: "value" };

export function packetText(contents: Contents, leftOut: readonly LeftOut[]): string {
  const { from, to, task, directive, summary, blockers, state, paths, memories } = contents;
  const sections = [
    `Handoff from ${from} to ${to}${task === null ? "" : `, task ${task}`}`,
    `Directive:\n${directive}`,
    listed("Blockers", blockers),
    summary && `Summary:\n${summary}`,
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

/** Further lines are indented, so that an item cannot pass for a heading. */
function listed(heading: string, items: readonly string[]): string {
  return items.length === 0
    ? ""
    : [`${heading}:`, ...items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`)].join("\n");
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
