// How long an edit takes in the spec's forms, in real VS Code, with 20 pieces and with 200.
import { execSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SpecEditor } from "../scripts/vscode/spec-editor.js";
import { openWindow } from "../scripts/vscode/window.js";
import { Workbench } from "../scripts/vscode/workbench.js";
import { packagePath } from "../src/base/package-path.js";
import { median, printTable, verdict } from "./report.js";

const SIZES = [
  { name: "small", agents: 5, pieces: 20 },
  { name: "large", agents: 50, pieces: 200 },
];
const WARM_UP = 2;
const SAMPLES = 9;
const MOST_RATIO = 10;

interface Edit {
  title: string;
  prepare: (forms: SpecEditor) => Promise<unknown>;
  /** The event with which the edit begins. */
  trigger: "click" | "keydown";
  make: (forms: SpecEditor, round: number) => Promise<unknown>;
}

const press = (forms: SpecEditor, key: string): Promise<void> => forms.frame.page().keyboard.press(key);

const EDITS: Edit[] = [
  {
    title: "A key in a description, on the page that lists all",
    prepare: (forms) => forms.goTo("Shared state").then(() => forms.control("Description of piece1").click()),
    trigger: "keydown",
    make: (forms) => press(forms, "x"),
  },
  {
    title: "A field made required, in the field builder",
    prepare: (forms) => forms.showPiece("piece1"),
    trigger: "click",
    make: (forms) => forms.control("score is required").click(),
  },
  {
    title: "A grant in the grid",
    prepare: (forms) => forms.goTo("Access grid"),
    trigger: "click",
    make: (forms) => forms.main.locator('[title="agent0 reads piece1"]').click(),
  },
  {
    title: "Undo or redo of that grant, with the diagram showing",
    prepare: (forms) => forms.goTo("Diagram"),
    trigger: "keydown",
    make: (forms, round) => press(forms, round % 2 ? "ControlOrMeta+Shift+z" : "ControlOrMeta+z"),
  },
];

/** Runs in the page. Leaving the box ends the pause that groups keystrokes, which would hide the work if it counted. */
const stopwatch = (trigger: string): string => `void (window.lap = new Promise((resolve) => {
  const editor = document.querySelector(".spec-editor");
  let start;
  addEventListener("${trigger}", function begin(event) {
    if (["Control", "Meta", "Shift"].includes(event.key)) return;
    removeEventListener("${trigger}", begin, true);
    start = performance.now();
  }, true);
  const observer = new MutationObserver(() => {
    if (start === undefined) return;
    if (editor.dataset.settled !== "true") return document.dispatchEvent(new Event("focusout"));
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  });
  observer.observe(editor, { subtree: true, attributes: true, childList: true });
}))`;

function specOf({ name, agents, pieces }: (typeof SIZES)[number]): object {
  const agent = (index: number): string => `agent${index % agents}`;
  const fields = {
    claim: { type: "string" },
    score: { type: "number" },
    tags: { type: "array", items: { type: "string" } },
  };
  const piece = (index: number): object => ({
    description: `What step ${index} hands on.`,
    file: `results/piece${index}.json`,
    writers: index % 4 ? [agent(index)] : [agent(index), agent(index + 1)],
    readers: [agent(index + 2), agent(index + 3)],
    concurrency: index % 4 ? "single-writer" : "locked",
    schema: { type: "object", required: ["claim"], properties: fields },
  });
  const table = (count: number, entry: (index: number) => [string, object]): object =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));
  return {
    specVersion: 1,
    name,
    agents: table(agents, (index) => [agent(index), { description: `Does step ${index}.` }]),
    state: table(pieces, (index) => [`piece${index}`, piece(index)]),
  };
}

async function medianOf(forms: SpecEditor, { prepare, trigger, make }: Edit): Promise<number> {
  await prepare(forms);
  const laps: number[] = [];
  for (let round = 0; round < WARM_UP + SAMPLES; round++) {
    await forms.frame.evaluate(stopwatch(trigger));
    await make(forms, round);
    laps.push(await forms.frame.evaluate<number>("window.lap"));
  }
  return median(laps.slice(WARM_UP));
}

execSync("npm run -s package", { cwd: packagePath(), stdio: "ignore" });
const folder = mkdtempSync(join(tmpdir(), "fleetstate-bench-"));
for (const size of SIZES) {
  mkdirSync(join(folder, size.name));
  writeFileSync(join(folder, size.name, `${size.name}.state-spec.json`), JSON.stringify(specOf(size), null, 2));
}
const window = await openWindow({ path: folder, settings: { "files.autoSave": "off" } });
try {
  const workbench = new Workbench(window.page);
  // The sizes take turns, so that a change in the machine's load falls on both. The first turn lets VS Code finish starting.
  const results: { title: string; small: number; large: number }[] = [];
  for (const edit of [...EDITS.slice(0, 1), ...EDITS]) {
    const medians: number[] = [];
    for (const { name } of SIZES) {
      const forms = await SpecEditor.open(workbench, `${name}/${name}.state-spec.json`, name);
      medians.push(await medianOf(forms, edit));
    }
    const [small = NaN, large = NaN] = medians;
    results.push({ title: edit.title, small, large });
  }
  const rows = results
    .slice(1)
    .map(({ title, small, large }) => [title, small, large, large / small, verdict(large / small <= MOST_RATIO)]);
  const header = [
    "Edit",
    ...SIZES.map(({ agents, pieces }) => `${agents} agents, ${pieces} pieces (ms)`),
    "Ratio",
    `At most ${MOST_RATIO}`,
  ];
  printTable("From the key or click until the document has the edit and the forms are painted", header, rows);
} finally {
  await window.close();
  rmSync(folder, { recursive: true, force: true });
}
