import type { Piece, Spec } from "../definition.js";
import { type Field, fieldSearch, typesOf } from "../fields-of.js";
import { type Problem, quote, setFix, warning } from "../problem.js";
import { segmentsOf } from "../rules/paths.js";
import { stemOf, wordsOf } from "./words.js";

/** The last words of a name say what it holds: `db_password` is a secret, and `password_changed_at` is not. */
const SECRET_NAME = new RegExp(
  `(^| )(${[
    "passw(or)?ds?|passphrase|secrets?|credentials?|connection string",
    "(api|access|private|secret|signing|ssh) ?keys?",
    "(access|api|auth|bearer|bot|github|oauth|refresh|session|slack) token",
  ].join("|")})$`,
);
const SECRET_FILE = /(^|\/)\.env(\.|$)|\.(pem|p12|pfx)$/i;

export function* secretInHistory(spec: Spec): Iterable<Problem> {
  const fileOf = ({ file }: Piece): string | undefined => segmentsOf(file)?.join("/");
  const hashed = new Set(
    Object.values(spec.state).flatMap((piece) => (piece.history === "hashes" ? fileOf(piece) : [])),
  );
  const secretOf = secretSearch(spec.$defs);
  for (const [name, piece] of Object.entries(spec.state)) {
    // History never holds the records of an append-only piece.
    if (piece.concurrency === "append-only" || hashed.has(fileOf(piece))) continue;
    const secret = secretOf(name, piece);
    if (secret === undefined) continue;
    const history = ["state", name, "history"];
    yield warning(
      "secret-in-history",
      history,
      `${quote(secret)} looks like a secret, and full history would copy every value of ${quote(name)} into the log and the blobs, where it outlives the file. Set "history" to "hashes".`,
      setFix(history, "hashes", "Keep only hashes in history"),
    );
  }
}

/** Returns a search for the name that makes a piece look secret: its own, its file's or a field's. */
export function secretSearch(
  defs: Spec["$defs"],
): (name: string, piece: Pick<Piece, "file" | "key" | "schema">) => string | undefined {
  const secretField = fieldSearch(defs, isSecretField);
  return (name, { file, key = "", schema = {} }) => {
    if (SECRET_FILE.test(file) || SECRET_NAME.test(wordsOf(stemOf(file)))) return file;
    const whole = [name, key].find((each) =>
      isSecretField({ name: each, path: [], schema: schema === true ? {} : schema || {} }),
    );
    return whole ?? secretField({ path: [], schema })?.name;
  };
}

function isSecretField({ name, schema }: Field): boolean {
  if (schema.format === "password") return true;
  const types = typesOf(schema);
  const mayHoldText = types.length === 0 || types.some((type) => ["string", "object", "array"].includes(type));
  return mayHoldText && schema.enum === undefined && SECRET_NAME.test(wordsOf(name));
}
