// The part of the kernel that fills a block's columns. It knows nothing of dialects: it asks JavaScript about each
// key and value that it has not seen, and remembers the answer.
import { RANK_BY_VALUE } from "../dialect/dialect.js";
import { COLUMN_STARTS, MAX_BLOCK_ROWS } from "../index/block.js";
import { MAX_PREFIX_BYTES } from "../records/record-splitter.js";
import {
  Ask,
  CACHE,
  CACHE_BITS,
  CACHE_PROBES,
  COLUMNS,
  Entry,
  FieldSlot,
  MASKS,
  MAX_CACHED_TEXT,
  Question,
  ROOT_FIELD,
  SIGNAL_BY_VALUE,
  State,
  Winner,
  WINNERS,
} from "./memory-layout.js";
import { add, byte, byteIs, char, get, increment, int, isOneOf, load, set, skipWhile, store } from "./snippets.js";

/** Beside a row's signals: its type stood in `event_type`. */
export const OWN_TYPE = 32;

/** The 16 bytes from `from` in the text, with those past its end as zeros. */
const chunkAt = (from: string): string => {
  const left = `(i32.sub ${get("length")} ${from})`;
  const kept = `(select ${left} ${int(16)} (i32.lt_u ${left} ${int(16)}))`;
  return `(v128.and (v128.load (i32.add ${get("at")} ${from})) (v128.load (i32.sub ${int(MASKS + 16)} ${kept})))`;
};
const differ = (a: string, b: string): string => `(v128.any_true (v128.xor ${a} ${b}))`;
const mix = (value: string): string =>
  set("hash", `(i64.mul (i64.xor ${get("hash")} ${value}) (i64.const 0x5851f42d4c957f2d))`);

const cell = (column: keyof typeof COLUMN_STARTS, bytes: number): string =>
  `offset=${COLUMNS + COLUMN_STARTS[column] * MAX_BLOCK_ROWS} (i32.mul ${get("row")} ${int(bytes)})`;
const winner = (role: number, part: number): number => WINNERS + role * Winner.bytes + part;

const recordName = (column: "agent" | "run" | "type", role: number): string => `
  ${set("id", int(0))}
  (if ${load(winner(role, Winner.rank))} (then
    ${set("field", load(winner(role, Winner.field)))}
    ${increment(FieldSlot.uses + role * 4, get("field"))}
    ${set("id", `(call $ask ${int(role)} ${load(winner(role, Winner.start))} ${load(winner(role, Winner.end))})`)}))
  (i32.store16 ${cell(column, 2)} ${get("id")})`;

/** The time starts as NaN, which means none. `$id` tells whether the record had one. */
const RECORD_TIME = `
  (i64.store ${cell("times", 8)} (i64.const 0x7ff8000000000000))
  ${set("id", load(State.times))}
  (if ${get("id")} (then
    ${set("time", `(call $time ${load(winner(0, Winner.start))} ${load(winner(0, Winner.end))})`)}
    (if (i64.eqz ${get("time")})
      (then ${set("id", `(call $learn ${int(Ask.time)} ${get("next")} ${get("end")})`)})
      (else
        (f64.store ${cell("times", 8)} (f64.convert_i64_s ${get("time")}))
        ${set("field", load(winner(0, Winner.field)))}
        ${increment(FieldSlot.uses, get("field"))}))))
  (if (i32.and (i32.eqz ${get("id")}) (i32.ne (i32.load8_u ${get("next")}) ${char("{")})) (then
    (f64.store ${cell("times", 8)} (f64.convert_i64_s (call $prefixTime ${get("next")})))))`;

/** Moves past a time and what follows it, up to the record. Only a time that gets used may count as having no zone. */
const SKIP_PREFIX = `
  (br_if $stop ${load(State.inArray)})
  ${set("id", load(State.zoneless))}
  ${set("time", `(call $prefixTime ${get("at")})`)}
  ${store(State.zoneless, int(0), get("id"))}
  (br_if $stop (i64.eqz ${get("time")}))
  ${skipWhile(`(i32.eqz ${isOneOf('{}"\n\0')})`)}
  (br_if $stop (i32.eqz (i32.and ${byteIs("{")} ${byteIs('"', 1)})))
  (br_if $stop (i32.ge_u (i32.sub ${get("at")} ${get("next")}) ${int(MAX_PREFIX_BYTES - 1)}))`;

/** Moves on to the next row. Outside an array, what follows on the line may show that the object is part of another. */
const SKIP_FILLER = `
  (if (i32.and ${byteIs("\n")} ${byteIs("{", 1)})
    (then ${increment(State.breaks)} ${add("at", 1)})
    (else
      ${skipWhile(isOneOf(" \t\r"))}
      (if (i32.ne ${byte()} ${char("{")}) (then
        ${skipWhile(isOneOf(" \t\r,"))}
        (br_if $stop (i32.eqz (i32.or ${byteIs("\n")} ${load(State.inArray)})))
        (loop $lineBreaks
          (if ${byteIs("\n")} (then
            ${increment(State.breaks)}
            ${add("at", 1)}
            ${skipWhile(isOneOf(" \t\r,"))}
            (br $lineBreaks))))))))`;

export const INDEX_SOURCE = `
;; The answer to a question about the text from $at up to $end, from the cache if it is there.
(func $ask (param $question i32) (param $at i32) (param $end i32) (result i32)
  (local $length i32) (local $tag i32) (local $head v128) (local $hash i64)
  (local $entry i32) (local $last i32) (local $from i32) (local $answer i32)
  ${set("length", `(i32.sub ${get("end")} ${get("at")})`)}
  (if (i32.gt_u ${get("length")} ${int(MAX_CACHED_TEXT)})
    (then (return (call $learn ${get("question")} ${get("at")} ${get("end")}))))
  ${set("tag", `(i32.or (i32.shl ${get("question")} ${int(8)}) ${get("length")})`)}
  ${set("head", chunkAt(int(0)))}
  ${set("hash", `(i64.extend_i32_u ${get("tag")})`)}
  ${mix(`(i64x2.extract_lane 0 ${get("head")})`)}
  ${mix(`(i64x2.extract_lane 1 ${get("head")})`)}
  (if (i32.gt_u ${get("length")} ${int(16)}) (then ${mix(`(i64.load (i32.sub ${get("end")} ${int(8)}))`)}))
  (local.set $entry (i32.add ${int(CACHE)}
    (i32.mul (i32.wrap_i64 (i64.shr_u ${get("hash")} (i64.const ${64 - CACHE_BITS}))) ${int(Entry.bytes)})))
  ${set("last", `(i32.add ${get("entry")} ${int((CACHE_PROBES - 1) * Entry.bytes)})`)}

  (loop $probe
    (block $other
      (br_if $other (i32.ne ${load(Entry.tag, get("entry"))} ${get("tag")}))
      (br_if $other ${differ(get("head"), `(v128.load offset=${Entry.text} ${get("entry")})`)})
      ${set("from", int(16))}
      (loop $rest
        (if (i32.ge_u ${get("from")} ${get("length")}) (then (return ${load(Entry.answer, get("entry"))})))
        (br_if $other ${differ(chunkAt(get("from")), `(v128.load offset=${Entry.text} (i32.add ${get("entry")} ${get("from")}))`)})
        ${add("from", 16)}
        (br $rest)))
    (if (i32.and (i32.ne ${load(Entry.tag, get("entry"))} ${int(0)}) (i32.ne ${get("entry")} ${get("last")}))
      (then ${add("entry", Entry.bytes)} (br $probe))))

  ;; $entry is now empty, or is the last that was tried and gives way.
  ${set("answer", `(call $learn ${get("question")} ${get("at")} ${get("end")})`)}
  ${store(Entry.tag, get("entry"), get("tag"))}
  ${store(Entry.answer, get("entry"), get("answer"))}
  ${set("from", int(0))}
  (loop $copy
    (v128.store offset=${Entry.text} (i32.add ${get("entry")} ${get("from")}) ${chunkAt(get("from"))})
    ${add("from", 16)}
    (br_if $copy (i32.lt_u ${get("from")} ${get("length")})))
  ${get("answer")})

;; Takes a value's signals, and makes it the winner of each role in which its field ranks best so far.
(func $offer (param $field i32) (param $at i32) (param $end i32)
  (local $roles i32) (local $role i32) (local $rank i32) (local $winner i32) (local $signal i32)
  ${set("signal", load(FieldSlot.signal, get("field")))}
  (if ${get("signal")} (then
    (if (i32.eq ${get("signal")} ${int(SIGNAL_BY_VALUE)}) (then
      ${set("signal", `(call $ask (i32.add ${get("field")} ${int(Question.signal)}) ${get("at")} ${get("end")})`)}))
    ${store(State.signals, int(0), `(i32.or ${load(State.signals)} ${get("signal")})`)}))

  ${set("roles", load(FieldSlot.roles, get("field")))}
  (loop $eachRole
    (if (i32.eqz ${get("roles")}) (then (return)))
    ${set("role", `(i32.ctz ${get("roles")})`)}
    ${set("roles", `(i32.and ${get("roles")} (i32.sub ${get("roles")} ${int(1)}))`)}
    ${set("rank", load(FieldSlot.ranks, `(i32.add ${get("field")} (i32.mul ${get("role")} ${int(4)}))`))}
    (if ${get("role")}
      ;; An array, true and false are not names.
      (then (br_if $eachRole (i32.or ${byteIs("[")} (i32.or ${byteIs("t")} ${byteIs("f")}))))
      (else
        (if (i32.eq ${get("rank")} ${int(RANK_BY_VALUE)})
          (then (br_if $eachRole (i32.eqz (i32.and ${byteIs("-", 5)} ${byteIs("-", 8)})))))
        ${increment(State.times)}))
    ${set("winner", `(i32.add ${int(WINNERS)} (i32.mul ${get("role")} ${int(Winner.bytes)}))`)}
    (br_if $eachRole (i32.le_u ${get("rank")} ${load(Winner.rank, get("winner"))}))
    ${store(Winner.rank, get("winner"), get("rank"))}
    ${store(Winner.field, get("winner"), get("field"))}
    ${store(Winner.start, get("winner"), get("at"))}
    ${store(Winner.end, get("winner"), get("end"))}
    (br $eachRole)))

;; Adds a row for each whole record that begins before $until, and returns the start of the first that is not.
;; A position plus $shift is an offset in the block.
(func $scanLines (export "scanLines") (param $next i32) (param $until i32) (param $shift i32) (result i32)
  (local $at i32) (local $end i32) (local $row i32) (local $field i32) (local $id i32) (local $time i64)
  (block $stop
    (loop $lines
      ${set("at", get("next"))}
      ${set("row", load(State.row))}
      (br_if $stop (i32.or (i32.ge_u ${get("at")} ${get("until")}) (i32.eq ${get("row")} ${int(MAX_BLOCK_ROWS)})))
      (if (i32.ne ${byte()} ${char("{")}) (then ${SKIP_PREFIX}))
      ${increment(State.record)}
      ${[State.signals, State.times, State.breaks].map((counter) => store(counter, int(0), int(0))).join(" ")}
      ${[0, 1, 2, 3].map((role) => store(winner(role, Winner.rank), int(0), int(0))).join(" ")}

      (br_if $stop (i32.eqz (local.tee $at (call $object ${get("at")} ${int(1)} ${int(ROOT_FIELD)}))))
      ${set("end", get("at"))}
      ${SKIP_FILLER}

      (i32.store ${cell("offsets", 4)} (i32.add ${get("next")} ${get("shift")}))
      (i32.store ${cell("lines", 4)} ${load(State.line)})
      ${recordName("agent", 1)}
      ${recordName("run", 2)}
      ${set("field", int(ROOT_FIELD))}
      ${recordName("type", 3)}
      (i32.store8 ${cell("flags", 1)} (i32.or ${load(State.signals)} ${load(FieldSlot.ownType, get("field"))}))
      ${RECORD_TIME}

      ${increment(State.row)}
      ${store(State.line, int(0), `(i32.add ${load(State.line)} ${load(State.breaks)})`)}
      ${set("next", get("at"))}
      (br $lines)))
  ${get("next")})`;
