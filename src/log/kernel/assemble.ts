// Assembles the small part of WebAssembly's text format that the kernel is written in, so that the kernel is source
// like any other and the build needs no tool for it. Instructions are in folded form, and everything is named.

type Expression = string | Expression[];

const TYPES: Record<string, number> = { i32: 0x7f, i64: 0x7e, v128: 0x7b };
const SIMD = 0xfd;
// prettier-ignore
const OPCODES: Record<string, number[]> = {
  "block": [0x02], "loop": [0x03], "br": [0x0c], "br_if": [0x0d], "return": [0x0f], "call": [0x10], "select": [0x1b],
  "local.get": [0x20], "local.set": [0x21], "local.tee": [0x22], "i32.const": [0x41], "i64.const": [0x42],
  "i32.load": [0x28], "i64.load": [0x29], "i32.load8_u": [0x2d],
  "i32.store": [0x36], "i64.store": [0x37], "f64.store": [0x39], "i32.store8": [0x3a], "i32.store16": [0x3b],
  "i32.eqz": [0x45], "i64.eqz": [0x50], "i32.eq": [0x46], "i32.ne": [0x47],
  "i32.lt_u": [0x49], "i32.gt_u": [0x4b], "i32.le_u": [0x4d], "i32.ge_u": [0x4f],
  "i32.ctz": [0x68], "i32.add": [0x6a], "i32.sub": [0x6b], "i32.mul": [0x6c],
  "i32.and": [0x71], "i32.or": [0x72], "i32.shl": [0x74],
  "i64.add": [0x7c], "i64.mul": [0x7e], "i64.xor": [0x85], "i64.shr_u": [0x88],
  "i32.wrap_i64": [0xa7], "i64.extend_i32_s": [0xac], "i64.extend_i32_u": [0xad], "f64.convert_i64_s": [0xb9],
  "v128.load": [SIMD, 0x00], "v128.store": [SIMD, 0x0b], "i8x16.splat": [SIMD, 0x0f],
  "i64x2.extract_lane": [SIMD, 0x1d], "i8x16.eq": [SIMD, 0x23], "i8x16.le_u": [SIMD, 0x2a],
  "v128.and": [SIMD, 0x4e], "v128.or": [SIMD, 0x50], "v128.xor": [SIMD, 0x51],
  "v128.any_true": [SIMD, 0x53], "i8x16.bitmask": [SIMD, 0x64],
  "f32x4.add": [SIMD, 0xe4, 0x01], "f32x4.mul": [SIMD, 0xe6, 0x01],
};
const [IF, ELSE, END, NO_RESULT] = [0x04, 0x05, 0x0b, 0x40];

interface Scope {
  functions: string[];
  locals: string[];
  /** The innermost first. */
  labels: string[];
}

/** Takes a `module` of function imports, one `memory`, and functions. The memory is exported as `memory`. */
export function assemble(source: string): Uint8Array {
  const module = parse(source);
  const imports = partsOf(module, "import");
  const defined = partsOf(module, "func");
  const all = [...imports.map((entry) => entry[3] as Expression[]), ...defined];
  const functions = all.map((definition) => definition[1] as string);
  const pages = Number(partsOf(module, "memory")[0]![1]);

  const exports = all.flatMap((definition, index) =>
    partsOf(definition, "export").map(([, name]) => [...text(name!), 0x00, ...unsigned(index)]),
  );
  return Uint8Array.from([
    ...Buffer.from("\0asm\x01\0\0\0", "latin1"),
    ...section(1, all.map(signature)),
    ...section(
      2,
      imports.map(([, from, name], index) => [...text(from!), ...text(name!), 0x00, index]),
    ),
    ...section(
      3,
      defined.map((_, index) => [imports.length + index]),
    ),
    ...section(5, [[0x00, ...unsigned(pages)]]),
    ...section(7, [...exports, [...text("memory"), 0x02, 0]]),
    ...section(
      10,
      defined.map((definition) => sized(body(definition, functions))),
    ),
  ]);
}

function parse(source: string): Expression[] {
  const open: Expression[][] = [[]];
  for (const token of source.replace(/;;.*/g, "").match(/[()]|[^\s()]+/g) ?? []) {
    if (token === "(") open.push([]);
    else if (token === ")") open.at(-2)!.push(open.pop()!);
    else open.at(-1)!.push(token);
  }
  return open[0]![0] as Expression[];
}

function partsOf(parent: Expression[], ...keywords: string[]): Expression[][] {
  return parent.filter((part): part is Expression[] => Array.isArray(part) && keywords.includes(part[0] as string));
}

function typesOf(definition: Expression[], keyword: string): number[][] {
  return partsOf(definition, keyword).map((part) => [TYPES[part.at(-1) as string]!]);
}

function signature(definition: Expression[]): number[] {
  return [0x60, ...vector(typesOf(definition, "param")), ...vector(typesOf(definition, "result"))];
}

function body(definition: Expression[], functions: string[]): number[] {
  const locals = partsOf(definition, "param", "local").map((part) => part[1] as string);
  const header = partsOf(definition, "export", "param", "result", "local");
  const code = vector(typesOf(definition, "local").map((type) => [1, ...type]));
  for (const part of definition.slice(2 + header.length)) emit(part, { functions, locals, labels: [] }, code);
  return [...code, END];
}

function emit(expression: Expression, scope: Scope, code: number[]): void {
  const parts = expression as Expression[];
  const name = parts[0] as string;
  const immediate = typeof parts[1] === "string" ? parts[1] : "";
  const firstOperand = immediate ? 2 : 1;
  if (name === "if") {
    emit(parts[1]!, scope, code);
    code.push(IF, NO_RESULT);
    emitBlock(parts[2] as Expression[], "", scope, code);
    if (parts[3]) {
      code.push(ELSE);
      emitBlock(parts[3] as Expression[], "", scope, code);
    }
    code.push(END);
    return;
  }
  const opcode = OPCODES[name];
  if (!opcode) throw new Error(`The assembler does not know ${name}.`);
  if (name === "block" || name === "loop") {
    code.push(...opcode, NO_RESULT);
    emitBlock(parts, immediate, scope, code);
    code.push(END);
    return;
  }
  for (let index = firstOperand; index < parts.length; index++) emit(parts[index]!, scope, code);
  code.push(...opcode);
  code.push(...encodeImmediate(name, immediate, scope));
}

function emitBlock(parts: Expression[], label: string, scope: Scope, code: number[]): void {
  scope.labels.unshift(label);
  for (const part of parts) if (typeof part !== "string") emit(part, scope, code);
  scope.labels.shift();
}

function encodeImmediate(name: string, immediate: string, scope: Scope): number[] {
  if (name.includes(".load") || name.includes(".store"))
    return [0, ...unsigned(Number(immediate.slice("offset=".length)))];
  if (name.endsWith(".const")) return signed(BigInt(immediate));
  if (!immediate.startsWith("$")) return immediate ? [Number(immediate)] : [];
  const index = (name === "call" ? scope.functions : name.startsWith("br") ? scope.labels : scope.locals).indexOf(
    immediate,
  );
  if (index < 0) throw new Error(`${name} names ${immediate}, which is not defined.`);
  return unsigned(index);
}

function section(id: number, items: number[][]): number[] {
  return [id, ...sized(vector(items))];
}

function vector(items: number[][]): number[] {
  return unsigned(items.length).concat(...items);
}

function sized(bytes: number[]): number[] {
  return unsigned(bytes.length).concat(bytes);
}

function text(name: Expression): number[] {
  return sized([...Buffer.from((name as string).replaceAll('"', ""))]);
}

function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

function signed(value: bigint): number[] {
  const low = Number(value & 0x7fn);
  return value >= -64n && value < 64n ? [low] : [low | 0x80, ...signed(value >> 7n)];
}
