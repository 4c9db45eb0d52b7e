import { mayRead, mayWrite } from "../../../spec/access.js";
import { isAgent } from "../ledger/invocations.js";
import type { Read, Write } from "../ledger/records.js";
import { kindOf, listOf, nameOf, verbOf, when, who } from "../phrases.js";
import type { Rule } from "../rule.js";

/** An agent read or wrote a piece that the spec does not grant it. */
export const ownership: Rule = {
  name: "ownership",
  severity: "error",
  watch(report, { declarations }) {
    function judge({ step, use, piece }: Read | Write): void {
      const { agent } = step;
      const may = use.kind === "read" ? mayRead : mayWrite;
      if (!isAgent(agent) || (piece.declared && may(piece.declared, agent))) return;
      if (use.op === "rollback" && declarations.spec?.agents[agent]?.mayRollback) return;
      // An event that names only a shared file is in order if the agent has the right to any key of it.
      const candidates = piece.declared ? [piece.declared] : piece.file.declared;
      const role = declarations.roleOf(agent);
      if (candidates.length === 0 || candidates.some((candidate) => may(candidate, role))) return;

      const describe = () => {
        const granted = candidates.flatMap(({ writers, readers }) =>
          may === mayRead ? [...readers, ...writers] : writers,
        );
        const allowed = granted.length > 0 ? `only ${listOf([...new Set(granted)])}` : "no agent";
        const deed = `${who(step)} ${verbOf(step)} ${nameOf(piece)} ${when(step)}`;
        return {
          sentence: `${deed}, but the spec lets ${allowed} ${may === mayRead ? "read" : "write"} it`,
          inferred: use.inferred && "from an event that names the file as its result",
          evidence: [step],
        };
      };
      report({ group: `${may === mayRead} ${kindOf(piece)} ${role}`, at: step, piece, describe });
    }
    return declarations.spec ? { read: judge, write: judge } : {};
  },
};
