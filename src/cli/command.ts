import type { Command } from "commander";

/**
 * Adds one command to the program. Its action imports its work lazily, so that no command pays for another's start-up.
 * An action that throws exits with 1; `command.error()` exits with 2.
 */
export type CommandDefinition = (program: Command) => void;

/** The options that every command takes, from `command.optsWithGlobals()`. */
export interface GlobalOptions {
  spec?: string;
  root?: string;
  run?: string;
  name?: string;
  json?: boolean;
}

/** An action that loads its module only when it runs. The function gets the command's arguments, then all its options. */
export function lazyAction<Work>(
  load: () => Promise<Work>,
  pick: (work: Work) => (...args: never[]) => unknown,
): (this: Command) => Promise<void> {
  return async function () {
    const args: unknown[] = this.processedArgs;
    await pick(await load())(...([...args, this.optsWithGlobals()] as never[]));
  };
}
