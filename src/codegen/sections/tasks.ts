import * as errors from "../../runtime/typescript/tasks-errors.js";
import { mayRead, mayWrite } from "../../spec/access.js";
import type { Spec, Target } from "../../spec/definition.js";
import { sampleValue } from "../../spec/design/sample-value.js";
import { tasksSettings } from "../../spec/sections/tasks.js";
import { literal as pythonLiteral } from "../python/source-text.js";
import { literal } from "../typescript/source-text.js";
import type { CodeParts, Member, SectionCode } from "./section-code.js";

export const tasksCode: SectionCode = {
  name: "tasks",
  errors,
  schemas: ({ tasks }) => ({
    TaskStatus: { enum: Object.keys(tasks?.statuses ?? {}) },
    TaskInput: tasks?.input ?? true,
    TaskResult: tasks?.result ?? true,
  }),
  typescript: (code, agent) =>
    member(
      code.spec,
      agent,
      (writes) => `${code.runtime("tasks-api", writes ? "WritableTasks" : "ReadableTasks")}<${typesOf(code)}>`,
    ),
  python: (code, agent) =>
    member(code.spec, agent, (writes) => {
      const module = code.flavour ? "async_tasks" : "tasks";
      if (!writes) return `${code.runtime(module, `${code.flavour}ReadableTasks`)}[${typesOf(code)}]`;
      const given = `${code.input("TaskInput")}, ${code.input("TaskResult")}`;
      return `${code.runtime(module, `${code.flavour}Tasks`)}[${typesOf(code)}, ${given}]`;
    }),
  exports: {
    typescript: (code) => ({ Task: `${code.runtime("tasks-api", "Task")}<${typesOf(code)}>` }),
    python: (code) => ({ Task: `${code.runtime("task", "Task")}[${typesOf(code)}]` }),
  },
  preview,
};

function typesOf(code: CodeParts): string {
  return ["TaskStatus", "TaskInput", "TaskResult"].map((key) => code.type(key)).join(", ");
}

function member({ tasks }: Spec, agent: string, typeFor: (writes: boolean) => string): Member[] {
  if (!tasks || !mayRead(tasks, agent)) return [];
  return [{ name: "tasks", about: tasks.description ?? "The task board.", type: typeFor(mayWrite(tasks, agent)) }];
}

function preview(spec: Spec, agent: string, language: Target["language"]): string[] {
  const { tasks, $defs } = spec;
  if (!tasks || !mayRead(tasks, agent)) return [];
  const isPython = language === "python";
  const about = `${isPython ? "#" : "//"} The task board`;
  if (!mayWrite(tasks, agent))
    return [about, isPython ? "tasks = me.tasks.list()" : "const tasks = await me.tasks.list();"];

  const sample = (schema: unknown, before: string) =>
    schema === undefined ? "" : before + (isPython ? pythonLiteral : literal)(sampleValue(schema, $defs));
  const finish = completesAtOnce(spec) ? `complete(task.id${sample(tasks.result, ", ")})` : "release(task.id)";
  return isPython
    ? [
        about,
        `me.tasks.add(id="first", description="…"${sample(tasks.input, ", input=")})`,
        "if task := me.tasks.claim():",
        `    me.tasks.${finish}`,
      ]
    : [
        about,
        `await me.tasks.add({ id: "first", description: "…"${sample(tasks.input, ", input: ")} });`,
        "const task = await me.tasks.claim();",
        `if (task) await me.tasks.${finish};`,
      ];
}

/** A spec may demand a review between a claim and the end. */
function completesAtOnce(spec: Spec): boolean {
  const { statuses = [], initial } = tasksSettings(spec) ?? {};
  const named = (name: string | undefined) => statuses.find((status) => status.name === name);
  const next = (from: string | undefined, kind: string) => named(from)?.next.find((to) => named(to)?.kind === kind);
  return next(next(initial, "active"), "done") !== undefined;
}
