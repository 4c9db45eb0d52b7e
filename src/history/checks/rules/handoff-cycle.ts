import { RecentMap } from "../ledger/recent-map.js";
import { changesValue } from "../ledger/records.js";
import { when } from "../phrases.js";
import type { Rule } from "../rule.js";
import type { Step } from "../step.js";

/** Work often goes back once or twice, as from an editor to a writer. */
const IDLE_ROUNDS = 3;
/** One task, which is not done however much is written about it. */
const BUSY_ROUNDS = 5;
const REMEMBERED_CHAINS = 2000;
const MAX_CHAIN_LENGTH = 64;

interface Chain {
  /** The handoffs that led to whoever has the work now, with every closed circle taken out. */
  path: Step[];
  circles: Map<string, { rounds: number; idleRounds: number; changes: number; isReported: boolean }>;
}

/** The same agents hand the same work round and round. */
export const handoffCycle: Rule = {
  name: "handoff-cycle",
  severity: "warning",
  watch(report) {
    const chains = new RecentMap<string, Chain>(REMEMBERED_CHAINS);
    /** How often the state has changed, in the runs that have handoffs. */
    const runs = new RecentMap<string | undefined, { changes: number }>(REMEMBERED_CHAINS);
    let hasHandoffs = false;

    function handoff(step: Step): void {
      hasHandoffs = true;
      const { changes } = runs.get(step.run) ?? runs.set(step.run, { changes: 0 });
      const key = `${step.run}\n${step.task}`;
      const chain = chains.get(key) ?? chains.set(key, { path: [], circles: new Map() });
      const circle = extend(chain.path, step);
      if (!circle) return;

      const agents = circle.map(({ agent }) => agent);
      const group = agents.toSorted().join("\n");
      if (chain.circles.size > MAX_CHAIN_LENGTH) chain.circles.clear();
      const tally = chain.circles.get(group) ?? { rounds: 0, idleRounds: 0, changes, isReported: false };
      chain.circles.set(group, tally);
      tally.rounds++;
      tally.idleRounds = tally.changes === changes ? tally.idleRounds + 1 : 1;
      tally.changes = changes;
      const isIdle = tally.idleRounds >= IDLE_ROUNDS;
      if (tally.isReported || !(isIdle || (step.task !== undefined && tally.rounds >= BUSY_ROUNDS))) return;

      tally.isReported = true;
      const work = step.task === undefined ? "Work" : `Task ${step.task}`;
      const route = [...agents, agents[0]].join(" → ");
      const describe = () => ({
        sentence: `${work} went round ${route} ${tally.rounds} times${isIdle ? `, and ${when(step)} the state had not changed for ${IDLE_ROUNDS} rounds` : ""}`,
        evidence: circle,
      });
      report({ group, at: step, describe });
    }

    return {
      step(step) {
        if (step.action === "handoff" && step.agent !== undefined) handoff(step);
      },
      write({ step, use }, _revision, previous) {
        const run = hasHandoffs ? runs.get(step.run) : undefined;
        if (run && changesValue(use, previous.write?.use)) run.changes++;
      },
    };
  },
};

/** Adds a handoff to a path. If it returns to an agent on the path, gives that circle and takes it out. */
function extend(path: Step[], step: Step): Step[] | undefined {
  path.length = path.findLastIndex(({ about }) => about === step.agent) + 1;
  if (path.push(step) > MAX_CHAIN_LENGTH) path.shift();
  const start = path.findIndex(({ agent }) => agent === step.about);
  return start < 0 ? undefined : path.splice(start);
}
