// The checks that the tests sample and the soak runs in full.
import { type Fault, LANGUAGES } from "./messages.js";
import type { Rig } from "./rig.js";
import { atEachStep, atEachSuccessorStep, type Casting, type Scene, SCENES, withLateCall } from "./stepwise.js";

export interface Check {
  name: string;
  /** Gives the broken promises. Without `isFull`, it tries a seeded sample of the steps. */
  run(rig: Rig, isFull: boolean): Promise<string[]>;
}

const LEDGER = "ledger.json.lock/token";
const SCRATCH = "lists/scratch.json.lock/token";

/** Where a holder stops, leaving a successor something to void or to publish. */
const LEFTOVERS: [name: string, scene: Scene, step: string][] = [
  ["a staged update", SCENES["an update"], `rename ${LEDGER}/state #1`],
  ["a committed update", SCENES["an update"], "open events.jsonl #1"],
  ["a logged update", SCENES["an update"], `rename ${LEDGER}/tx #1`],
  ["a staged status", SCENES["a status-only write"], `unlink ${LEDGER}/state #1`],
  ["a committed status", SCENES["a status-only write"], "open events.jsonl #1"],
  ["a staged deletion", SCENES["a deletion"], "rename lists/scratch.json #1"],
  ["a committed deletion", SCENES["a deletion"], "open events.jsonl #1"],
];

const LATE_CALLS: [scene: Scene, call: string, halt: string][] = [
  [SCENES["an update"], `open ${LEDGER}/tx #1`, `rename ${LEDGER}/state #1`],
  [SCENES["an update"], `open ${LEDGER}/state #1`, `open ${LEDGER}/tx #1`],
  [SCENES["an update"], `rename ${LEDGER}/state #1`, "open events.jsonl #1"],
  [SCENES["a status-only write"], `unlink ${LEDGER}/state #1`, "open events.jsonl #1"],
  [SCENES["a deletion"], `open ${SCRATCH}/tx-delete #1`, "rename lists/scratch.json #1"],
  [SCENES["a deletion"], "rename lists/scratch.json #1", "open events.jsonl #1"],
];

const ACTS: Fault["act"][] = ["kill", "pause", "stall", "tear", "short", "full", "full once"];

export function checksOf(casting: Casting): Check[] {
  const scenes = Object.entries(SCENES).map(([name, scene]): Check => {
    const isCommonest = scene === SCENES["an update"];
    return {
      name: `${name} survives each fault at each step`,
      run: (rig, isFull) =>
        gather(isFull || isCommonest ? ACTS : ["pause", rig.pick(ACTS)], (act) =>
          atEachStep(rig, scene, casting, act, isFull || (isCommonest && act === "stall") ? Infinity : 3),
        ),
    };
  });
  const successors = LEFTOVERS.map(([name, scene, at]): Check => {
    const pairs = (["kill", "stall"] as const).flatMap((first) =>
      (["kill", "pause", "stall"] as const).map((act) => ({ first: { at, act: first }, act })),
    );
    return {
      name: `${name} is settled though its successor fails at each step`,
      run: (rig, isFull) =>
        gather(rig.sample(pairs, isFull ? Infinity : 1), ({ first, act }) =>
          atEachSuccessorStep(rig, scene, casting, first, act, isFull ? Infinity : 2),
        ),
    };
  });
  const lateCalls = LATE_CALLS.map(([scene, call, halt], index): Check => ({
    name: `a late ${call} does no harm, whenever it lands`,
    run: (rig, isFull) => withLateCall(rig, scene, casting, { call, halt }, isFull || index === 0 ? Infinity : 3),
  }));
  return [...scenes, ...successors, ...lateCalls];
}

/** Each language is the victim once, and the other has to clear up after it. */
export const CASTINGS: Casting[] = LANGUAGES.map((victim, index) => ({ victim, others: LANGUAGES[1 - index]! }));

/** What goes wrong when a holder is paused at its commit and the injector takes its fence away. */
export function withoutFence(rig: Rig, casting: Casting): Promise<string[]> {
  return atEachStep(rig, { call: "update ledger", conditions: { unfenced: true } }, casting, "stall");
}

async function gather<T>(items: readonly T[], check: (item: T) => Promise<string[]>): Promise<string[]> {
  const problems: string[] = [];
  for (const item of items) problems.push(...(await check(item)));
  return problems;
}
