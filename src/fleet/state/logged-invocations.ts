import { cutText } from "../../base/cut-text.js";
import { fieldValue } from "../../log/dialect/log-event.js";
import { subjectOf } from "../../log/meaning.js";
import type { LogEvent } from "../../log/read-events.js";
import { DEFAULT_RUN } from "../../runtime/typescript/run-file.js";
import type { Invocation } from "./snapshot.js";

/** An agent with no heartbeat file counts as running for this long after its last event. */
const SILENCE_MS = 10 * 60_000;
const MAX_KEPT = 1000;
const LONGEST_ERROR = 500;
/** The subjects of `started` and `agent_done`, unlike that of `PhaseCompleted`. */
const WHOLE_WORK = /^(agent|worker|process|session|run)?$/;
const ERROR_FIELDS = ["error", "error.message", "message", "reason", "msg", "payload"];

interface Open {
  invocation: Invocation;
  /** What it has begun and not ended. A log of phases nests several in one agent. */
  subjects: string[];
  lastHeard: number;
  /** The failures of its role from before it began, which it may be a retry of. */
  retries: string[];
  /** The accessors wrote it, so its heartbeat file says whether it runs. */
  hasHeartbeat: boolean;
}

/** Who is at work and who has failed, going by the events of a log in any dialect. */
export class LoggedInvocations {
  /** The run in which an agent last started, or else that of the last event. */
  latestRun?: string;
  private hasStarts = false;
  private readonly open = new Map<string, Open>();
  private readonly failed = new Map<string, Invocation>();

  /** `keepsHeartbeats`: the root has a folder for them, as a log that was copied elsewhere has not. */
  constructor(private readonly keepsHeartbeats: () => boolean) {}

  /** `heard` stands in for the time of an event that has none. */
  add(event: LogEvent, heard: number): void {
    const { agent = "(unnamed agent)", run, lifecycle, time } = event;
    const id = event.invocation ?? JSON.stringify([agent, run]);
    const hasHeartbeat = event.invocation !== undefined && typeof event.record.event_id === "string";
    this.hasStarts ||= lifecycle === "start";
    if (run !== undefined && (lifecycle === "start" || !this.hasStarts)) this.latestRun = run;

    if (lifecycle === "start" && event.agent !== undefined) {
      const invocation: Invocation = { id, agent, run, time, status: "running" };
      const open = this.open.get(id) ?? {
        invocation,
        subjects: [],
        lastHeard: 0,
        retries: this.failuresOf(agent),
        hasHeartbeat,
      };
      open.subjects = [...new Set([...open.subjects, subjectOf(event.type)])];
      keep(this.open, id, open);
    }
    const open = this.open.get(id);
    if (open) open.lastHeard = time || heard;
    if (lifecycle === "end" || lifecycle === "fail") this.end(id, subjectOf(event.type));

    if (lifecycle === "fail" || (event.failure && !hasHeartbeat)) {
      const error = errorOf(event) ?? this.failed.get(id)?.error;
      keep(this.failed, id, { id: `failed ${id}`, agent, run, time, status: "failed", error });
    } else if (open && !this.open.has(id) && (run === undefined || run === DEFAULT_RUN)) {
      // Where there are no runs, nothing but a later success puts a failure in the past.
      for (const key of open.retries) this.failed.delete(key);
    }
  }

  /** These invocations with heartbeat files, and the log's. Of those that do not run, only the current runs'. */
  merged(live: readonly Invocation[], currentRun: string | undefined, now: number): Invocation[] {
    const beating = new Set(live.map(({ id }) => id));
    const trustsHeartbeats = this.keepsHeartbeats();
    const logged = [...this.open.values()]
      .filter(({ hasHeartbeat, invocation }) => !(hasHeartbeat && trustsHeartbeats) && !beating.has(invocation.id))
      .map(({ invocation, lastHeard }): Invocation =>
        now - lastHeard < SILENCE_MS ? invocation : { ...invocation, status: "silent", time: lastHeard },
      );
    const isCurrent = ({ status, run }: Invocation): boolean =>
      status === "running" || run === undefined || run === currentRun || run === (this.latestRun ?? currentRun ?? run);
    return [...this.failed.values(), ...live.filter(({ id }) => !this.failed.has(id)), ...logged].filter(isCurrent);
  }

  private failuresOf(agent: string): string[] {
    return [...this.failed].filter(([, failure]) => failure.agent === agent).map(([key]) => key);
  }

  /** The end of a step leaves an agent at work if it logged a start of its own, or has other steps under way. */
  private end(id: string, subject: string): void {
    const open = this.open.get(id);
    if (!open) return;
    const others = open.subjects.filter((begun) => begun !== subject);
    const wasBegun = others.length < open.subjects.length;
    open.subjects = wasBegun ? others : others.filter((begun) => WHOLE_WORK.test(begun));
    if (WHOLE_WORK.test(subject) || open.subjects.length === 0) this.open.delete(id);
  }
}

/** Sets a key as the newest, and lets the oldest go past the limit. */
function keep<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
  const [oldest = key] = map.keys();
  if (map.size > MAX_KEPT) map.delete(oldest);
}

function errorOf(event: LogEvent): string | undefined {
  const texts = ERROR_FIELDS.map((field) => fieldValue(event, field));
  const error = texts.find((text): text is string => typeof text === "string" && text !== "");
  return error && cutText(error, LONGEST_ERROR);
}
