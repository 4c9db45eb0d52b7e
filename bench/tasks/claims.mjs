// Prints the milliseconds of each of some claims. The first includes opening the fleet and starting an invocation.
import { openFleet } from "./fleet/index.ts";

const times = [];
let began = performance.now();
await openFleet()
  .agent("a")
  .run(async (me) => {
    while (times.length < Number(process.argv[2])) {
      const task = await me.tasks.claim();
      times.push(performance.now() - began);
      await me.tasks.complete(task.id);
      began = performance.now();
    }
  });
console.log(JSON.stringify(times));
