// The kernel's JSON checker. Each function takes a position and returns the one after what it checked, or 0.
// It need not accept all that is valid, since a line that it refuses goes to the plain parser. A zero byte ends the
// window, and nothing accepts one, so no loop checks for the end.
import { MAX_DEPTH } from "../limits.js";
import { FIELDS, FieldSlot, Question, State } from "./memory-layout.js";
import {
  add,
  byte,
  byteIs,
  char,
  failIf,
  failUnless,
  get,
  increment,
  int,
  isBetween,
  isDigit,
  isOneOf,
  load,
  moveBy,
  set,
  skipSpaces,
  skipWhile,
  store,
} from "./snippets.js";

const word = (text: string): string => int(Buffer.from(text).readInt32LE());
const digits = `${failUnless(isDigit)} ${skipWhile(isDigit)}`;
const isHex = (ahead: number): string =>
  `(i32.or ${isBetween(byte(ahead), "0", "9")} ${isBetween(`(i32.or ${byte(ahead)} ${int(0x20)})`, "a", "f")})`;

/** From an opening quote to just past the closing one, 16 bytes at a time. It is written out where it is used, for speed. */
const STRING = `
  ${add("at", 1)}
  (loop $string
    ${set("chunk", `(v128.load ${get("at")})`)}
    (local.set $stops (i8x16.bitmask (v128.or
      (i8x16.le_u ${get("chunk")} (i8x16.splat ${int(0x1f)}))
      (v128.or
        (i8x16.eq ${get("chunk")} (i8x16.splat ${char('"')}))
        (i8x16.eq ${get("chunk")} (i8x16.splat ${char("\\")}))))))
    (if (i32.eqz ${get("stops")}) (then ${add("at", 16)} (br $string)))
    ${add("at", `(i32.ctz ${get("stops")})`)}
    (if (i32.ne ${byte()} ${char('"')}) (then ${moveBy(`(call $escape ${get("at")})`)} (br $string))))
  ${add("at", 1)}`;

/** After a value: returns at the closing character, else steps over the comma. */
const closeOrComma = (close: string): string => `
  (if (i32.ne ${byte()} ${char(",")}) (then
    ${skipSpaces}
    (if ${byteIs(close)} (then (return (i32.add ${get("at")} ${int(1)}))))
    ${failUnless(byteIs(","))}))
  ${add("at", 1)}
  ${skipSpaces}`;

const open = (close: string): string => `
  ${failIf(`(i32.gt_u ${get("depth")} ${int(MAX_DEPTH)})`)}
  ${add("depth", 1)}
  ${add("at", 1)}
  ${skipSpaces}
  (if ${byteIs(close)} (then (return (i32.add ${get("at")} ${int(1)}))))`;

export const JSON_SOURCE = `
;; It stays on a line break before a "{" in the first column, which begins another record.
(func $blanks (param $at i32) (result i32)
  (loop $lines
    ${skipWhile(isOneOf(" \t\r"))}
    (if (i32.and ${byteIs("\n")} (i32.eqz ${byteIs("{", 1)})) (then
      ${increment(State.breaks)}
      ${add("at", 1)}
      (br $lines))))
  ${get("at")})

(func $escape (param $at i32) (result i32)
  ${failUnless(byteIs("\\"))}
  (if ${isOneOf('"\\/bfnrt', 1)}
    (then (return (i32.add ${get("at")} ${int(2)}))))
  ${failUnless(byteIs("u", 1))}
  ${failUnless(`(i32.and (i32.and ${isHex(2)} ${isHex(3)}) (i32.and ${isHex(4)} ${isHex(5)}))`)}
  (i32.add ${get("at")} ${int(6)}))

;; A number, true, false, null, or one of Python's NaN and Infinity.
(func $scalar (param $at i32) (result i32) (local $word i32)
  ${add("at", byteIs("-"))}
  (if ${isDigit} (then
    (if ${byteIs("0")} (then ${add("at", 1)}) (else ${skipWhile(isDigit)}))
    (if ${byteIs(".")} (then ${add("at", 1)} ${digits}))
    (if (i32.eq (i32.or ${byte()} ${int(0x20)}) ${char("e")}) (then
      ${add("at", 1)}
      ${add("at", `(i32.or ${byteIs("+")} ${byteIs("-")})`)}
      ${digits}))
    (return ${get("at")})))
  ${set("word", load(0, get("at")))}
  (if (i32.and (i32.eq ${get("word")} ${word("Infi")}) (i32.eq ${load(4, get("at"))} ${word("nity")}))
    (then (return (i32.add ${get("at")} ${int(8)}))))
  ${failIf(`(i32.eq (i32.load8_u (i32.sub ${get("at")} ${int(1)})) ${char("-")})`)}
  (if (i32.or (i32.eq ${get("word")} ${word("true")}) (i32.eq ${get("word")} ${word("null")}))
    (then (return (i32.add ${get("at")} ${int(4)}))))
  (if (i32.and (i32.eq ${get("word")} ${word("fals")}) ${byteIs("e", 4)})
    (then (return (i32.add ${get("at")} ${int(5)}))))
  ${failUnless(`(i32.eq (i32.and ${get("word")} ${int(0xffffff)}) ${word("NaN\0")})`)}
  (i32.add ${get("at")} ${int(3)}))

(func $array (param $at i32) (param $depth i32) (result i32) (local $chunk v128) (local $stops i32)
  ${open("]")}
  (loop $items
    (block $checked
      (if ${byteIs('"')} (then ${STRING} (br $checked)))
      (if ${byteIs("{")} (then ${moveBy(`(call $object ${get("at")} ${get("depth")} ${int(0)})`)} (br $checked)))
      (if ${byteIs("[")} (then ${moveBy(`(call $array ${get("at")} ${get("depth")})`)} (br $checked)))
      ${moveBy(`(call $scalar ${get("at")})`)})
    ${closeOrComma("]")}
    (br $items))
  ${int(0)})

;; Unless $parent is 0, each key is looked up under it, and the values that may have a role are offered for it.
(func $object (param $at i32) (param $depth i32) (param $parent i32) (result i32)
  (local $chunk v128) (local $stops i32) (local $start i32) (local $field i32)
  ${open("}")}
  (loop $members
    ${failUnless(byteIs('"'))}
    ${set("start", get("at"))}
    ${STRING}
    ${set("field", int(FIELDS))}
    (if ${get("parent")} (then
      ${set("field", `(call $ask (i32.add ${get("parent")} ${int(Question.child)}) ${get("start")} ${get("at")})`)}
      (if (i32.ne ${get("field")} ${int(FIELDS)}) (then
        ${failUnless(get("field"))}
        ;; Of two equal keys the last counts, with all that is under it. The plain parser sees to that.
        ${failIf(`(i32.eq ${load(FieldSlot.record, get("field"))} ${load(State.record)})`)}
        ${store(FieldSlot.record, get("field"), load(State.record))}))))
    (if (i32.ne ${byte()} ${char(":")}) (then ${skipSpaces} ${failUnless(byteIs(":"))}))
    ${add("at", 1)}
    ${skipSpaces}

    ${set("start", get("at"))}
    (block $done
      (block $checked
        (if ${byteIs('"')} (then ${STRING} (br $checked)))
        (if ${byteIs("{")} (then
          ${set("field", `(select ${get("field")} ${int(0)} ${load(FieldSlot.hasChildren, get("field"))})`)}
          ${moveBy(`(call $object ${get("at")} ${get("depth")} ${get("field")})`)}
          (br $done)))
        (if ${byteIs("[")} (then ${moveBy(`(call $array ${get("at")} ${get("depth")})`)} (br $checked)))
        ${moveBy(`(call $scalar ${get("at")})`)})
      (if (i32.or ${load(FieldSlot.roles, get("field"))} ${load(FieldSlot.signal, get("field"))})
        (then (call $offer ${get("field")} ${get("start")} ${get("at")}))))
    ${closeOrComma("}")}
    (br $members))
  ${int(0)})`;
