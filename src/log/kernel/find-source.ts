import { NEEDLE } from "./memory-layout.js";
import { add, failIf, get, int, isBetween, set } from "./snippets.js";

/** Setting this bit makes a letter lower case. It also merges other pairs of bytes, which `$isNeedle` tells apart. */
const fold = (vector: string): string => `(v128.or ${vector} (i8x16.splat ${int(0x20)}))`;
const needleByte = (index: string): string => `(i32.load8_u offset=${NEEDLE} ${index})`;

export const FIND_SOURCE = `
(func $isNeedle (param $at i32) (param $last i32) (result i32) (local $index i32) (local $byte i32)
  (loop $bytes
    ${set("byte", `(i32.load8_u (i32.add ${get("at")} ${get("index")}))`)}
    ${add("byte", `(i32.shl ${isBetween(get("byte"), "A", "Z")} ${int(5)})`)}
    ${failIf(`(i32.ne ${get("byte")} ${needleByte(get("index"))})`)}
    ${add("index", 1)}
    (br_if $bytes (i32.le_u ${get("index")} ${get("last")})))
  ${int(1)})

;; The first place from $at and before $until where the lower-case needle stands in any case, or 0. $last is the index
;; of the needle's last byte. It tries 16 places at a time by their first and last bytes.
(func $find (export "find") (param $at i32) (param $until i32) (param $last i32) (result i32)
  (local $firsts v128) (local $lasts v128) (local $places i32) (local $place i32)
  ${set("firsts", fold(`(i8x16.splat ${needleByte(int(0))})`))}
  ${set("lasts", fold(`(i8x16.splat ${needleByte(get("last"))})`))}
  (loop $chunks
    ${failIf(`(i32.ge_u ${get("at")} ${get("until")})`)}
    (local.set $places (i8x16.bitmask (v128.and
      (i8x16.eq ${get("firsts")} ${fold(`(v128.load ${get("at")})`)})
      (i8x16.eq ${get("lasts")} ${fold(`(v128.load (i32.add ${get("at")} ${get("last")}))`)}))))
    (if ${get("places")} (then
      (loop $eachPlace
        ${set("place", `(i32.add ${get("at")} (i32.ctz ${get("places")}))`)}
        ${failIf(`(i32.ge_u ${get("place")} ${get("until")})`)}
        (if (call $isNeedle ${get("place")} ${get("last")}) (then (return ${get("place")})))
        (br_if $eachPlace (local.tee $places (i32.and ${get("places")} (i32.sub ${get("places")} ${int(1)})))))))
    ${add("at", 16)}
    (br $chunks))
  ${int(0)})`;
