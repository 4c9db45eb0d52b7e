import type { CallToolResult } from "@modelcontextprotocol/server";
import { cutText } from "../base/cut-text.js";
import { messageOf } from "../base/refusal.js";
import type { Rights } from "../fleet/rights/rights.js";
import { unquotedFault } from "../fleet/rights/unquoted-fault.js";
import { CorruptStateError, PartialStateError, StateValidationError } from "../runtime/typescript/errors.js";
import { ERROR_KEY } from "../runtime/typescript/mcp-child.js";

const MAX_ERROR_LENGTH = 8000;

/** Clients that know no structured results show the text, so it holds the same. */
export function success(result: object): CallToolResult {
  const text = JSON.stringify(result);
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) as Record<string, unknown> };
}

export function failure(text: string, kind: string): CallToolResult {
  return { isError: true, content: [{ type: "text", text }], _meta: { [ERROR_KEY]: kind } };
}

/** An error as feedback that a model can act on. */
export function feedbackOn(error: unknown, rights: Rights | undefined): CallToolResult {
  return failure(cutText(feedbackText(error, rights), MAX_ERROR_LENGTH), error instanceof Error ? error.name : "Error");
}

function feedbackText(error: unknown, rights: Rights | undefined): string {
  if (error instanceof StateValidationError) return error.feedback;
  if (error instanceof PartialStateError) {
    return error.message.replace("pass { allowPartial: true }.", "call again with allowPartial: true.");
  }
  const mayQuote = error instanceof CorruptStateError && rights?.hidesAny;
  return mayQuote ? unquotedFault(error.message) : messageOf(error);
}
