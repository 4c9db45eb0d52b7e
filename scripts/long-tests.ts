/**
 * The files that only `npm run test:all` runs, which keeps `npm test` under a quarter of an hour on two slow cores.
 * They are sweeps, whole fleets at work, and tours of single views. Quicker tests cover the same code less deeply.
 */
export const LONG_TESTS = [
  "checks/contention",
  "compact/interrupted",
  "compact/retention",
  "conformance/differential",
  "demo/demo-fleet",
  "fleets/fleets",
  "fleets/research-team",
  "handoffs/recalled-memories",
  "history/commands",
  "history/compacted",
  "log/large-logs",
  "mcp/clients",
  "spec/templates",
  "tasks/processes",
  "e2e/checks",
  "e2e/coordination",
  "e2e/drift",
  "e2e/history",
  "e2e/log-panel",
  "e2e/memory",
  "e2e/restricted-mode",
  "e2e/spec-editor",
  "e2e/state-tree",
  "e2e/state-tree-roots",
].map((name) => `test/${name}.test.ts`);
