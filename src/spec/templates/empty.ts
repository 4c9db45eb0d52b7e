import type { Template } from "./template.js";

export const empty: Template = {
  name: "empty",
  title: "Empty",
  description: "No agents and no state yet.",
  spec: `{
  "specVersion": 1,
  "name": "",

  // The roles in the fleet.
  "agents": {},

  // What must outlive one agent, where it is kept, and who may touch it.
  "state": {},

  "generate": [{ "language": "typescript", "out": "generated/fleet" }]
}
`,
  agents: {},
};
