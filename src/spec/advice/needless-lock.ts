import { getOwn } from "../../runtime/typescript/json-value.js";
import { EVERY_AGENT, type Spec } from "../definition.js";
import { type Problem, quote, setFix, warning } from "../problem.js";

/** Processes that play one role do contend, and `locked` keeps them from a blind `write`. */
const MANY_PROCESSES =
  /\b(at once|concurrent(ly)?|copies|instances|parallel|pool|processes|replicas|several|workers)\b/i;

export function* needlessLock(spec: Spec): Iterable<Problem> {
  for (const [name, piece] of Object.entries(spec.state)) {
    const [writer, ...others] = new Set(piece.writers);
    if (piece.concurrency !== "locked" || writer === undefined || writer === EVERY_AGENT || others.length > 0) continue;
    const agent = getOwn(spec.agents, writer);
    if (!agent || MANY_PROCESSES.test(`${writer} ${agent.description} ${piece.description}`)) continue;
    const path = ["state", name, "concurrency"];
    yield warning(
      "needless-lock",
      path,
      `Only ${quote(writer)} writes ${quote(name)}, so "locked" keeps nobody out and only takes \`write\` away from it. Make it "single-writer"; if several processes play that role at once, say so in its description.`,
      setFix(path, "single-writer", 'Make it "single-writer"'),
    );
  }
}
