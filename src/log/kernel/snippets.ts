// Short forms for the kernel's text. `$at` is always the position being read.

export const int = (value: number): string => `(i32.const ${value})`;
export const char = (character: string): string => int(character.charCodeAt(0));
export const get = (name: string): string => `(local.get $${name})`;
export const set = (name: string, value: string): string => `(local.set $${name} ${value})`;
export const add = (name: string, amount: number | string): string =>
  set(name, `(i32.add ${get(name)} ${typeof amount === "number" ? int(amount) : amount})`);

/** The i32 at an offset from an address. */
export const load = (offset: number, address = int(0)): string => `(i32.load offset=${offset} ${address})`;
export const store = (offset: number, address: string, value: string): string =>
  `(i32.store offset=${offset} ${address} ${value})`;
export const increment = (offset: number, address = int(0)): string =>
  store(offset, address, `(i32.add ${load(offset, address)} ${int(1)})`);

export const byte = (ahead = 0): string => `(i32.load8_u offset=${ahead} ${get("at")})`;
export const byteIs = (character: string, ahead = 0): string => `(i32.eq ${byte(ahead)} ${char(character)})`;
export const isBetween = (value: string, low: string, high: string): string =>
  `(i32.le_u (i32.sub ${value} ${char(low)}) ${int(high.charCodeAt(0) - low.charCodeAt(0))})`;
export const isDigit = isBetween(byte(), "0", "9");

export const failIf = (condition: string): string => `(if ${condition} (then (return ${int(0)})))`;
export const failUnless = (condition: string): string => failIf(`(i32.eqz ${condition})`);
/** Moves on to where a call says, or fails if it did. */
export const moveBy = (call: string): string => failUnless(`(local.tee $at ${call})`);
export const skipWhile = (condition: string): string =>
  `(if ${condition} (then (loop $skip ${add("at", 1)} (br_if $skip ${condition}))))`;
const isBlank = `(i32.le_u ${byte()} ${char(" ")})`;
/** None or one space is usual, and costs no call. */
export const skipSpaces = `(if ${isBlank} (then
  ${add("at", byteIs(" "))}
  (if ${isBlank} (then ${set("at", `(call $blanks ${get("at")})`)}))))`;
export const isOneOf = (characters: string, ahead = 0): string =>
  [...characters].map((character) => byteIs(character, ahead)).reduce((a, b) => `(i32.or ${a} ${b})`);
