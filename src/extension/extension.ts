import type * as vscode from "vscode";
import { blame } from "./blame/feature.js";
import { checks } from "./checks/feature.js";
import { compact } from "./compact/feature.js";
import { coordination } from "./coordination/feature.js";
import { demo } from "./demo/feature.js";
import { drift } from "./drift/feature.js";
import type { Feature } from "./feature.js";
import { WorkspaceFleets } from "./fleets/workspace-fleets.js";
import { generate } from "./generate/feature.js";
import { history } from "./history/feature.js";
import { logPanel } from "./log-panel/feature.js";
import { mcp } from "./mcp/feature.js";
import { memory } from "./memory/feature.js";
import { specEditor } from "./spec-editor/feature.js";
import { specProblems } from "./spec-problems/feature.js";
import { stateTree } from "./state-tree/feature.js";
import { walkthrough } from "./walkthrough/feature.js";
import { why } from "./why/feature.js";

const features: Feature[] = [
  stateTree,
  logPanel,
  coordination,
  memory,
  specEditor,
  specProblems,
  drift,
  checks,
  why,
  history,
  blame,
  generate,
  compact,
  mcp,
  demo,
  walkthrough,
];

export function activate(context: vscode.ExtensionContext): void {
  const fleets = new WorkspaceFleets();
  context.subscriptions.push(fleets, ...features.flatMap((feature) => feature({ context, fleets })));
}
