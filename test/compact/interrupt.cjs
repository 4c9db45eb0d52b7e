// Preloaded into a process that is otherwise unchanged. Counts its calls of node:fs under ROOT, and before call number
// AT, or the first whose description matches the pattern AT, kills it or (with ACT=pause) waits for a line on stdin.
// It lists the calls in the file TRACE, and its timers run HASTE times as fast.
/* eslint-disable @typescript-eslint/no-require-imports */
const fs = require("node:fs");

const { ROOT, AT = "", ACT = "kill", TRACE, HASTE } = process.env;
const CALLS = "open write writeFile fsync fchmod utimes mkdir rmdir rename unlink rm";
const real = { ...fs };
const paths = new Map();
let count = 0;
let hasStruck = false;

function before(call, [target, flags]) {
  const path = typeof target === "number" ? paths.get(target) : String(target);
  // To kill before a call that changes nothing leaves what killing before the next one does.
  const onlyReads = call === "open" && (flags === "r" || (typeof flags === "number" && (flags & 3) === 0));
  if (!path?.startsWith(ROOT) || onlyReads) return;
  const step = `${call} ${path.slice(ROOT.length + 1)}`;
  if (TRACE) real.appendFileSync(TRACE, `${step}\n`);
  const isDue = /^\d+$/.test(AT) ? Number(AT) === count++ : AT !== "" && new RegExp(AT).test(step);
  if (!isDue || hasStruck) return;
  hasStruck = true;
  real.writeSync(2, `struck: ${step}\n`);
  if (ACT === "kill") process.kill(process.pid, "SIGKILL");
  real.readSync(0, Buffer.alloc(1));
}

const { setTimeout: wait } = globalThis;
if (HASTE) globalThis.setTimeout = (work, ms, ...args) => wait(work, ms / Number(HASTE), ...args);

for (const call of CALLS.split(" ")) {
  for (const name of [call, `${call}Sync`]) {
    fs[name] = (...args) => {
      before(call, args);
      const result = real[name](...args);
      if (name === "openSync") paths.set(result, String(args[0]));
      return result;
    };
  }
}
require("node:module").syncBuiltinESMExports();
