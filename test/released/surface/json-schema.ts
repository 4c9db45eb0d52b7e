import type { Surface } from "./surface.js";

/** Adds the fields, types, choices and defaults of a JSON Schema. Only what a caller sends can `need` a field. */
export function addSchema(surface: Surface, path: string, root: any, side: "input" | "output"): void {
  const visit = (path: string, schema: any, above: unknown[], isBranch: boolean): void => {
    if (typeof schema !== "object" || above.includes(schema)) return;
    const within = [...above, schema];
    if (schema.$ref) {
      const steps = schema.$ref.split("/").slice(1);
      const target = steps.reduce((node: any, step: string) => node[step], root);
      visit(path, target, within, isBranch);
    }
    for (const branch of schema.allOf ?? []) visit(path, branch, within, isBranch);
    for (const branch of [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])]) visit(path, branch, within, true);

    const choices = schema.enum ?? ("const" in schema ? [schema.const] : []);
    surface.has(path, ...[schema.type ?? []].flat().map((type) => `(${type})`));
    surface.has(path, ...choices.map((choice: unknown) => JSON.stringify(choice)));
    if ("default" in schema && typeof schema.default !== "object") surface.has(path, `default=${schema.default}`);
    if (!isBranch && side === "input") surface.needs(path, ...(schema.required ?? []));

    for (const [name, field] of Object.entries(schema.properties ?? {})) {
      surface.has(path, name);
      visit(`${path}.${name}`, field, within, false);
    }
    visit(`${path}.*`, schema.additionalProperties, within, false);
    visit(`${path}[]`, schema.items, within, false);
  };
  visit(path, root, [], false);
}
