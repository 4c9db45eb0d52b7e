// Claims a task, and blocks its event loop until it is told to complete it.
import { readFileSync, writeSync } from "node:fs";
import { openFleet } from "./fleet/index.ts";

const me = await openFleet().agent("a").start();
const task = await me.tasks.claim();
writeSync(1, "claimed\n");
readFileSync(0);
const outcome = await me.tasks.complete(task.id, "late").catch((error) => ({ status: error.name }));
writeSync(1, `${outcome.status}\n`);
