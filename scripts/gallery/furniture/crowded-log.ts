const START = Date.parse("2026-03-01T03:00:00Z");
const RUNS = 240;
const ROLES = ["planner", "scout", "writer", "critic", "fact-checker-for-quarterly-earnings-transcripts", "editor"];
const AGENTS = Array.from({ length: 36 }, (_, n) => `${ROLES[n % ROLES.length]}-${1 + Math.floor(n / ROLES.length)}`);
const PHASES = ["planning", "executing", "reviewing-against-the-style-guide"];
const TORN_LINE = '{"timestamp":"2026-03-11T02:01:07.412Z","agent_id":"writer-4","payl\n';

/** Hundreds of small runs, and a last one in which dozens of agents read, write, hand off, fail and die. */
export function crowdedLog(): string {
  return Array.from({ length: RUNS }, (_, run) => linesOfRun(run, run === RUNS - 1 ? AGENTS.length : 3 + (run % 5)))
    .flat()
    .join("");
}

function linesOfRun(index: number, agents: number): string[] {
  const run = index % 7 === 1 ? `backfill-2026-q1-emea-enterprise-accounts-retry-${index}` : `nightly-${index}`;
  const events = AGENTS.slice(0, agents).flatMap((agent, nth) =>
    eventsOfAgent(nth, index).map(([seconds, type, payload]) => ({
      timestamp: new Date(START + index * 3_600_000 + (2 * nth + seconds) * 1000).toISOString(),
      agent_id: agent,
      run_id: run,
      event_type: type,
      payload,
      invocation_id: `${run}-${agent}`,
    })),
  );
  const lines = events
    .sort((a, b) => a.timestamp.localeCompare(b.timestamp))
    .map((event) => `${JSON.stringify(event)}\n`);
  return index % 40 === 39 ? lines.toSpliced(-3, 0, TORN_LINE) : lines;
}

type Event = [seconds: number, type: string, payload: object];

function eventsOfAgent(nth: number, run: number): Event[] {
  const fails = (agent: number): boolean => (agent + run) % 17 === 0;
  const output = (agent: number): object => ({
    file: `results/regions/emea/enterprise-accounts/${AGENTS[agent]}.json`,
    rev: run + 1,
    status: fails(agent) ? "partial" : "complete",
  });
  const handoff = (from: number): object => ({ id: `${run}-${from}`, from: AGENTS[from], to: AGENTS[from + 3] });
  const call = {
    model: "large",
    tokens: { in: 900 + 37 * nth, out: 120 },
    cached: nth % 2 === 0,
    prompt: "Compare each figure in the transcript with the filing, and list those that differ. ".repeat(4),
  };
  const events: (Event | false)[] = [
    [0, "started", { pid: 4000 + nth }],
    nth % 12 === 6 && [0.2, "phase_changed", { from: PHASES[(nth - 6) / 12], to: PHASES[(nth + 6) / 12] ?? "done" }],
    nth % 5 === 3 && [0.5, "handoff_received", { ...handoff(nth - 3), delivery: 1 }],
    nth >= 3 && [1, "state_read", output(nth - 3)],
    [2.5, "model_called", call],
    [4.5, "state_written", output(nth)],
    nth % 5 === 0 && [5, "handoff", handoff(nth)],
    fails(nth)
      ? [6, "failed", { error: "429 Too Many Requests: the organisation's limit of tokens a minute was reached" }]
      : (nth + run) % 23 !== 13 && [6, "completed", { duration_ms: 6000 }],
  ];
  return events.filter((event) => event !== false);
}
