import ts from "typescript";
import { packagePath } from "../../../src/base/package-path.js";
import type { Surface } from "./surface.js";

/** Adds all that can be reached from a module's exports: members, calls, their options and their results. */
export function addTypeScriptApi(surface: Surface, file: string): void {
  const program = ts.createProgram([file], {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2023.d.ts"],
    types: ["node"],
    typeRoots: [packagePath("node_modules", "@types")],
  });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!);
  const roots = exported.map((alias) => {
    const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    const isType = symbol.flags & ts.SymbolFlags.Type;
    return {
      name: alias.name,
      type: isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol),
    };
  });

  const isOurs = ({ declarations = [] }: ts.Symbol) =>
    declarations.every((node) => !node.getSourceFile().fileName.includes("node_modules"));
  const isPublic = ({ name, valueDeclaration: node }: ts.Symbol) =>
    !/^(#|__@)/.test(name) &&
    !(node && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier);

  function visit(path: string, type: ts.Type, above: ts.Type[], isInput: boolean): void {
    if (above.includes(type)) return;
    const within = [...above, type];
    if (type.flags & ts.TypeFlags.TypeParameter) return surface.has(path, "(generic)");
    if (type.isUnion())
      return type.types.forEach((branch) => visit(path, branch, within, isInput && type.types.length < 3));
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)))
      return surface.has(path, `(${checker.typeToString(type)})`);

    // An exported type is recorded once, under its own name.
    const root = above.length > 0 && roots.find((root) => root.type === type);
    if (root) return surface.has(path, `(${root.name})`);
    if (type.symbol && !isOurs(type.symbol) && !type.aliasSymbol?.name.match(/^(Omit|Partial|Pick|Readonly|Record)$/)) {
      surface.has(path, `(${type.symbol.name.replace("ReadonlyArray", "Array")})`);
      const [content] = checker.getTypeArguments(type as ts.TypeReference);
      if (content) visit(path, content, within, isInput);
      return;
    }

    for (const member of type.getProperties().filter(isOurs).filter(isPublic)) {
      surface.has(path, member.name);
      if (isInput && !(member.flags & ts.SymbolFlags.Optional)) surface.needs(path, member.name);
      visit(`${path}.${member.name}`, checker.getTypeOfSymbol(member), within, isInput);
    }
    for (const signature of type.getCallSignatures()) {
      signature.parameters.forEach((parameter, index) =>
        visit(`${path}($${index + 1})`, checker.getTypeOfSymbol(parameter), within, !isInput),
      );
      visit(`${path}()`, signature.getReturnType(), within, isInput);
    }
  }

  for (const { name, type } of roots) {
    surface.has("typescript", name);
    visit(`typescript ${name}`, type, [], false);
  }
}
