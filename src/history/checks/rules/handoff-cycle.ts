import { HANDOFFS_PIECE } from "../../../runtime/typescript/handoffs-settings.js";
import { isObject } from "../../../runtime/typescript/json-value.js";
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
  watch(report, { declarations: { spec } }) {
    // The spec may allow more rounds, and the accessors refuse the one after those.
    const allowed = spec?.handoffs?.maxRounds ?? 0;
    const [idleRounds, busyRounds] = [Math.max(IDLE_ROUNDS, allowed), Math.max(BUSY_ROUNDS, allowed + 1)];
    /** As each of the accessors' handoffs left it, since the next names the one that it follows. */
    const chainsAfter = new RecentMap<unknown, Chain>(REMEMBERED_CHAINS);
    const chains = new RecentMap<string, Chain>(REMEMBERED_CHAINS);
    /** How often the state has changed, in the runs that have handoffs. */
    const runs = new RecentMap<string | undefined, { changes: number }>(REMEMBERED_CHAINS);
    let hasHandoffs = false;

    function handoff(step: Step): void {
      hasHandoffs = true;
      const { changes } = runs.get(step.run) ?? runs.set(step.run, { changes: 0 });
      const key = `${step.run}\n${step.task}`;
      const payload = step.source?.isOwn ? step.source.payload() : undefined;
      const { id, follows } = isObject(payload) ? payload : {};
      const chain =
        follows === undefined ? (chains.get(key) ?? chains.set(key, copyOf())) : copyOf(chainsAfter.get(follows));
      const circle = extend(chain.path, step);
      if (circle) countRound(chain, circle, step, changes);
      if (id !== undefined) chainsAfter.set(id, copyOf(chain));
    }

    function countRound(chain: Chain, circle: Step[], step: Step, changes: number): void {
      const agents = circle.map(({ agent }) => agent);
      const group = agents.toSorted().join("\n");
      if (chain.circles.size > MAX_CHAIN_LENGTH) chain.circles.clear();
      const tally = chain.circles.get(group) ?? { rounds: 0, idleRounds: 0, changes, isReported: false };
      chain.circles.set(group, tally);
      tally.rounds++;
      tally.idleRounds = tally.changes === changes ? tally.idleRounds + 1 : 1;
      tally.changes = changes;
      const isIdle = tally.idleRounds >= idleRounds;
      if (tally.isReported || !(isIdle || (step.task !== undefined && tally.rounds >= busyRounds))) return;

      tally.isReported = true;
      const work = step.task === undefined ? "Work" : `Task ${step.task}`;
      const route = [...agents, agents[0]].join(" → ");
      const describe = () => ({
        sentence: `${work} went round ${route} ${tally.rounds} times${isIdle ? `, and ${when(step)} the state had not changed for ${idleRounds} rounds` : ""}`,
        evidence: circle,
      });
      report({ group, at: step, describe });
    }

    return {
      step(step) {
        if (step.action === "handoff" && step.agent !== undefined) handoff(step);
      },
      write({ step, use }, _revision, previous) {
        const run = hasHandoffs && use.piece !== HANDOFFS_PIECE ? runs.get(step.run) : undefined;
        if (run && changesValue(use, previous.write?.use)) run.changes++;
      },
    };
  },
};

function copyOf({ path, circles }: Chain = { path: [], circles: new Map() }): Chain {
  return { path: [...path], circles: new Map([...circles].map(([group, tally]) => [group, { ...tally }])) };
}

/** Adds a handoff to a path. If it returns to an agent on the path, gives that circle and takes it out. */
function extend(path: Step[], step: Step): Step[] | undefined {
  path.length = path.findLastIndex(({ about }) => about === step.agent) + 1;
  if (path.push(step) > MAX_CHAIN_LENGTH) path.shift();
  const start = path.findIndex(({ agent }) => agent === step.about);
  return start < 0 ? undefined : path.splice(start);
}
