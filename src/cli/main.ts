#!/usr/bin/env node
import { CommanderError } from "commander";
import { codeOf, messageOf } from "../base/refusal.js";
import { printError } from "./output.js";
import { createProgram } from "./program.js";

const WRONG_USAGE = 2;

process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") throw error;
  process.exit();
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    printError(messageOf(error));
    process.exitCode = 1;
  }
}
