const KEYWORDS =
  `False None True and as assert async await break class continue def del elif else except finally for from
  global if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/);

/**
 * Letters that every supported Python takes in a name: Latin, Greek, Cyrillic, kana, Han and Hangul. Listing them keeps
 * the output the same whichever version of Unicode the generator's Node knows.
 */
const LETTER = "A-Za-zÀ-ÖØ-öø-ɏΆΈ-ΊΌΎ-ΡΣ-ώЀ-ҁḀ-ỿぁ-ゖァ-ヺー一-龥가-힣";
const NAME = new RegExp(`^[${LETTER}][${LETTER}0-9_]*$`);
const NOT_OF_A_NAME = new RegExp(`[^${LETTER}0-9_]+`, "g");

/** Python would read a name that is not in NFKC as another, and gives a leading underscore meanings of its own. */
export function isPlainName(text: string): boolean {
  return NAME.test(text) && text === text.normalize("NFKC") && !KEYWORDS.includes(text);
}

/**
 * An attribute for each key: the key itself if it can be one. Otherwise `my-piece` → `my_piece`, `class` → `class_`,
 * `_private` → `private_`, and `2fast` → `field_2fast` if `noun` is `field`.
 */
export function attributeNames(
  keys: readonly string[],
  reserved: ReadonlySet<string>,
  noun: string,
): Map<string, string> {
  const isUsable = (name: string): boolean => isPlainName(name) && !reserved.has(name);
  const taken = new Set(keys);

  function derive(key: string): string {
    const words = key
      .normalize("NFKC")
      .replace(NOT_OF_A_NAME, "_")
      .replace(/^_+|(?<!_)_+$/g, "");
    const stem = words === "" || /^\d/.test(words) ? `${noun}_${words}` : words;
    let name = isUsable(stem) && !key.startsWith("_") && !taken.has(stem) ? stem : `${stem}_`;
    for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
    taken.add(name);
    return name;
  }

  return new Map(keys.map((key) => [key, isUsable(key) ? key : derive(key)]));
}
