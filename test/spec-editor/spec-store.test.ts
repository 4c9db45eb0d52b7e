import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { editedText } from "../../src/spec/edits/spec-edit.js";
import { parseSpec } from "../../src/spec/parse.js";
import { DEFAULT_STATUSES } from "../../src/spec/sections/tasks.js";
import { SpecStore } from "../../src/webview/spec-editor/spec-store.js";

const SPEC = `{
  "specVersion": 1,
  "description": "old", // why
  "name": "demo"
}`;

/** A store whose document takes each edit only when the test lets it. */
function withSlowDocument(text = SPEC) {
  const document = { text, changes: 0 };
  const waiting: (() => void)[] = [];
  const store = new SpecStore(text, (edits) => {
    return new Promise((resolve) =>
      waiting.push(() => {
        try {
          document.text = editedText(document.text, edits);
          document.changes++;
          store.receive(document.text);
          resolve({ text: document.text });
        } catch (error: any) {
          resolve({ text: document.text, refusal: error.message });
        }
      }),
    );
  });
  const deliver = async () => {
    waiting.shift()!();
    await vi.advanceTimersByTimeAsync(0);
  };
  return { store, document, deliver };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("the echo of earlier keys does not take back later ones", async () => {
  const { store, document, deliver } = withSlowDocument();
  store.type(["name"], "a");
  vi.runAllTimers();
  store.type(["name"], "ab");
  await deliver();
  expect([store.current.written.name, store.settled]).toEqual(["ab", false]);
  vi.runAllTimers();
  await deliver();
  expect([document.text, store.settled]).toEqual([SPEC.replace("demo", "ab"), true]);
});

test("a box that is emptied and typed again is one edit, which keeps its place and comment", async () => {
  const { store, document, deliver } = withSlowDocument();
  for (const value of [undefined, "n", "ne", "new"]) store.type(["description"], value);
  vi.runAllTimers();
  await deliver();
  expect(document).toEqual({ text: SPEC.replace("old", "new"), changes: 1 });
});

test("an edit in the text, made while one from the forms is on its way, is kept", async () => {
  const { store, document, deliver } = withSlowDocument();
  store.set(["name"], "forms");
  store.receive((document.text = SPEC.replace("old", "from the text")));
  await deliver();
  expect(store.current.written).toMatchObject({ name: "forms", description: "from the text" });
});

test("an edit that the document refuses is taken back, with the reason", async () => {
  const { store, document, deliver } = withSlowDocument();
  store.set(["name"], "forms");
  document.text = SPEC.replace("1,", "1");
  await deliver();
  expect(store.current.written.name).toBe("demo");
  expect(store.refusal).toMatch(/syntax error on line 3/);
});

test("a spec of a newer version takes no edits", () => {
  const { store } = withSlowDocument(SPEC.replace("1", "2"));
  store.set(["name"], "forms");
  expect([store.current.written.name, store.settled]).toEqual(["demo", true]);
  expect(store.refusal).toMatch(/Upgrade/);
});

test("an edit inside a section's default writes the rest of that default, and no other", async () => {
  const { store, document, deliver } = withSlowDocument(SPEC.replace('"demo"', '"demo", "tasks": {}, "phases": {}'));
  store.type(["tasks", "statuses", "failed", "description"], "G");
  store.type(["tasks", "statuses", "failed", "description"], "Given up");
  void store.flush();
  await deliver();
  const { tasks, phases } = parseSpec(document.text, "").written;
  const failed = { ...DEFAULT_STATUSES.failed, description: "Given up" };
  expect([tasks, phases]).toEqual([{ statuses: { ...DEFAULT_STATUSES, failed } }, {}]);
  expect(document.changes).toBe(1);
});
