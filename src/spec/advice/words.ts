/** The words of a name in lower case, with single spaces: `openAI_apiKey` gives `open ai api key`. */
export function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .replace(/(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1 $2")
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim()
    .toLowerCase();
}

/** A file's name, less its folders, placeholders and ending. */
export function stemOf(file: string): string {
  return (file.split("/").at(-1) ?? "").replace(/\{(run|name)\}/g, "").replace(/(?<=.)\.[^.]*$/, "");
}
