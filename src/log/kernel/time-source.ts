// The part of the kernel that reads the usual spellings of a time. Each function gives epoch ms, or 0, which leaves
// the matter to `parseTime`.
import { Ask, State } from "./memory-layout.js";
import { add, byte, byteIs, char, get, int, isBetween, isDigit, isOneOf, set, skipWhile, store } from "./snippets.js";

const NO = "(i64.const 0)";
const digit = (ahead: number): string => `(i32.sub ${byte(ahead)} ${char("0")})`;
const digitAt = (ahead: number): string => isBetween(byte(ahead), "0", "9");
const all = (...conditions: string[]): string => conditions.reduce((a, b) => `(i32.and ${a} ${b})`);
const demand = (condition: string): string => `(if (i32.eqz ${condition}) (then (return ${NO})))`;
const scaled = (value: string, factor: number, plus: string): string =>
  `(i32.add (i32.mul ${value} ${int(factor)}) ${plus})`;
const wideScaled = (wide: string, factor: number, plus: string): string =>
  `(i64.add (i64.mul ${wide} (i64.const ${factor})) (i64.extend_i32_s ${plus}))`;
const pair = (ahead: number): string => scaled(digit(ahead), 10, digit(ahead + 1));
const isPairUpTo = (ahead: number, most: number): string =>
  all(digitAt(ahead), digitAt(ahead + 1), `(i32.le_u ${pair(ahead)} ${int(most)})`);
const hasLeft = (bytes: number): string => `(i32.eq (i32.sub ${get("end")} ${get("at")}) ${int(bytes)})`;

/** Steps over a point and digits if they are there, and leaves the first three places in $ms. */
const fraction = (points: string): string => `
  (if ${all(isOneOf(points), digitAt(1))} (then
    ${set("ms", scaled(digit(1), 100, int(0)))}
    (if ${digitAt(2)} (then
      ${add("ms", scaled(digit(2), 10, int(0)))}
      (if ${digitAt(3)} (then ${add("ms", digit(3))}))))
    ${add("at", 2)}
    ${skipWhile(isDigit)}))`;

const lower = (ahead: number): string => `(i32.or ${byte(ahead)} ${int(0x20)})`;
const spells = (letters: string): string =>
  all(...[...letters].map((letter, index) => `(i32.eq ${lower(index + 1)} ${char(letter)})`));
/** After a space, what could still belong to the time. */
const MAY_GO_ON = [...["am", "pm", "z", "ut", "gm"].map(spells), all(isOneOf("+-", 1), digitAt(2))].reduce(
  (a, b) => `(i32.or ${a} ${b})`,
);

export const TIME_SOURCE = `
;; The time that a logger put at the start of a line.
(func $prefixTime (param $at i32) (result i64) (local $start i32) (local $isIso i32)
  ${add("at", byteIs("["))}
  ${set("start", get("at"))}
  ${set("isIso", byteIs("-", 4))}
  ${add("at", `(select ${int(19)} ${int(10)} ${get("isIso")})`)}
  ${skipWhile(`(i32.or ${isDigit} ${isOneOf(".,:+-Z")})`)}
  ${demand(isOneOf(" \t]{"))}
  ${demand(`(i32.eqz ${all(byteIs(" "), MAY_GO_ON)})`)}
  (if ${get("isIso")} (then (return (call $iso ${get("start")} ${get("at")}))))
  (call $epoch ${get("start")} ${get("at")}))

;; $at and $end are those of a JSON value.
(func $time (param $at i32) (param $end i32) (result i64)
  (if ${byteIs('"')} (then
    ${add("at", 1)}
    ${add("end", -1)}
    (if ${byteIs("-", 4)} (then (return (call $iso ${get("at")} ${get("end")}))))))
  (call $epoch ${get("at")} ${get("end")}))

(func $iso (param $at i32) (param $end i32) (result i64)
  (local $day i32) (local $seconds i32) (local $ms i32) (local $zone i32)
  ${demand(`(i32.ge_u ${get("end")} (i32.add ${get("at")} ${int(19)}))`)}
  ${demand(all(`(i32.or ${byteIs("T", 10)} ${byteIs(" ", 10)})`, byteIs(":", 13), byteIs(":", 16)))}
  ${demand(all(isPairUpTo(11, 23), isPairUpTo(14, 59), isPairUpTo(17, 59)))}
  ${demand(`(local.tee $day (call $ask ${int(Ask.day)} ${get("at")} (i32.add ${get("at")} ${int(10)})))`)}
  ${set("seconds", scaled(scaled(pair(11), 60, pair(14)), 60, pair(17)))}
  ${add("at", 19)}
  ${fraction(".,")}
  (block $zoned
    (br_if $zoned ${all(hasLeft(1), byteIs("Z"))})
    (if ${hasLeft(0)} (then ${store(State.zoneless, int(0), int(1))} (br $zoned)))
    ${demand(all(hasLeft(6), `(i32.or ${byteIs("+")} ${byteIs("-")})`, byteIs(":", 3)))}
    ${demand(all(isPairUpTo(1, 99), isPairUpTo(4, 99)))}
    ${set("zone", scaled(pair(1), 60, pair(4)))}
    ${add("seconds", `(i32.mul ${get("zone")} (select ${int(-60)} ${int(60)} ${byteIs("+")}))`)})
  ${wideScaled(`(i64.extend_i32_s ${get("day")})`, 86_400_000, scaled(get("seconds"), 1000, get("ms")))})

(func $epoch (param $at i32) (param $end i32) (result i64) (local $digits i32) (local $ms i32) (local $leading i64)
  ${demand(isBetween(byte(), "1", "9"))}
  (loop $digit
    (if (i32.lt_u ${get("digits")} ${int(13)}) (then ${set("leading", wideScaled(get("leading"), 10, digit(0)))}))
    ${add("digits", 1)}
    ${add("at", 1)}
    (br_if $digit ${isDigit}))
  (if (i32.ne ${get("digits")} ${int(10)}) (then
    ${demand(hasLeft(0))}
    ${demand([13, 16, 19].map((count) => `(i32.eq ${get("digits")} ${int(count)})`).reduce((a, b) => `(i32.or ${a} ${b})`))}
    (return ${get("leading")})))
  ;; As a double, such a fraction may round up to the next millisecond.
  ${demand(`(i32.eqz ${all(`(i32.gt_u ${get("end")} (i32.add ${get("at")} ${int(6)}))`, byteIs("9", 4), byteIs("9", 5))})`)}
  ${fraction(".")}
  ${demand(hasLeft(0))}
  ${wideScaled(get("leading"), 1000, get("ms"))})`;
