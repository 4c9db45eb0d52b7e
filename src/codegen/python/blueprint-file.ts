import type { Generation } from "../language.js";
import { sectionCodeOf } from "../sections/sections.js";
import { type Declarations, holdsModel, partsOf, type PythonType } from "./python-type.js";
import { Code, laidOut, literal } from "./source-text.js";
import type { ValueTypes } from "./value-types.js";

/** `Shape` in the runtime's `typed_values.py`. */
type Shape = Record<string, unknown>;

/** The source of `blueprint.py`: the manifest, and where in each value the models go. */
export function blueprintSource(
  { spec, manifest, origin }: Generation,
  { declarations, pieces, sections }: ValueTypes,
  attributes: ReadonlyMap<string, string>,
): string {
  const names = [...pieces].map(([piece, { read }]): [string, Code] => [
    piece,
    new Code(`PieceNames(${literal(attributes.get(piece))}, ${literal(read)})`),
  ]);
  const shapes = [...declarations].flatMap(([name, declared]): [string, Shape][] => {
    if (declared.kind === "alias") {
      const shape = shapeOf(declared.type, declarations);
      return shape ? [[name, shape]] : [];
    }
    const shaped = declared.fields.map(({ key, type }) => [key, shapeOf(type, declarations)] as const);
    const properties = Object.fromEntries(shaped.filter(([, shape]) => shape));
    const others = shapeOf(declared.others, declarations);
    return [[name, { model: new Code(`models.${name}`), properties, ...(others && { others }) }]];
  });
  const layers = sectionCodeOf(spec).map(
    ({ name }) => [name, `${name.charAt(0).toUpperCase()}${name.slice(1)}Layer`] as const,
  );
  const layerImports = layers.map(([name, layer]) => `from .runtime.${name}_layer import ${layer}\n`);
  const hasModels = [...declarations.values()].some((declared) => declared.kind === "model");
  const argument = (name: string, value: unknown): string =>
    `    ${name}=${laidOut(value, "    ", name.length + 5)},\n`;

  return `"""What the runtime is told of the spec."""

import os

${hasModels ? "from . import models\n" : ""}from .runtime.opened_fleet import Blueprint${names.length > 0 ? ", PieceNames" : ""}
${layerImports.join("")}
BLUEPRINT = Blueprint(
${[
  argument("folder", new Code("os.path.dirname(__file__)")),
  argument("origin", origin),
  argument("manifest", manifest),
  argument("names", Object.fromEntries(names)),
  argument("shapes", Object.fromEntries(shapes)),
  layers.length > 0
    ? argument("layers", Object.fromEntries(layers.map(([name, layer]) => [name, new Code(layer)])))
    : "",
  sections.size > 0 ? argument("section_shapes", Object.fromEntries(sections)) : "",
].join("")})
`;
}

/** Undefined if plain JSON is of this type already. */
function shapeOf(type: PythonType, declarations: Declarations): Shape | undefined {
  if (!holdsModel(type, declarations) && !partsOf(type, declarations).some(isInteger)) return undefined;
  switch (type.kind) {
    case "named":
      return { ref: type.name };
    case "list":
      return { items: shapeOf(type.of, declarations) };
    case "dict":
      return { others: shapeOf(type.of, declarations) };
    case "union": {
      const pairs = type.branches.map((branch) => [branch.schema, shapeOf(branch.type, declarations) ?? {}]);
      return { union: pairs.map((pair) => new Code(`(${pair.map(literal).join(", ")})`)) };
    }
    default:
      return { integer: true };
  }
}

function isInteger(type: PythonType): boolean {
  if (type.kind === "literal") return type.values.some((value) => typeof value === "number");
  return type.kind === "builtin" && type.name === "int";
}
