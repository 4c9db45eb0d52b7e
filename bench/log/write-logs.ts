// Writes the logs of one dialect that are not there yet. It is a process of its own, so that each dialect has a core.
import { generatedLog, type LogDialect } from "./generate-log.js";

const [dialect, ...sizes] = process.argv.slice(2);
for (const events of sizes) generatedLog(Number(events), dialect as LogDialect);
