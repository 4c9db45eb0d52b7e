import type { HandoffRequest } from "./handoffs-api.js";
import { jsonText } from "./json-value.js";

/** A summary as a packet holds it: one text, and its blockers apart, since the budget takes those first. */
export function summaryOf({ summary = "", blockers = [] }: Pick<HandoffRequest, "summary" | "blockers">): {
  summary: string;
  blockers: string[];
} {
  const { text, blockers: own = [], ...others } = typeof summary === "string" ? { text: summary } : summary;
  const lines = Object.entries(others).map(
    ([name, part]) => `${name}: ${typeof part === "string" ? part : jsonText(part)}`,
  );
  return { summary: (text ? [text, ...lines] : lines).join("\n"), blockers: [...own, ...blockers] };
}
