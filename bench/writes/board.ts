/** The state that every writer updates: 10 KB as saved. An update raises `count` and one task's `attempts`. */
export interface Board {
  count: number;
  tasks: { id: string; title: string; status: string; attempts: number }[];
}

const TASKS = 64;

export function firstBoard(): Board {
  const tasks = Array.from({ length: TASKS }, (_, index) => ({
    id: `task-${index}`,
    title: `Summarise source ${index} and list the claims that need a citation`,
    status: "open",
    attempts: 0,
  }));
  return { count: 0, tasks };
}

function record(properties: object): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

const counter = { type: "integer", minimum: 0 };
const task = record({
  id: { type: "string", minLength: 1 },
  title: { type: "string" },
  status: { enum: ["open", "claimed", "done"] },
  attempts: counter,
});

export function boardSpec(sync: boolean): object {
  const schema = record({ count: counter, tasks: { type: "array", items: task } });
  return {
    specVersion: 1,
    name: "writes",
    agents: { writer: {} },
    state: { board: { file: "board.json", writers: ["writer"], concurrency: "locked", schema } },
    locks: { sync, deadlineMs: 120_000 },
    generate: [
      { language: "typescript", out: "fleet" },
      { language: "python", out: "fleet_py" },
    ],
  };
}
