/** For work whose failure only means that there is nothing, such as reading a cache or a file that may just have gone. */
export function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
