import { History } from "../../history/replay/history.js";
import type { Subject } from "../diagnosis/subject.js";
import type { Past } from "./target.js";

/** Answers one question from the fleet's history as it is now. */
export async function withPast<Answer>(
  subject: Subject,
  answer: (past: Past) => Answer | Promise<Answer>,
  afresh = false,
): Promise<Answer> {
  using history = await History.open(subject.outline, afresh);
  return await answer({ ...subject, history });
}
