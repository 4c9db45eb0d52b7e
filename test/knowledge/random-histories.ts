import fc from "fast-check";

export const PREDICATES = {
  last: { values: "one", settle: "last-write" },
  most: { values: "one", settle: "majority", required: true },
  person: { values: "one" },
};

const subject = fc.constantFrom("Acme", "é/😀", 'a"b\\', "subject", ...Array.from({ length: 8 }, (_, n) => `s${n}`));
const predicate = fc.constantFrom(...Object.keys(PREDICATES), "many");
const object = fc.constantFrom<unknown>(
  "Acme",
  "é/😀",
  10,
  true,
  null,
  { a: [1], b: 2 },
  [0, "x"],
  [],
  0.1,
  false,
  "\ud800",
);
const agent = fc.constantFrom("a", "b", "c");
const step = fc.record({
  op: fc.constantFrom("assert", "assert", "assert", "retract", "settle"),
  subject,
  predicate,
  object,
  agent,
  pick: fc.nat(),
  isEscaped: fc.boolean(),
});
const pattern = fc.oneof(
  ...Object.entries({ subject, predicate, object, agent }).map(([part, value]) => fc.record({ [part]: value })),
  fc.record({ subject, predicate }),
  fc.record({ object, agent }),
);

/** Lines for a file of knowledge, as racing writers and other JSON libraries might leave them, with some questions. */
export function historiesOf() {
  let count = 0;
  return fc
    .tuple(fc.array(step, { minLength: 40, maxLength: 40 }), fc.array(pattern, { minLength: 10, maxLength: 10 }))
    .map(([steps, patterns]) => {
      const facts: any[] = [];
      const lines = steps.map(({ pick, isEscaped, ...drawn }) => {
        const target = drawn.op === "assert" ? undefined : facts[pick % facts.length];
        const named = target && {
          subject: target.subject,
          predicate: target.predicate,
          [drawn.op === "retract" ? "fact" : "conflict"]: target.id,
        };
        const record = {
          format: 1,
          id: `f${pick % 16 === 5 ? pick % ++count : count++}`,
          time: "2026-01-01T00:00:00.000Z",
          ...drawn,
          ...(named ?? { op: "assert" }),
        };
        if (record.op === "assert") facts.push(record);
        const line = JSON.stringify(record).replace('"object":10', pick % 2 ? '"object" : 1.0e1' : "$&");
        return isEscaped
          ? line.replace(/[^ -~]|[/A]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
          : line;
      });
      return { lines: `${lines.join("\n")}\n`, patterns };
    });
}
