/** Words, and what joins them into a code or a name: `ERR_TLS-42`, `v2.3.1`, `api/users`. */
const COMPOUND = /[\p{L}\p{N}\p{M}]+(?:[_.:/-][\p{L}\p{N}\p{M}]+)*/gu;
const JOINER = /[_.:/-]/;
/** Scripts that put no space between words. */
const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]+)/u;
/** Such as `404`, `3.5` or `500ms`. It may be a code, and is as often a quantity. */
const NUMBER = /^\d{1,4}([.:/-]\d+)?\p{L}{0,2}$/u;
/** `E4012`, `max_tokens`, `ECONNRESET`, `readFile`, `LockTimeoutError`, but not a name such as `GitHub` or `iPhone`. */
const CODE = /^(?=.{3})(?:.*[\d_]|\p{Lu}{6,}$|\p{Ll}{2,}\p{Lu}\p{Ll}|(.*\p{Ll}\p{Lu}){2}|.+(Error|Exception)$)/u;
const LONGEST_TERM = 128;

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being but by can could d did do does for from
  had has have he her here him his how i if in into is it its just ll m me my no not now of on or our re s she should so
  some such t than that the their them then there these they this those to too us ve very was we were what when where
  which while who whom why will with would you your`.split(/\s+/),
);

export interface QueryTerm {
  term: string;
  /** A model blurs codes and numbers, so only their spelling can find them. */
  kind: "word" | "number" | "code";
}

/** What a text is found by, with repeats: its words in lower case, without accents or English endings. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const compound of compoundsOf(text)) addTerms(compound, terms);
  return terms;
}

export function queryTermsOf(query: string): QueryTerm[] {
  const kinds = new Map<string, QueryTerm["kind"]>();
  for (const compound of compoundsOf(query)) {
    const terms: string[] = [];
    addTerms(compound, terms);
    terms.forEach((term, index) => {
      const isWhole = index === terms.length - 1 && !UNSPACED.test(compound);
      const spelling = (isWhole ? compound : term).slice(0, LONGEST_TERM);
      const kind = NUMBER.test(spelling) ? "number" : CODE.test(spelling) ? "code" : "word";
      if (kinds.get(term) !== "code") kinds.set(term, kind);
    });
  }
  return [...kinds].map(([term, kind]) => ({ term, kind }));
}

function compoundsOf(text: string): string[] {
  const plain = /[^\0-\x7f]/.test(text)
    ? text
        .normalize("NFKD")
        .replace(/[\u0300-\u036f]/g, "")
        .normalize()
    : text;
  return plain.match(COMPOUND) ?? [];
}

/** The parts, and last the whole. */
function addTerms(compound: string, terms: string[]): void {
  const whole = compound.toLowerCase();
  if (/^[a-z]+$/.test(whole)) return addWord(whole, terms);
  const words = whole.split(JOINER);
  for (const word of words) {
    word.split(UNSPACED).forEach((part, index) => (index % 2 === 1 ? addPairs(part, terms) : addWord(part, terms)));
  }
  if (words.length > 1) terms.push(whole.slice(0, LONGEST_TERM));
}

function addWord(word: string, terms: string[]): void {
  if (word !== "" && !STOP_WORDS.has(word)) terms.push(stemOf(word.slice(0, LONGEST_TERM)));
}

function addPairs(run: string, terms: string[]): void {
  let previous = "";
  for (const character of run) {
    terms.push(character);
    if (previous) terms.push(previous + character);
    previous = character;
  }
}

/** Enough to join "retry", "retries" and "retried". What else two words share is for the model to see. */
function stemOf(word: string): string {
  if (word.length < 4 || /[^a-z]/.test(word)) return word;
  return word
    .replace(/ie[sd]$/, "y")
    .replace(/([^su])s$/, "$1")
    .replace(/(?<=[aeiouy].*)(?<=...)(ing|(?<!e)ed)$/, "")
    .replace(/(?<=...)e$/, "")
    .replace(/(?<=..)([^aeiou])\1$/, "$1");
}
