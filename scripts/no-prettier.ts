/** Stands in for prettier in the bundles, which never ask for formatting. */
export function format(source: string): Promise<string> {
  return Promise.resolve(source);
}
