import { isImplied, type PieceManifest } from "../../runtime/typescript/manifest.js";
import type { Generation } from "../language.js";
import type { PythonParts } from "../sections/section-code.js";
import type { TypeNames } from "../type-names.js";
import { whereabouts } from "../whereabouts.js";
import { isPlainName } from "./attribute-names.js";
import { sectionAliases, sectionMembers } from "./section-types.js";
import { classSource, docstring, Imports, literal, type Module } from "./source-text.js";
import type { ValueTypes } from "./value-types.js";

const ACCESSORS = [
  "ReadablePiece",
  "RestorablePiece",
  "SingleWriterPiece",
  "LockedPiece",
  "VersionedPiece",
  "AppendOnlyPiece",
  "Collection",
];

/** The names that the state classes use, and a piece's attribute would hide. */
export const NOT_FOR_PIECES = new Set(ACCESSORS.flatMap((name) => [name, `Async${name}`]));

type Flavour = PythonParts["flavour"];

export interface AgentsFileParts {
  generation: Generation;
  types: ValueTypes;
  names: TypeNames;
  /** Each piece's attribute. */
  attributes: ReadonlyMap<string, string>;
}

/** `agents.py` or `async_agents.py`: which agent sees which pieces, with which calls. */
export function agentsModule(parts: AgentsFileParts, flavour: Flavour): Module {
  return new AgentsFile(parts, flavour).module();
}

/** The names of an agent's types. */
interface Handles {
  agent: string;
  state: string;
  /** What its `run()` gives. */
  invocation: string;
  /** What its `start()` gives. */
  started: string;
}

class AgentsFile {
  private readonly parts: AgentsFileParts;
  private readonly flavour: Flavour;
  private readonly imports = new Imports();

  constructor(parts: AgentsFileParts, flavour: Flavour) {
    this.parts = parts;
    this.flavour = flavour;
  }

  module(): Module {
    const { flavour, parts } = this;
    const { agents } = parts.generation.manifest;
    const claim = (suffix: string): string[] => agents.map((agent) => parts.names.claim(`${flavour} ${agent}`, suffix));
    const [states, invocations, started] = [claim("State"), claim("Invocation"), claim("StartedInvocation")];
    const handles = agents.map((agent, index) => ({
      agent,
      state: states[index] ?? "",
      invocation: invocations[index] ?? "",
      started: started[index] ?? "",
    }));
    const aliases = flavour ? new Map<string, string>() : sectionAliases(this.code(), parts.names);
    const sections = [
      Array.from(aliases, ([name, type]) => `${name}: ${this.typing("TypeAlias")} = ${type}\n`).join(""),
      ...handles.map(({ agent, state }) => this.stateClass(agent, state)),
      this.eventsClass(),
      flavour ? "" : this.fieldsClass(),
      ...handles.flatMap((each) => this.invocationTypes(each)),
      this.fleetClass(handles),
    ];
    const exported = [
      ...aliases.keys(),
      ...states,
      ...invocations,
      ...started,
      `${flavour}Events`,
      `${flavour}Fleet`,
      ...(flavour ? [] : ["EventFields"]),
    ];
    const about = `"""Which agent sees which pieces, with which ${flavour ? "asyncio" : "blocking"} calls."""\n`;
    return { source: [`${about}\n${this.imports.source()}`, ...sections.filter(Boolean)].join("\n\n"), exported };
  }

  private stateClass(agent: string, name: string): string {
    const { spec, manifest } = this.parts.generation;
    const members = manifest.pieces
      .filter((piece) => !isImplied(piece.name) && piece.readers.includes(agent))
      .map((piece) => {
        const type = this.accessorType(piece, agent);
        const about = docstring([spec.state[piece.name]?.description, whereabouts(piece)], "    ");
        return `    ${this.parts.attributes.get(piece.name)}: ${type}\n${about}`;
      });
    const base = this.imports.use(".runtime.opened_fleet", "State");
    return classSource(`${name}(${base})`, [spec.agents[agent]?.description], members);
  }

  private accessorType(piece: PieceManifest, agent: string): string {
    const { read = "", written = "" } = this.parts.types.pieces.get(piece.name) ?? {};
    const [value, input] = [this.model(read), this.input(written)];
    const [accessor = "", ...parameters] = {
      "read-only": ["ReadablePiece", value],
      "single-writer": ["SingleWriterPiece", value, input],
      locked: ["LockedPiece", value, input, piece.initial === undefined ? `${value} | None` : value],
      versioned: ["VersionedPiece", value, input],
      "append-only": ["AppendOnlyPiece", value, input],
    }[piece.writers.includes(agent) ? piece.concurrency : "read-only"];
    const generic = piece.restorers?.includes(agent)
      ? this.imports.use(".runtime.restorable", `${this.flavour}RestorablePiece`)
      : this.runtime("pieces", accessor);
    const type = `${generic}[${parameters.join(", ")}]`;
    return piece.file.includes("{name}") ? `${this.runtime("pieces", "Collection")}[${type}, ${value}]` : type;
  }

  /** Like the state classes, they are only for type checkers: at run time every agent's `me` is of one class. */
  private invocationTypes({ agent, state, invocation, started }: Handles): string[] {
    const base = (name: string): string => `${this.runtime("fleet", name)}[${state}, ${this.flavour}Events]`;
    const { members, classes } = sectionMembers(this.code(), agent, this.parts.names);
    if (members.length === 0) {
      const alias = (name: string, type: string): string => `${name}: ${this.typing("TypeAlias")} = ${type}\n`;
      return [alias(invocation, base("Invocation")) + alias(started, base("StartedInvocation"))];
    }
    return [
      ...classes,
      classSource(`${invocation}(${base("Invocation")})`, [], members),
      classSource(`${started}(${invocation}, ${base("StartedInvocation")})`, [], []),
    ];
  }

  private code(): PythonParts {
    const { generation, types } = this.parts;
    return {
      spec: generation.spec,
      manifest: generation.manifest,
      flavour: this.flavour,
      type: (key) => this.model(types.sections.get(key) ?? key),
      input: (key) => this.input(types.sections.get(key) ?? key),
      typing: (name) => this.typing(name),
      runtime: (module, name) => {
        this.imports.use(".runtime", `${module} as _${module}`);
        return `_${module}.${name}`;
      },
    };
  }

  private eventsClass(): string {
    const { generation, types } = this.parts;
    const attach = `*, attach: ${this.imports.use(".runtime.event_types", "Attachments")} | None = None`;
    const emit = (type: string, payload: string, about?: string): string => {
      const body = docstring([about], "        ");
      const signature = `def emit(self, type: ${type}, payload: ${payload}, ${attach}) -> None:`;
      return `    ${this.flavour ? "async " : ""}${signature}${body ? `\n${body}` : " ...\n"}`;
    };
    const declared = [...types.payloads].map(([name, type]) => {
      const { description, schema } = generation.spec.events.types[name] ?? {};
      const payload = this.input(type) + (schema === undefined ? " = ..." : "");
      return emit(this.typing("Literal") + literal([name]), payload, description);
    });
    const methods = declared.length > 0 ? this.overloaded(declared) : [emit("str", "object = ...")];
    return classSource(`${this.flavour}Events(${this.typing("Protocol")})`, [], methods);
  }

  private fieldsClass(): string {
    const fields = [...this.parts.types.fields].map(([name, type]) => [name, this.input(type)] as const);
    const typedDict = this.typing("TypedDict");
    if (fields.every(([name]) => isPlainName(name))) {
      const members = fields.map(([name, type]) => `    ${name}: ${type}\n`);
      return classSource(
        `EventFields(${typedDict}, total=False)`,
        ["Extras that go on each of an agent's events."],
        members,
      );
    }
    const members = fields.map(([name, type]) => `${literal(name)}: ${type}`);
    return `EventFields = ${typedDict}("EventFields", {${members.join(", ")}}, total=False)\n`;
  }

  private fleetClass(handles: Handles[]): string {
    const { flavour } = this;
    const fields = flavour ? this.imports.use(".agents", "EventFields") : "EventFields";
    const signature = (name: string, invocation: string, started: string): string =>
      `    def agent(self, name: ${name}, *, fields: ${fields} | None = None)` +
      ` -> ${this.runtime("fleet", "Agent")}[${invocation}, ${started}]:`;
    const typed = handles.map(({ agent, invocation, started }) =>
      signature(this.typing("Literal") + literal([agent]), invocation, started),
    );
    const overloads = typed.length > 1 ? this.overloaded(typed.map((each) => `${each} ...\n`)) : [];
    const implemented = typed.length === 1 ? typed[0] : signature("str", this.typing("Any"), this.typing("Any"));
    const methods = [...overloads, `${implemented}\n        return self._agent(name, fields)\n`];
    return classSource(`${flavour}Fleet(${this.runtime("fleet", "FleetHandle")})`, [], methods);
  }

  private overloaded(methods: string[]): string[] {
    return methods.length > 1 ? methods.map((method) => `    @${this.typing("overload")}\n${method}`) : methods;
  }

  /** The underscore keeps a piece called `models` from hiding the module. */
  private model(name: string): string {
    this.imports.use(".", "models as _models");
    return `_models.${name}`;
  }

  private input(name: string): string {
    return this.model(this.parts.types.inputs.get(name) ?? name);
  }

  private runtime(module: string, name: string): string {
    return this.imports.use(`.runtime.${this.flavour ? "async_" : ""}${module}`, this.flavour + name);
  }

  private typing(name: string): string {
    return this.imports.use("typing", name);
  }
}
