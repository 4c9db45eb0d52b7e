// Works through the board once it is told to, and prints each task that it has completed.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { NotAssigneeError, openFleet } from "./fleet/index.ts";

await openFleet()
  .agent("a")
  .run(async (me) => {
    await me.tasks.get("t0");
    writeSync(1, "ready\n");
    await once(process.stdin.resume(), "end");
    for (let task; (task = await me.tasks.waitToClaim({ untilIdle: true }));) {
      if (task.description === "fatal" && task.attempts === 1) process.kill(process.pid, "SIGKILL");
      try {
        await me.tasks.complete(task.id, me.invocationId);
        writeSync(1, `${task.id} ${me.invocationId}\n`);
      } catch (error) {
        if (!(error instanceof NotAssigneeError)) throw error;
      }
    }
  });
