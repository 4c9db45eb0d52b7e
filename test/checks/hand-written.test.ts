import { describe, expect, test } from "vitest";
import type { Files } from "../support/workspace.js";
import { findingsIn, folderWith, type Line, specWith } from "./logs.js";

type Case = [name: string, lines: Line[], files?: Files];

/** A hit gives that rule alone, once, and a near miss gives nothing at all. */
function rule(name: string, hits: Case[], nearMisses: Case[]) {
  const rulesOf = async ([, lines, files]: Case) =>
    (await findingsIn(folderWith(lines, files))).map((found) => found.rule);
  describe(name, () => {
    for (const hit of hits) test(`finds ${hit[0]}`, async () => expect(await rulesOf(hit)).toEqual([name]));
    for (const miss of nearMisses) test(`passes ${miss[0]}`, async () => expect(await rulesOf(miss)).toEqual([]));
  });
}

const F = "results/f.json";
const partial = { file: F, status: "partial" };
const failed = { file: F, status: "failed" };
const complete = { file: F, status: "complete" };
const owned = (more = {}) => specWith({ f: { file: F, writers: ["a"], concurrency: "single-writer", ...more } });
const locked = (rest = {}) => specWith({ f: { file: F, writers: ["a", "b"], concurrency: "locked" } }, rest);

// prettier-ignore
rule("partial-read", [
  ["a read after a partial write", [["a writes", partial], ["b reads", F]]],
  ["a read that says so itself", [["b reads", partial]]],
  ["a mark after the read", [["a writes", complete], ["b reads", F], ["a marked_partial", F]]],
  ["a status that follows the read", ["a started", ["a writes", F], ["b reads", F], ["a writes", partial], "a completed"]],
  ["an ending that calls its result partial", ["a started", ["a writes", F], ["b reads", F], ["a completed", partial]]],
  ["a failure after the read", ["a started", ["a writes", F], ["b reads", F], ["a failed", { error: "429" }]]],
  ["a failure before the read", ["a started", ["a writes", F], "a failed", ["b reads", F]]],
  ["a read logged before its write", [["b reads", { file: F, rev: 2 }], ["a writes", { ...partial, rev: 2 }]]],
  ["the same, told by their times", [{ ts: 1583031602, agent: "b", event: "read", file: F }, { ts: 1583031601, agent: "a", event: "write", ...partial }]],
  ["a late read of the partial revision", [["a writes", { ...partial, rev: 1 }], ["a writes", { ...complete, rev: 2 }], ["b reads", { file: F, rev: 1 }]]],
  ["one file under two spellings", [["a file_saved", { path: "./results\\f.json", partial: true }], ["b load", { filename: F }]]],
  ["an operation in the payload", [["a io", { ...partial, op: "write" }], ["b io", { file: F, action: "read" }]]],
  ["a list of files that were read", [["a writes", partial], ["b reads", { files: ["other.json", F] }]]],
  ["a list of files that were written", [["a writes", { paths: ["other.json", F], status: "partial" }], ["b reads", { inputs: [F] }]]],
  ["a list with a status for each", [["a writes", { files: [{ path: "x" }, { path: F, status: "partial" }], status: "complete" }], ["b reads", { files: ["x", F] }]]],
  ["a list after an empty one", [["a writes", partial], ["b reads", { files: [] }], ["b reads", { files: [F] }]]],
  ["a list in an ending", [["a completed", { outputs: [F], status: "partial" }], ["b reads", F]]],
  ["the inputs of a start", [["a writes", partial], ["b started", { inputs: ["a topic", F] }], "b completed"]],
  ["an ending that is partial as a whole", ["a started", ["a writes", F], ["b reads", F], ["a completed", { status: "partial" }]]],
  ["other words and keys", [["a writing", { output_file: F, status: "partial" }], ["b reading", { input_file: F }]]],
  ["a nested path", [["a writes", { file: { path: F }, status: "partial" }], ["b reads", { file: { name: F } }]]],
  ["a nested path and status", [["a writes", { artifact: { path: "x", status: "complete" } }], ["a writes", { artifact: { path: F, status: "partial" } }], ["b reads", F]]],
  ["a nested result of an ending", [["a completed", { result: partial }], ["b reads", F]]],
  ["a write that failed", [["a writes", failed], ["b reads", F]]],
  ["a source and a destination", [["a writes", { dest: F, status: "partial" }], ["b reads", { source: F, output: "some text" }]]],
  ["the input of a start, and an output", [["a writes", { output: F, status: "partial" }], ["b started", { input: F }], "b completed"]],
  ["a file that was opened", [["a file_opened", { ...partial, mode: "w" }], ["b file_opened", F]]],
  ["a piece's name for its file", [["a writes", { piece: "f", status: "INCOMPLETE" }], ["b reads", F]], owned()],
], [
  ["a partial write that nobody reads", [["a writes", partial], ["b reads", "other.json"]]],
  ["a list that lacks the partial file", [["a writes", { files: [{ path: "x" }, { path: F, status: "partial" }] }], ["b reads", { files: ["x"] }]]],
  ["the complete result of a partial ending", ["a started", ["a writes", complete], ["a completed", { status: "partial" }], ["b reads", F]]],
  ["a list that a search gave", [["a writes", partial], ["b tool_called", { files: [F] }]]],
  ["a status that denies it", [["a writes", { file: F, status: "not_partial" }], ["b reads", F]]],
  ["a read after it was completed", [["a writes", partial], ["a writes", complete], ["b reads", F]]],
  ["a read after it was marked complete", [["a writes", partial], ["a marked", complete], ["b reads", F]]],
  ["a role that resumes its own work", [["a#1 writes", partial], ["a#2 reads", F]]],
  ["a partial write in a later run", [["a writes", F], ["b reads", F], ["a@r2 writes", partial]]],
  ["new partial content after a complete one", [["a writes", complete], ["b reads", F], ["a writes", partial]]],
  ["the failure of another agent", [["a writes", F], ["b reads", F], "c started", "c failed"]],
  ["the failure of a later invocation", ["a started", ["a writes", F], "a completed", ["b reads", F], "a started", "a failed"]],
  ["a failure that a retry made good", ["a started", ["a writes", partial], "a failed", "a started", ["a writes", F], "a completed", ["b reads", F]]],
  ["a failed tool call", ["a started", ["a writes", F], ["b reads", F], "a tool_failed", "a completed"]],
  ["a failed agent's shared bookkeeping", [["c writes", F], "a started", ["a writes", F], ["b reads", F], "a failed"]],
  ["a failed write that was tried again", [["a writes", failed], ["a writes", F], ["b reads", F]]],
  ["a write that failed after the read", [["a writes", F], ["b reads", F], ["a writes", failed]]],
  ["a write that failed in an earlier run", [["a writes", F], ["a writes", failed], ["b@r2 reads", F]]],
  ["a failed write of another role's file", [["c writes", F], ["a writes", failed], ["b reads", F]]],
  ["a failed write of a file that turns out to be shared", [["a writes", F], ["a writes", failed], ["b reads", F], ["b writes", F]]],
  ["a source that is a place, or what a write was made from", [["a writes", { file: "web", status: "partial" }], ["b reads", { source: "web" }], ["a writes", { source: F, status: "partial" }], ["b reads", F]]],
  ["the input of a tool", [["a writes", partial], ["b tool_started", { input: F }]]],
  ["a file that was opened to be replaced", [["a writes", partial], ["b file_opened", { file: F, mode: "wb" }]]],
  ["an opening of something else", [["a writes", partial], ["b issue_opened", F]]],
  ["a read that was refused", [["a writes", partial], ["b reads", { file: F, error: "not ready" }]]],
  ["a late read of the complete revision", [["a writes", { ...complete, rev: 1 }], ["a writes", { ...partial, rev: 2 }], ["b reads", { file: F, rev: 1 }]]],
]);

// prettier-ignore
rule("stale-read", [
  ["a change before the reader completed", [["a writes", F], "b started", ["b reads", F], ["a writes", F], "b completed"], owned()],
  ["the same with no spec", [["a writes", F], "b started", ["b reads", F], ["a writes", F], "b completed"]],
  ["a change before its output, where nobody logs a start", [["a writes", F], ["b reads", F], ["a writes", F], ["b writes", "out.md"]]],
], [
  ["a change after the reader completed", ["b started", ["b reads", F], "b completed", ["a writes", F]]],
  ["a reader that read again", ["b started", ["b reads", F], ["a writes", F], ["b reads", F], "b completed"]],
  ["the same content again", [["a writes", { file: F, hash: "x" }], "b started", ["b reads", F], ["a writes", { file: F, hash: "x" }], "b completed"]],
  ["a piece that the spec shares", ["b started", ["b reads", F], ["a writes", F], "b completed"], locked()],
  ["a file that turns out to be shared", ["b started", ["b reads", F], ["a writes", F], "b completed", ["c writes", F]]],
  ["an append", ["b started", ["b reads", F], ["a state_appended", F], "b completed"]],
  ["a change after its output", [["b reads", F], ["b writes", "out.md"], ["a writes", F], ["b writes", "notes.md"]]],
]);

const race: Line[] = [
  ["a reads", F],
  ["b reads", F],
  ["a writes", F],
  ["b writes", F],
];
// prettier-ignore
rule("lost-update", [
  ["two reads and then two writes", race],
  ["the same version read twice, in whatever order", [["a reads", { file: F, version: 1 }], ["a writes", { file: F, version: 2 }], ["b reads", { file: F, version: 1 }], ["b writes", { file: F, version: 2 }]]],
  ["two writes from one hash", [["a writes", { file: F, before: "h0", after: "h1" }], ["b writes", { file: F, before: "h0", after: "h2" }]]],
  ["external agents, whom the spec's lock does not cover", race, locked({ agents: { a: { external: true }, b: { external: true } } })],
  ["overlapping invocations of one role", ["a#1 started", "a#2 started", ["a#1 writes", F], ["a#2 writes", F], "a#1 completed", "a#2 completed"]],
  ["instances told apart by a pid in the payload", [["a started", { pid: 1 }], ["a started", { pid: 2 }], ["a writes", { file: F, pid: 1 }], ["a writes", { file: F, pid: 2 }], ["a completed", { pid: 1 }], ["a completed", { pid: 2 }]]],
  ["an overlap that only the later end proves", ["a#1 started", ["a#1 writes", F], "a#2 started", ["a#2 writes", F], "a#2 completed", "a#1 completed"]],
], [
  ["pids that only the starts give", [["a started", { pid: 1 }], ["a started", { pid: 2 }], "a completed", ["a writes", F], "a completed"]],
  ["the pid of a spawned agent", [["c started", { pid: 1 }], ["c spawned", { pid: 2 }], ["a started", { pid: 2 }], "a completed", "c completed"]],
  ["the pid of a child", [["a started", { pid: 1 }], ["a writes", { file: F, pid: 1 }], ["a tool_called", { pid: 9 }], ["a writes", F], "a completed"]],
  ["turns", [["a reads", F], ["a writes", F], ["b reads", F], ["b writes", F], ["a reads", F], ["a writes", F]]],
  ["a second look before the write", [["a reads", F], ["b reads", F], ["a writes", F], ["b reads", F], ["b writes", F]]],
  ["a write under a lock", [["a reads", F], ["b reads", F], ["a writes", F], ["b lock_acquired", F], ["b writes", F], ["b lock_released", F]]],
  ["a write that was turned down", [["a reads", F], ["b reads", F], ["a writes", F], ["b writes", failed]]],
  ["a version check", [["a reads", F], ["b reads", F], ["a writes", F], ["b writes", { file: F, if_version: 2 }]]],
  ["a piece that the spec locks", race, locked()],
  ["a write that began from the other's hash", [["a reads", F], ["b reads", F], ["a writes", { file: F, before: "h0", after: "h1" }], ["b writes", { file: F, before: "h1", after: "h2" }]]],
  ["appends", [["a reads", F], ["b reads", F], ["a append", F], ["b append", F]]],
  ["a read of the newer version that was logged early", [["a reads", { file: F, rev: 1 }], ["b reads", { file: F, rev: 2 }], ["a writes", { file: F, rev: 2 }], ["b writes", { file: F, rev: 3 }]]],
  ["versions that count anew in each run", ["r1", "r2", "r3"].flatMap((run): Line[] => [[`a@${run} reads`, { file: F, rev: 1 }], [`a@${run} writes`, { file: F, rev: 2 }], [`b@${run} reads`, { file: F, rev: 2 }], [`b@${run} writes`, { file: F, rev: 3 }]])],
  ["invocations one after the other", ["a#1 started", ["a#1 writes", F], "a#1 completed", "a#2 started", ["a#2 writes", F], "a#2 completed"]],
  ["overlapping invocations with files of their own", ["a#1 started", "a#2 started", ["a#1 writes", "1.json"], ["a#2 writes", "2.json"], "a#1 completed", "a#2 completed"]],
]);

const keys = specWith({
  x: { file: "state.json", key: "x", writers: ["a"], concurrency: "single-writer" },
  y: { file: "state.json", key: "y", writers: ["b"], concurrency: "single-writer" },
});
// prettier-ignore
rule("ownership", [
  ["a write by another agent", [["b writes", F]], owned()],
  ["a read of a private piece", [["b reads", F]], owned({ readers: ["a"] })],
  ["a member of a collection", [["b writes", "out/r1/x.png"]], owned({ file: "out/{run}/{name}" })],
  ["another agent's key", [["b writes", { file: "state.json", key: "x" }]], keys],
  ["an external agent, who is held to the spec too", [["c writes", F]], locked({ agents: { a: {}, b: {}, c: { external: true } } })],
], [
  ["the owner, and a reader", [["a writes", F], ["b reads", F]], owned()],
  ["numbered instances of the role", [["A-2 writes", F]], owned()],
  ["a shared file of which it owns a key", [["b writes", "state.json"]], keys],
  ["a file that the spec does not know", [["b writes", "constructor"]], owned()],
  ["a piece whose own definition is broken", [["a writes", F]], owned({ writers: ["aa"] })],
]);

const needsN = { type: "object", required: ["n"] };
const typed = specWith(
  {},
  { events: { fields: { model: { type: "string" } }, types: { scored: { version: 2, schema: needsN } } } },
);
const records = owned({ file: "r.jsonl", concurrency: "append-only", schema: needsN });
const event = {
  timestamp: "2020-03-01T03:00:00Z",
  agent_id: "a",
  run_id: "r1",
  event_type: "scored",
  payload: { n: 1 },
};
// prettier-ignore
rule("schema", [
  ["a file that breaks its schema", [], { ...owned({ schema: needsN }), [F]: {} }],
  ["a file that does not parse", [], { ...owned(), [F]: '{"n":' }],
  ["records that break it", [], { ...records, "r.jsonl": '{"n":1}\n{}\n{}' }],
  ["a payload", ["a scored"], typed],
  ["an optional field", [{ ...event, model: 5 }], typed],
], [
  ["a file as Windows saves it", [], { ...owned({ schema: needsN }), [F]: Buffer.from('\ufeff{\r\n"n": 1}', "utf16le") }],
  ["a file that is not there yet", [], owned({ schema: needsN })],
  ["records with blank lines and CRLF", [], { ...records, "r.jsonl": '\ufeff{"n":1}\r\n\r\n{"n":2}' }],
  ["an event of an older version", [{ ...event, payload: {}, event_version: 1 }, "a undeclared"], typed],
]);

// prettier-ignore
rule("outside-write", [
  ["a write by (external)", [["a writes", F], ["(external) writes", F]]],
  ["a gap between two hashes", [["a writes", { file: F, before: "h0", after: "h1" }], ["a writes", { file: F, before: "h7", after: "h8" }]]],
], [
  ["a whole chain", [["a writes", { file: F, before: "h0", after: "h1" }], ["a writes", { file: F, before: "h1", after: "h2" }]]],
  ["files that never had a commit", [["a writes", F]], { ...owned(), [F]: {} }],
]);

// prettier-ignore
rule("unfinished-agent", [
  ["a start with no end", ["a started", "b started", "b completed"]],
  ["the first of two starts", ["a started", "a started", "a completed"]],
  ["an end in another run", ["a started", "a@r2 started", "a@r2 completed"]],
  ["a task among tasks that end", [["a task_started", { task: 1 }], ["a task_started", { task: 2 }], ["a task.done", { task: 2 }], "a note"]],
], [
  ["a failure", ["a started", "a failed"]],
  ["an error as its last word", ["a started", "a error"]],
  ["a start a moment ago", [{ ...event, timestamp: new Date().toISOString(), event_type: "started" }]],
  ["steps that the log never ends", ["a started", "a phase_started", "a tool_started", "a completed", "b phase_started"]],
  ["a status that is said again and again", [["a status", { status: "running" }], ["a status", { status: "running" }], ["a status", { status: "done" }]]],
  ["a task that another agent ends", [["a task_started", { task_id: 7 }], ["b task_completed", { task_id: 7 }]]],
  ["an orchestrator that logs its child's start", [["a agent_started", { agent: "b" }], "b completed"]],
]);

const lockOf = (content: unknown) => ({ "state.json": {}, "state.json.lock": content });
// prettier-ignore
rule("stale-lock", [
  ["a dead pid", [], lockOf("4194000")],
  ["an old lock from another machine", [], lockOf({ pid: process.pid, host: "elsewhere", time: "2020-03-01T03:00:00Z" })],
], [
  ["a live pid, however old", [], lockOf({ pid: process.pid, time: "2020-03-01T03:00:00Z" })],
  ["filelock's empty file", [], lockOf("")],
  ["a package manager's", [], { "yarn.lock": "4194000" }],
]);

const whole = JSON.stringify(event);
// prettier-ignore
rule("unreadable-line", [
  ["a stump with a record glued to it", [], { "events.jsonl": `${whole.slice(0, 50)}${whole}\n` }],
  ["a cut last line", [], { "events.jsonl": `${whole}\n${whole.slice(0, 50)}` }],
  ["a torn record of a piece", [], { ...records, "r.jsonl": '{"n":\n{"n":1}\n' }],
], [
  ["a BOM, CRLF, blank lines and no last newline", [], { "events.jsonl": `\ufeff${whole}\r\n\r\n${whole}${whole}\n${JSON.stringify(event, null, 2)}` }],
]);

const foreign = { ts: 1583031600, actor: "a", kind: "note" };
// prettier-ignore
rule("missing-field", [
  ["no agent", [event, { ...event, agent_id: undefined }]],
  ["a time that is no time", [event, { ...event, timestamp: "soon" }]],
  ["no run, where a spec expects one", [{ ...event, run_id: undefined }], owned()],
  ["what another dialect has in events of that type", [foreign, foreign, { ...foreign, actor: "" }]],
], [
  ["a dialect that has no runs", [foreign, foreign]],
  ["two dialects in one log", [event, foreign]],
  ["a type that never has an agent", [foreign, foreign, { ts: 1583031600, kind: "tick" }]],
  ["a header", [{ format: 3 }, event]],
]);

// prettier-ignore
rule("oversized-event", [
  ["a body in a payload", [["a prompted", { text: "x".repeat(40_000) }]]],
], [
  ["a long stack", [["a failed", { stack: "x".repeat(20_000) }]]],
]);

const values = (text: string, agent = "a") => [...text].map((value): Line => [`${agent} writes`, { file: F, value }]);
// prettier-ignore
rule("state-loop", [
  ["two values in turn", values("ababa")],
  ["patches that replace a value", [..."ababa"].map((value): Line => ["a writes", { file: F, patch: [{ op: "replace", path: "/p", value }] }])],
  ["three", values("xabcabca")],
], [
  ["patches that add to a list", [..."ababa"].map((value): Line => ["a writes", { file: F, patch: [{ op: "add", path: "/-", value }] }])],
  ["an undo and a redo", values("abab")],
  ["a queue that empties between new items", values("0a0b0c0d0")],
  ["one value again and again", values("aaaaaa")],
  ["each run going the same way", ["r1", "r2", "r3", "r4"].flatMap((run) => values("ab", `a@${run}`))],
]);

const route = (text: string, run = "r1", more = {}) =>
  [...text.slice(1)].map((to, index): Line => [`${text[index]}@${run} handoff`, { to, ...more }]);
// prettier-ignore
rule("handoff-cycle", [
  ["ping-pong", route("abababa")],
  ["a ring", route("abcabcabca")],
  ["kin of `handoff` and `to`", [..."ababab"].map((from): Line => ["hub Delegated", { from, target_agent: from === "a" ? "b" : "a" }])],
  ["one task that goes round for ever, however much is written", Array(5).fill([...route("aba", "r1", { task: "t" }), ["a writes", F]]).flat()],
], [
  ["work that goes back twice", route("ababac")],
  ["a fan-out", Array(6).fill(route("ab")).flat()],
  ["a supervisor whose worker gets things done", Array(6).fill([...route("aba"), ["b writes", F]]).flat()],
  ["a round for each task", [1, 2, 3, 4].flatMap((task) => route("aba", "r1", { task }))],
  ["a round in each run", ["r1", "r2", "r3", "r4"].flatMap((run) => route("aba", run))],
]);
