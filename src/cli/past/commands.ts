import { type Command, InvalidArgumentError } from "commander";
import type { CommandDefinition } from "../command.js";

export const PIECE = "a piece's name, or a state file";
export const POINT = "a revision, a time, run:ID, before:AGENT or event:ID";

const state: CommandDefinition = (program) =>
  program
    .command("state")
    .description("print a piece's value, now or as it was")
    .argument("<piece>", PIECE)
    .option("--at <point>", POINT)
    .option("--raw", "print its bytes as they are")
    .action(async (piece: string, _options: object, command: Command) => {
      await (await import("./state.js")).printState(piece, command);
    });

const blame: CommandDefinition = (program) =>
  program
    .command("blame")
    .description("show who last changed each field, line or record, in which run and when")
    .argument("<piece>", PIECE)
    .option("--at <point>", POINT)
    .action(async (piece: string, _options: object, command: Command) => {
      await (await import("./blame.js")).printBlame(piece, command);
    });

const revisions: CommandDefinition = (program) =>
  program
    .command("revisions")
    .description("list a piece's revisions, the latest first")
    .argument("<piece>", PIECE)
    .option("-n, --limit <count>", "at most this many", count)
    .action(async (piece: string, _options: object, command: Command) => {
      await (await import("./revisions.js")).printRevisions(piece, command);
    });

const diff: CommandDefinition = (program) =>
  program
    .command("diff")
    .description("compare a piece, or all state, at two points or in two runs")
    .argument("[piece]", `${PIECE} (default: all state)`)
    .option("--from <point>", `${POINT} (default: before the piece's last change)`)
    .option("--to <point>", "the same (default: now)")
    .action(async (piece: string | undefined, _options: object, command: Command) => {
      await (await import("./diff.js")).printDiff(piece, command);
    });

const rollback: CommandDefinition = (program) =>
  program
    .command("rollback")
    .description("commit old values as new revisions, after showing the diff and asking")
    .argument("[piece]", "a piece's name (default: every piece)")
    .option("--to <point>", POINT)
    .option("--before <agent>", "just before this agent last started, or this invocation did")
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "only show the diff")
    .action(async (piece: string | undefined, _options: object, command: Command) => {
      await (await import("./rollback.js")).rollBack(piece, command);
    });

const fork: CommandDefinition = (program) =>
  program
    .command("fork")
    .description("copy a run's state as it was into a new folder, to try again from there")
    .argument("<folder>", "a new or empty folder")
    .option("--at <point>", "PIECE@REV, a time, run:ID or event:ID (default: now, or the end of --run)")
    .option("--before <agent>", "just before this agent last started, or this invocation did")
    .option("--skip-unknown", "leave out the files whose history is missing or damaged")
    .action(async (folder: string, _options: object, command: Command) => {
      await (await import("./fork.js")).fork(folder, command);
    });

const replay: CommandDefinition = (program) =>
  program
    .command("replay")
    .description("rebuild every piece from history and compare it with the files")
    .requiredOption("--verify", "compare, and change nothing")
    .action(async (_options: object, command: Command) => {
      await (await import("./replay.js")).printVerification(command);
    });

function count(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  return Number(text);
}

export const pastCommands: CommandDefinition[] = [state, blame, revisions, diff, rollback, fork, replay];
