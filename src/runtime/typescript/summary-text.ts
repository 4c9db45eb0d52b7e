import { shortened } from "./cut-text.js";
import type { AgentSummary, PieceSummary, RunSummary } from "./api.js";

const MAX_REMARK_LENGTH = 200;
const MAX_NAMED_MEMBERS = 3;

const AGENT_WORDS: Partial<Record<AgentSummary["status"], string>> = {
  "not-started": "not started",
  stopped: "stopped without finishing",
  unknown: "not seen lately",
};
const PIECE_WORDS: Partial<Record<PieceSummary["status"], string>> = {
  empty: "no value written",
  appended: "has records",
  external: "written outside the accessors",
  superseded: "taken over by a later run",
};

/** One line for each agent and each piece, however many invocations and members there are. */
export function summaryText({ runId, agents, pieces, truncated }: Omit<RunSummary, "sections" | "text">): string {
  const byPiece = new Map<string, PieceSummary[]>();
  for (const each of pieces) {
    const members = byPiece.get(each.piece) ?? [];
    members.push(each);
    byPiece.set(each.piece, members);
  }
  return [
    `Run ${runId}`,
    truncated ? "Agents (from the latest events only):" : "Agents:",
    ...agents.map((agent) => `- ${agent.agent}: ${agentText(agent)}`),
    "State:",
    ...Array.from(byPiece, ([piece, members]) => `- ${piece}: ${membersText(members)}`),
  ].join("\n");
}

function agentText({ status, invocations, failures, error }: AgentSummary): string {
  const words = AGENT_WORDS[status] ?? status;
  if (invocations <= 1) return words + remark(error);
  if (failures === 0) return `${words}; ${invocations} invocations`;
  return `${words}; ${failures} of ${invocations} invocations failed${remark(error)}`;
}

function membersText(members: PieceSummary[]): string {
  const [first] = members;
  if (first?.name === null) return pieceText(first);
  const partial = members.filter(({ status }) => status === "partial");
  const named = [...partial, ...members.filter(({ status }) => status !== "partial")].slice(0, MAX_NAMED_MEMBERS);
  const others = members.length - named.length;
  const otherPartial = partial.length > named.length ? `, ${partial.length - named.length} of them partial` : "";
  const texts = named.map((member) => `${member.name} ${pieceText(member)}`);
  return [...texts, ...(others > 0 ? [`and ${others} more${otherPartial}`] : [])].join("; ");
}

function pieceText({ status, version, writer, note }: PieceSummary): string {
  return PIECE_WORDS[status] ?? `${status}${remark(note)}, version ${version}, by ${writer}`;
}

/** On one line, so that an error's text cannot pass for a line of the summary. */
function remark(text: string | null): string {
  const line = (text ?? "").replace(/[\p{Cc} \u2028\u2029]+/gu, " ").replace(/^ | $/g, "");
  return line && ` (${shortened(line, MAX_REMARK_LENGTH)})`;
}
