import { attributeNames } from "./attribute-names.js";
import {
  type AliasDeclaration,
  holdsModel,
  type ModelDeclaration,
  type ModelField,
  NONE,
  partsOf,
  type PythonType,
} from "./python-type.js";
import { classSource, docstring, Imports, literal, type Module } from "./source-text.js";
import type { ValueTypes } from "./value-types.js";

/** What a field would hide: pydantic's own attributes, and the names that annotations use. */
const NOT_FOR_FIELDS = `construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json
  update_forward_refs validate model_computed_fields model_config model_construct model_copy model_dump model_dump_json
  model_extra model_fields model_fields_set model_json_schema model_parametrized_name model_post_init model_rebuild
  model_validate model_validate_json model_validate_strings mro register
  Any Config Field Literal bool float int list str`.split(/\s+/);

/** `models.py`. */
export function modelsModule(types: ValueTypes): Module {
  return new ModelsFile(types).module();
}

class ModelsFile {
  private readonly types: ValueTypes;
  private readonly imports = new Imports();
  private readonly notForFields: Set<string>;
  private readonly aliases = new Map<string, string>();

  constructor(types: ValueTypes) {
    this.types = types;
    this.notForFields = new Set([...NOT_FOR_FIELDS, ...types.declarations.keys()]);
  }

  /** Aliases come last: they are evaluated on import, and the annotations in classes are not. */
  module(): Module {
    const { declarations, inputs } = this.types;
    const classes: string[] = [];
    for (const [name, declared] of declarations) {
      if (declared.kind === "model") classes.push(this.model(name, declared));
      else this.addAlias(name, declared, false);
    }
    const read = [...this.aliases.values()].join("\n");
    this.aliases.clear();
    for (const name of inputs.keys()) {
      const declared = declarations.get(name);
      const type: PythonType = declared?.kind === "alias" ? declared.type : { kind: "named", name };
      this.addAlias(name, { kind: "alias", about: [], type }, true);
    }
    const written =
      inputs.size > 0 && `# What writes take: a dict will do for any model.\n${[...this.aliases.values()].join("")}`;
    const aliases = [read, written].filter(Boolean).join("\n");
    const sections = [this.imports.source(), ...classes, aliases].filter(Boolean);
    return {
      source: `"""The values of the fleet's pieces and events."""\n\n${sections.join("\n\n")}`,
      exported: [...declarations.keys(), ...inputs.values()],
    };
  }

  private model(name: string, { about, fields }: ModelDeclaration): string {
    const keys = fields.map((field) => field.key);
    const attributes = attributeNames(keys, this.notForFields, "field");
    const members = fields.map((field) => this.field(attributes.get(field.key) ?? "", field));
    const nullable = fields.filter((field) => field.nullable && !field.required);
    if (nullable.length > 0) {
      const names = nullable.map((field) => literal(attributes.get(field.key)));
      members.push(`\n    __nullable__ = (${names.join(", ")}${names.length === 1 ? "," : ""})\n`);
    }
    return classSource(`${name}(${this.imports.use(".runtime.model", "Model")})`, about, members);
  }

  private field(attribute: string, { key, type, required, description }: ModelField): string {
    let value = required ? "" : " = None";
    if (attribute !== key) {
      // With `alias`, type checkers would want the key itself as the constructor's keyword.
      const aliases = `validation_alias=${literal(key)}, serialization_alias=${literal(key)}`;
      value = ` = ${this.imports.use("pydantic", "Field")}(${required ? "" : "default=None, "}${aliases})`;
    }
    const annotation = this.annotation(required ? [type] : [type, NONE], false);
    return `    ${attribute}: ${annotation}${value}\n${docstring([description], "    ")}`;
  }

  /** Adds the aliases that it needs before it. None is a string, which `typing.get_type_hints` could not resolve. */
  private addAlias(name: string, { about, type }: AliasDeclaration, input: boolean): void {
    const alias = input ? this.types.inputs.get(name) : name;
    if (alias === undefined || this.aliases.has(alias)) return;
    const annotation = this.annotation([type], input);
    if (this.isRecursive(name)) {
      const checked = `    ${alias}: ${this.typeAlias()} = ${literal(annotation)}\n${docstring(about, "    ")}`;
      const evaluated = `    # pydantic cannot follow an alias that holds itself.\n    ${alias} = ${this.any()}\n`;
      this.aliases.set(alias, `if ${this.imports.use("typing", "TYPE_CHECKING")}:\n${checked}else:\n${evaluated}`);
      return;
    }
    for (const part of partsOf(type, this.types.declarations)) {
      const needed = part.kind === "named" ? this.types.declarations.get(part.name) : undefined;
      if (part.kind === "named" && needed?.kind === "alias")
        this.addAlias(part.name, input ? { ...needed, about: [] } : needed, input);
    }
    this.aliases.set(alias, `${alias}: ${this.typeAlias()} = ${annotation}\n${docstring(about)}`);
  }

  private isRecursive(name: string): boolean {
    const declared = this.types.declarations.get(name);
    const parts = declared?.kind === "alias" ? partsOf(declared.type, this.types.declarations) : [];
    return parts.some((part) => part.kind === "named" && part.name === name);
  }

  /** The union of some types. As an `input`, it allows dicts for models. */
  private annotation(types: PythonType[], input: boolean): string {
    const alternatives = types.flatMap((type) => this.alternativesOf(type));
    if (alternatives.some((type) => type.kind === "any")) return this.any();
    const values = new Set(alternatives.flatMap((type) => (type.kind === "literal" ? type.values : [])));
    const texts = new Set(alternatives.flatMap((type) => this.spelt(type, input)));
    const none = texts.delete("None") ? ["None"] : [];
    const literals = values.size > 0 ? [this.imports.use("typing", "Literal") + literal([...values])] : [];
    return [...literals, ...texts, ...none].join(" | ");
  }

  /** An alias of None is spelt out, since `None | None` cannot be evaluated. */
  private alternativesOf(type: PythonType): PythonType[] {
    if (type.kind === "union") return type.branches.flatMap((branch) => this.alternativesOf(branch.type));
    const declared = type.kind === "named" ? this.types.declarations.get(type.name) : undefined;
    const aliased = declared?.kind === "alias" ? this.alternativesOf(declared.type) : [type];
    return aliased.every((each) => each.kind === "builtin" && each.name === "None") ? [NONE] : [type];
  }

  private spelt(type: PythonType, input: boolean): string[] {
    const loose = input && holdsModel(type, this.types.declarations);
    const abstract = (name: string): string => this.imports.use("collections.abc", name);
    switch (type.kind) {
      case "builtin":
        return [type.name];
      case "list":
        return [`${loose ? abstract("Sequence") : "list"}[${this.annotation([type.of], loose)}]`];
      case "dict":
        return [`${loose ? abstract("Mapping") : "dict"}[str, ${this.annotation([type.of], loose)}]`];
      case "named":
        if (!loose) return [type.name];
        if (this.types.declarations.get(type.name)?.kind === "alias") return [this.types.inputs.get(type.name) ?? ""];
        return [type.name, `${abstract("Mapping")}[str, ${this.any()}]`];
      default:
        return [];
    }
  }

  private any(): string {
    return this.imports.use("typing", "Any");
  }

  private typeAlias(): string {
    return this.imports.use("typing", "TypeAlias");
  }
}
