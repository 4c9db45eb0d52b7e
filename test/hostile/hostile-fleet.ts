// Two fleets with hostile text wherever it can go: one of the accessors, and one that no spec has vetted.
import { join } from "node:path";
import { buildManifest } from "../../src/codegen/manifest.js";
import { openManifest } from "../../src/runtime/typescript/fleet.js";
import { loadSpec, requireValid } from "../../src/spec/spec-file.js";
import { writeFiles } from "../support/workspace.js";
import { fileName, foreignFileName, name, segment, text } from "./hostile-text.js";

/** Windows allows few of these characters in a file's name. */
export const CANNOT_HOLD_THE_FILES = process.platform === "win32";

export const [LEAD, AIDE] = [name("lead"), name("aide")];
export const [KEYED, REPORT, PAGES, NOTES] = [name("keyed"), name("report"), name("pages"), name("notes")];
export const [FIRST_RUN, RUN, MEMBER] = [segment("first"), segment("run"), segment("member")];
export const [EVENT_TYPE, PREDICATE, TASK] = [name("event"), name("predicate"), name("task")];
export const [FIRST_PHASE, PHASE] = [name("begin"), name("phase")];
export const LESSONS = fileName("lessons");
export const [STATE_FILE, REPORT_FILE] = [`${fileName("state")}.json`, `${fileName("report")}.md`];
export const VALUE = JSON.parse(`{${JSON.stringify(text("key"))}:${JSON.stringify(text("value"))},"__proto__":"own"}`);

const description = text("about");
const about = { description, writers: ["*"] };

export const HOSTILE_SPEC = {
  specVersion: 1,
  name: text("fleet"),
  description,
  agents: { [LEAD]: { description }, [AIDE]: { description } },
  state: {
    [KEYED]: {
      ...about,
      file: STATE_FILE,
      key: text("top"),
      concurrency: "locked",
      schema: { type: "object", description, properties: { [text("key")]: { enum: [text("value")], description } } },
      initial: {},
    },
    [REPORT]: { ...about, file: REPORT_FILE, format: "text", concurrency: "versioned", initial: text("initial") },
    [PAGES]: { description, file: "pages/{run}/{name}", writers: [LEAD], concurrency: "single-writer" },
    [NOTES]: { ...about, file: "notes.jsonl", concurrency: "append-only" },
  },
  events: { types: { [EVENT_TYPE]: { description } } },
  tasks: { description },
  knowledge: { settle: "person", predicates: { [PREDICATE]: { description, values: "one", required: true } } },
  phases: { description, states: { [FIRST_PHASE]: { description, next: { [PHASE]: ["*"] } }, [PHASE]: {} } },
  handoffs: {},
  // No such folder, so recall goes by keywords and loads nothing.
  memory: { [LESSONS]: { ...about, model: "./no-model" } },
  generate: [
    { language: "typescript", out: "fleet" },
    { language: "python", out: "fleet_py" },
  ],
};

/** A lock of the kind that people make by hand, whose holder has long gone. */
const HAND_MADE_LOCK = { agent: text("holder"), host: text("host"), pid: 1, since: "2026-03-01T03:00:00Z" };

/** Two runs. In the second, the aide reads a partial report, and fails. Gives the handoff's packet. */
export async function writeHostileFleet(root: string) {
  writeFiles(root, { "state-spec.json": HOSTILE_SPEC });
  const { spec } = requireValid(loadSpec(join(root, "state-spec.json")));
  const tools = { of: () => ({ call: async () => ({ results: [], mode: "keywords" }) }) };
  const fleet: any = openManifest(buildManifest(spec), { root, tools });
  const fact = (tag: string) => ({ subject: text("subject"), predicate: PREDICATE, object: text(tag) });

  await fleet.startRun({ id: FIRST_RUN });
  await fleet.agent(LEAD).run((me) => me.state[REPORT].write(text("draft"), { ifVersion: 0 }));
  await fleet.startRun({ id: RUN });
  const packet = await fleet.agent(LEAD).run(async (me) => {
    await me.state[KEYED].update(() => VALUE);
    await me.state[REPORT].write(text("body"), { ifVersion: 1, status: "partial", note: text("note") });
    await me.state[PAGES].at(MEMBER).write(VALUE);
    await me.state[NOTES].append(VALUE);
    await me.events.emit(EVENT_TYPE, VALUE, { attach: { [name("attached")]: text("attachment") } });
    await me.tasks.add({ id: TASK, description: text("todo"), input: VALUE });
    await me.knowledge.assert({ ...fact("one"), source: text("source") });
    await me.knowledge.assert({ subject: text("gap"), predicate: text("free"), object: text("subject") });
    await me.memory[LESSONS].remember(`lesson ${text("memory")}`, { tags: [name("tag"), "__proto__"] });
    await me.phase.to(PHASE, { note: text("moved") });
    return me.handoff({ to: AIDE, directive: text("do"), summary: text("sofar"), blockers: [text("blocker")] });
  });
  const aide = await fleet.agent(AIDE).start();
  await aide.state[REPORT].read({ allowPartial: true });
  await aide.state[NOTES].append(text("record"));
  await aide.knowledge.assert(fact("other"));
  await aide.tasks.claim(TASK);
  await aide.tasks.fail(TASK, text("reason"));
  await aide.fail(new Error(text("error")));
  writeFiles(root, { [`${REPORT_FILE}.lock`]: HAND_MADE_LOCK });
  return packet;
}

export const FOREIGN_FILE = `${foreignFileName("data")}.json`;

function event(second: number, agent: string, type: string, payload: object): string {
  const timestamp = `2026-03-01T03:00:0${second}.000Z`;
  return JSON.stringify({ timestamp, agent_id: agent, run_id: text("run"), event_type: type, payload });
}

export const foreignLog = [
  event(0, text("agent"), "started", {}),
  event(1, text("agent"), "state_written", { file: FOREIGN_FILE, status: "partial", note: text("note") }),
  event(2, "__proto__", "state_read", { file: FOREIGN_FILE }),
  event(3, "constructor", text("type"), VALUE),
  event(4, text("agent"), "task_moved", { task_id: text("task"), from: text("from"), to: text("to") }),
  event(5, "=1+1", "failed", { error: text("error") }),
  text("torn").replace("\n", ""),
  "",
].join("\n");

export function writeForeignFleet(root: string) {
  writeFiles(root, {
    "events.jsonl": foreignLog,
    "state.json": VALUE,
    [FOREIGN_FILE]: VALUE,
    [`${FOREIGN_FILE}.lock`]: HAND_MADE_LOCK,
  });
}
