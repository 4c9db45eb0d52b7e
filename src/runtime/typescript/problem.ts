export type Path = (string | number)[];

/** One thing wrong with a value. The message never quotes the value, which may be a secret. */
export interface Problem {
  path: Path;
  message: string;
}

/** `findings[0].source`, `tags["a b"]`, or `the value` for the empty path. */
function pathText(path: Readonly<Path>): string {
  const steps = path.map((step, index) => {
    if (typeof step === "number" || !/^[A-Za-z_$][\w$]*$/.test(step)) return `[${JSON.stringify(step)}]`;
    return index === 0 ? step : `.${step}`;
  });
  return steps.join("") || "the value";
}

/** `findings[0].source is required`. */
export function problemText(problem: Problem): string {
  return `${pathText(problem.path)} ${problem.message}`;
}
