import type { Command } from "commander";

/** An action that loads its module only when it runs. The function gets the command's arguments, then all its options. */
export function lazyAction<Work>(load: () => Promise<Work>, pick: (work: Work) => (...args: never[]) => unknown) {
  return async function (this: Command): Promise<void> {
    const args: unknown[] = this.processedArgs;
    await pick(await load())(...([...args, this.optsWithGlobals()] as never[]));
  };
}
