// A window takes longer to open than most of these take to run, so they share one, in this order.
import { PROMPT, PROMPT_HASH, TWO_RUNS } from "../log-panel/sample-log.js";
import { describeAnyLog } from "./log-panel/any-log.js";
import { describeCoordination } from "./log-panel/coordination.js";
import { describeFleetLog } from "./log-panel/fleet-log.js";
import { useVsCode } from "./support/vscode.js";

const vscode = useVsCode(
  {
    "blog/events.jsonl": TWO_RUNS,
    "blog/results/research.json": { findings: ["a finding"] },
    [`blog/.fleet/blobs/${PROMPT_HASH}`]: PROMPT,
    "secret.txt": "not for the log to open",
    "live/state.json": { tasks: [] },
    "linked/state.json": { tasks: [] },
  },
  // Or the keyboard shortcuts would open over the panel.
  { settings: { "workbench.editor.useModal": "off" } },
);

describeFleetLog(vscode);
describeAnyLog(vscode);
describeCoordination(vscode);
