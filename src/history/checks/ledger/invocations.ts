import { memoized } from "../../../base/memoized.js";
import { subjectOf } from "../../../log/meaning.js";
import { EXTERNAL_AGENT, FLEET_AGENT, OPERATOR_AGENT } from "../../../runtime/typescript/event.js";
import type { Step } from "../step.js";
import { RecentMap } from "./recent-map.js";
import type { Invocation } from "./records.js";

const OPEN_INVOCATIONS = 10_000;
const MAX_STARTS = 256;

/** What starts or ends in an event of this type: `phase` in `PhaseCompleted`, and "" for the agent's work as a whole. */
export const topicOf = memoized((type) =>
  subjectOf(type)
    .replace(/\b(sub|agent|subagent|worker|process|invocation|execution|status|event|on)\b ?/g, "")
    .trim(),
);

/** `running`, `resumed` and `spawned` are said many times in one piece of work. */
const saysStart = memoized((type) => /start|beg[iau]n/i.test(type));

/** Whether an event is by one of the fleet's agents, and not by the runtime or a person. */
export function isAgent(name: string | undefined): name is string {
  return name !== undefined && name !== EXTERNAL_AGENT && name !== FLEET_AGENT && name !== OPERATOR_AGENT;
}

/** The invocations that have not ended. */
export class Invocations {
  /** The topics of which the log has shown an end. Where it never does, a start without one means nothing. */
  readonly endedTopics = new Set<string>();
  private latest: Invocation | undefined;
  private readonly open: RecentMap<string, Invocation>;
  /** For hand-written logs, which name a run, an invocation or a task in some events and not in others. */
  private readonly latestOfAgent = new RecentMap<string, Invocation>(OPEN_INVOCATIONS);
  private readonly byTask = new RecentMap<string, Invocation>(OPEN_INVOCATIONS);

  constructor(private readonly onEnded: (invocation: Invocation) => void) {
    this.open = new RecentMap(OPEN_INVOCATIONS, (invocation) => this.close(invocation, "forgotten"));
  }

  unended(): Invocation[] {
    return this.open.values();
  }

  /** The invocation that a step belongs to, begun if need be. */
  enter(step: Step): Invocation | undefined {
    const { agent, action } = step;
    if (!isAgent(agent)) return undefined;
    const invocation = (this.latest = this.find(step, agent));
    invocation.last = step;
    if (action === "start") this.start(invocation, step);
    else if (action === "lock" || action === "unlock") invocation.holdsLock = action === "lock";
    return invocation;
  }

  /** Takes a step that ends something, after all else that it says has been taken. */
  leave(invocation: Invocation, step: Step): void {
    const topic = topicOf(step.type ?? "");
    if (this.endedTopics.size < MAX_STARTS) this.endedTopics.add(topic);
    const { starts } = invocation;
    const matched = takeStart(starts, topic, step.task);
    if (!matched && topic !== "" && step.task !== undefined) {
      // One agent may log that a task starts, and another that it ends.
      const starter = this.byTask.get(`${step.run}\n${step.task}`);
      if (starter && starter !== invocation) takeStart(starter.starts, topic, step.task);
    }
    const goesOn = topic === "" ? starts.some(({ type }) => topicOf(type ?? "") === "") : starts.length > 0;
    if (goesOn) return;
    this.open.delete(invocation.key);
    this.close(invocation, step.action === "fail" ? "failed" : "completed");
  }

  private find(step: Step, agent: string): Invocation {
    // Events come in bursts, and comparing is cheaper than hashing.
    const { latest } = this;
    const first = latest?.outcome === undefined ? latest?.first : undefined;
    if (first && first.invocation === step.invocation && first.agent === agent && first.run === step.run)
      return latest!;
    const key = keyOf(step);
    return this.open.get(key) ?? this.looseMatch(step, agent) ?? this.begin(key, agent, step);
  }

  private looseMatch(step: Step, agent: string): Invocation | undefined {
    const isStart = step.action === "start";
    if (isStart && (step.invocation !== undefined || saysStart(step.type ?? ""))) return undefined;
    const latest = this.latestOfAgent.get(agent);
    if (!latest || (isStart && latest.first.run !== step.run)) return undefined;
    const agree = (a?: string, b?: string): boolean => a === b || a === undefined || b === undefined;
    const fits = ({ first }: Invocation): boolean =>
      first.agent === agent && agree(first.run, step.run) && agree(first.invocation, step.invocation);
    if (!latest.outcome) return fits(latest) ? latest : undefined;
    // Where only starts name their instance, the next end is that of one which started earlier.
    const earlier =
      step.invocation === undefined && latest.first.invocation !== undefined
        ? this.open.values().findLast(fits)
        : undefined;
    return earlier && this.latestOfAgent.set(agent, earlier);
  }

  private begin(key: string, agent: string, step: Step): Invocation {
    const invocation: Invocation = {
      key,
      agent,
      first: step,
      last: step,
      announced: false,
      starts: [],
      outcome: undefined,
      holdsLock: false,
      reads: undefined,
      writes: undefined,
      unanswered: undefined,
    };
    this.latestOfAgent.set(agent, invocation);
    return this.open.add(key, invocation);
  }

  private start(invocation: Invocation, step: Step): void {
    const { starts } = invocation;
    const isAgain = starts.some(
      ({ type, task }) => topicOf(type ?? "") === topicOf(step.type ?? "") && task === step.task,
    );
    if (isAgain && (step.invocation !== undefined || !saysStart(step.type ?? ""))) return;
    // A retry or a second instance: what was read before may not be what this one works from.
    if (isAgain) invocation.reads = invocation.writes = undefined;
    invocation.announced = true;
    if (starts.length === 0) invocation.starts = [step];
    else if (starts.length < MAX_STARTS) starts.push(step);
    if (step.task !== undefined) this.byTask.set(`${step.run}\n${step.task}`, invocation);
  }

  private close(invocation: Invocation, outcome: Invocation["outcome"]): void {
    invocation.outcome = outcome;
    this.onEnded(invocation);
    invocation.reads = invocation.writes = invocation.unanswered = undefined;
  }
}

/** A short id, such as a pid or a counter, is unique only within its agent and run. */
function keyOf({ invocation, agent, run }: Step): string {
  return invocation !== undefined && invocation.length >= 32 ? invocation : `${run}\n${agent}\n${invocation}`;
}

/** Removes the latest start that an end fits. A task may be named at only one end of the work. */
function takeStart(starts: Step[], topic: string, task: string | undefined): boolean {
  let found = -1;
  for (let index = starts.length - 1; index >= 0; index--) {
    const start = starts[index]!;
    if (topicOf(start.type ?? "") !== topic) continue;
    if (start.task === task || (found < 0 && (!start.task || !task || topic === ""))) found = index;
    if (start.task === task) break;
  }
  if (found >= 0 && found === starts.length - 1) starts.pop();
  else if (found >= 0) starts.splice(found, 1);
  return found >= 0;
}
