import { shellWord } from "../../../runtime/typescript/shell-word.js";
import { clock } from "../phrases.js";
import type { Rule } from "../rule.js";

const FATES = { dead: ", who is no longer running", expired: ", whose lease has run out", old: "" };

/** A lock is held by nobody who will release it. */
export const staleLock: Rule = {
  name: "stale-lock",
  severity: "warning",
  watch: () => ({
    present({ staleLocks }, report) {
      for (const { path, file, agent, holder, since, reason, healsItself } of staleLocks) {
        const held = `${file} has been locked since ${clock(since)}${holder ? ` by ${holder}${FATES[reason]}` : ""}`;
        const remedy = healsItself
          ? "the next writer will take it over"
          : `fleetstate locks --break ${shellWord(file)} frees it`;
        const inferred = reason === "old" && "from its age that it is stale";
        const describe = () => ({ sentence: `${held}: ${remedy}`, inferred, evidence: [], agent });
        report({ group: path, at: { path, file, line: 1 }, describe });
      }
    },
  }),
};
