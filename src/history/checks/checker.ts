import type { CheckFinding } from "./check-finding.js";
import { FindingGroups } from "./finding-groups.js";
import type { Ledger } from "./ledger/ledger.js";
import type { Present } from "./present.js";
import type { Watcher } from "./rule.js";
import { RULES } from "./rules/rules.js";

/** Runs every rule over what a ledger takes in from now on. */
export class Checker {
  private readonly watching: { groups: FindingGroups; watcher: Watcher }[];

  /** With `run`, what happened in other runs is left out. */
  constructor(ledger: Ledger, run?: string) {
    this.watching = RULES.map((rule) => {
      const groups = new FindingGroups(rule, run);
      const watcher = rule.watch(groups.add, ledger);
      ledger.observe(watcher);
      return { groups, watcher };
    });
  }

  /** What is wrong, in the order of the rules. Asking changes nothing, so the ledger can go on afterwards. */
  findings(present: Present): CheckFinding[] {
    return this.watching.flatMap(({ groups, watcher }) => {
      const all = groups.copy();
      watcher.present?.(present, all.add);
      return all.findings();
    });
  }
}
