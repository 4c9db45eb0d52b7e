// What the cases of a section need beyond those of pieces, because its records carry ids and times.

const STAMPS: [RegExp, string][] = [
  [/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, "<id>"],
  [/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g, "<time>"],
  [/\b[0-9a-f]{12,64}\b/g, "<hash>"],
];

/** Puts `<id>` for each UUID, `<time>` for each timestamp and `<hash>` for each long run of hexadecimal digits. */
export function withoutStamps(value: any): any {
  if (value === undefined) return value;
  const steady = (text: string) => STAMPS.reduce((rest, [stamp, mark]) => rest.replace(stamp, mark), text);
  return JSON.parse(JSON.stringify(value), (_key, item) => (typeof item === "string" ? steady(item) : item));
}

/** Python has None where TypeScript leaves a field out. */
export function withoutNulls(value: any): any {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutNulls(item)]));
}

/** Replaces each `{ "$saved": "task.id" }` with that part of what the step with `"as": "task"` gave. */
export function withSaved(value: any, saved: object): any {
  if (Array.isArray(value)) return value.map((item) => withSaved(item, saved));
  if (typeof value !== "object" || value === null) return value;
  if ("$saved" in value) return value.$saved.split(".").reduce((owner, key) => owner[key], saved);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withSaved(item, saved)]));
}
