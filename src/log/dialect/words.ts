const RUN_TOGETHER = new RegExp(
  "^(agent|actor|worker|sender|node|bot|run|session|trace|workflow|pipeline|execution|exec|conversation|thread|job|" +
    "event|evt|msg|message|log|op|start|created|unix|utc|epoch|wall)(id|uuid|name|type|kind|code|time|at|ms)$",
);

/** The lower-case words of a name, in any case and with any separator: `HTTPCallFailed`, `task.done`, `AGENTID`. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/([A-Z])([A-Z][a-z])/g, "$1 $2");
  const words = spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.flatMap((word) => RUN_TOGETHER.exec(word)?.slice(1) ?? word);
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
