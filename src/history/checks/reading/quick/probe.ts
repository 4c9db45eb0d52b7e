import type { Dialect } from "../../../../log/dialect/dialect.js";
import { type LogEvent, toEntry } from "../../../../log/dialect/log-event.js";
import type { JsonObject } from "../../../../log/records/parse-json.js";
import { isObject } from "../../../../runtime/typescript/json-value.js";
import { hashText } from "../../hash-text.js";
import type { Source } from "../../step.js";
import { sourceOf } from "../parsed-step.js";
import { ANY, ANY_PATH, type Meaning, varies } from "./deciders.js";
import type { Layout, Leaf } from "./layout.js";
import { Kind, type LineValues } from "./line-values.js";

const NUMBER_MARK = 7_654_000;
const TIME_MARK = 1e12;

export type Builder = (values: LineValues) => unknown;

/** A line's twin, with a mark in place of each value that does not decide. Where a mark turns up, that value would. */
export class Probe {
  readonly event: LogEvent;
  private readonly leaves = new Map<unknown, Leaf>();

  constructor(
    { leaves, between }: Layout,
    values: LineValues,
    meanings: Map<Leaf, Meaning>,
    clock: Leaf | undefined,
    dialect: Dialect,
  ) {
    const marked = leaves.map((leaf) => {
      const meaning = meanings.get(leaf) ?? ANY;
      return varies(leaf) && typeof meaning !== "string"
        ? JSON.stringify(this.mark(leaf, meaning === ANY_PATH, leaf === clock))
        : values.json(leaf.index);
    });
    const text = between.map((bytes, index) => bytes.toString() + (marked[index] ?? "")).join("");
    this.event = toEntry({ kind: "event", line: 1, offset: 0, length: 0, text }, "", dialect) as LogEvent;
  }

  /** The leaf that a part of the twin, or of its step, came from. */
  leafOf(part: unknown): Leaf | undefined {
    return this.leaves.get(typeof part === "object" ? JSON.stringify(part) : part);
  }

  /** Gives, for any line like this one, what stands where `part` does in the twin. */
  builderOf(part: unknown): Builder {
    const leaf = this.leafOf(part);
    if (leaf) return (values) => values.value(leaf.index, leaf.kind);
    if (!isObject(part)) return () => part;
    const members = Object.keys(part).map((key) => ({ key, build: this.builderOf(part[key]) }));
    return (values) => {
      const copy: JsonObject = { ...part };
      for (const { key, build } of members) copy[key] = build(values);
      return copy;
    };
  }

  sourceFor(values: LineValues): Source {
    const { event } = this;
    const [payload, record] = [this.builderOf(event.payload), this.builderOf(event.record)];
    const isTakenApart = isObject(event.payload) && !this.leafOf(event.payload);
    const entries = isTakenApart ? Object.entries(event.payload as JsonObject) : [];
    const members = new Map(entries.map(([key, part]) => [key, this.builderOf(part)]));
    return {
      ...sourceOf(event),
      payload: () => payload(values),
      record: () => record(values) as JsonObject,
      member: isTakenApart ? (key) => members.get(key)?.(values) : undefined,
    };
  }

  private mark(leaf: Leaf, isPath: boolean, isClock: boolean): unknown {
    const { index, kind } = leaf;
    const name = `\u2063the value of leaf ${index}`.replaceAll(" ", "_") + (isPath ? ".md" : "");
    const number = (isClock ? TIME_MARK : NUMBER_MARK) + index;
    const isNumber = kind === Kind.count || kind === Kind.number;
    const mark = isClock || isNumber ? number : kind === Kind.array ? [name] : kind === Kind.object ? { name } : name;
    const text = typeof mark === "number" ? String(mark) : name;
    for (const form of [typeof mark === "object" ? JSON.stringify(mark) : mark, text, hashText(text)]) {
      this.leaves.set(form, leaf);
    }
    return mark;
  }
}
