import type { TransitionFields } from "../../fleet/coordination/foreign-transition.js";
import { askChoice } from "../ask.js";
import { inertText } from "../notify.js";

/** Which fields of a log make a transition. With no `fields`, they are to be found by their names again. */
export async function askForFields(
  known: Promise<[path: string, example: string][]>,
): Promise<{ fields?: TransitionFields } | undefined> {
  const items = (await known).map(([path, example]) => ({
    label: inertText(path),
    description: inertText(example),
    path,
  }));
  const ask = (placeHolder: string, ...others: string[]): Thenable<{ path?: string } | undefined> =>
    askChoice<{ label: string; path?: string }>([...items, ...others.map((label) => ({ label }))], { placeHolder });

  const task = await ask("Which field names the task?", "$(sparkle) Find the fields by their names");
  if (task?.path === undefined) return task && {};
  const to = await ask("Which field gives its new status?");
  const from = to && (await ask("Which field gives the status that it had?", "$(circle-slash) None"));
  return from && { fields: { task: task.path, to: to.path!, from: from.path } };
}
