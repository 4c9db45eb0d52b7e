/** The lines that end in a comment such as `// ← no-writer`, as `line rule`: the findings that a text should get. */
export function markedIn(text: string): string[] {
  return text.split(/\r?\n/).flatMap((line, index) => {
    const rules = /\/\/ ← (.*)$/.exec(line)?.[1].split(" ") ?? [];
    return rules.map((rule) => `${index + 1} ${rule}`);
  });
}

export function placesOf(findings: { line: number; rule: string }[]): string[] {
  return findings.map(({ line, rule }) => `${line} ${rule}`);
}

/** A spec with three agents and one piece that they all read, followed by these pieces and these other fields. */
export function specWith(pieces: string, rest = ""): string {
  return `{
  "specVersion": 1,
  "name": "test",
  "agents": { "writer": {}, "editor": {}, "crawler": { "description": "Several run at once." } },
  "state": {
    "brief": { "file": "brief.json", "concurrency": "read-only" },
    ${pieces}
  },
  ${rest}
}
`;
}
