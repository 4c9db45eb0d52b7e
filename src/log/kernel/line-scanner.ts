import { type Dialect, type Field, nameOf, timeOf } from "../dialect/dialect.js";
import { OWN_FIELDS } from "../dialect/field-names.js";
import { parseRecord } from "../dialect/log-event.js";
import { parseTime } from "../dialect/parse-time.js";
import { flagsOf } from "../index/block.js";
import type { BlockBuilder } from "../index/block-builder.js";
import { MAX_RECORD_BYTES } from "../limits.js";
import { NAME_ROLES } from "../log-types.js";
import { meaningOf, Signal, signalOf } from "../meaning.js";
import { BACKSLASH, QUOTE } from "../records/ascii.js";
import { parseJson } from "../records/parse-json.js";
import type { RowCursor } from "../records/row-cursor.js";
import { OWN_TYPE } from "./index-source.js";
import type { Kernel } from "./kernel.js";
import * as layout from "./memory-layout.js";

const { FIELDS, FieldSlot, SIGNAL_BY_VALUE, State, Winner, WINDOW } = layout;
const SIGNAL_COMBINATIONS = OWN_TYPE * 2;
const KNOWN = 0x80;

/**
 * The fast path for one block: records that are whole. The kernel finds the keys and values, and this
 * tells it what they mean by asking the same dialect that the plain parser asks.
 */
export class LineScanner {
  /** By slot. The first two are the field of no interest and the root. */
  private readonly fields: (Field | undefined)[] = [undefined, undefined];
  private readonly addresses = new Map<string, number>();
  /** The flags of each type with each combination of signals. */
  private flags = new Uint8Array(64 * SIGNAL_COMBINATIONS);

  /** The builder's columns and the cursor's window must lie in the kernel's memory. */
  constructor(
    private readonly kernel: Kernel,
    private readonly dialect: Dialect,
    private readonly builder: BlockBuilder,
  ) {
    kernel.learn = (question, start, end) => this.learn(question, start, end);
    kernel.bytes.fill(0, layout.CACHE, layout.CACHE + layout.CACHE_BYTES);
    kernel.ints[State.record >> 2] = 0;
    kernel.ints[State.zoneless >> 2] = 0;
  }

  /** Takes the lines at the cursor for as long as they are simple. False if it took none. */
  scan(cursor: RowCursor, until: number): boolean {
    const { builder, kernel } = this;
    if (cursor.window.length > MAX_RECORD_BYTES) return false;
    kernel.bytes[WINDOW + cursor.window.length] = 0;
    kernel.ints[State.row >> 2] = builder.count;
    kernel.ints[State.line >> 2] = cursor.line;
    kernel.ints[State.inArray >> 2] = Number(cursor.file.isArray);
    const limit = WINDOW + Math.min(cursor.window.length, until - cursor.base);
    const shift = cursor.base - builder.start - WINDOW;
    cursor.at = kernel.scanLines(WINDOW + cursor.at, limit, shift) - WINDOW;
    cursor.line = kernel.ints[State.line >> 2]!;

    const first = builder.count;
    builder.count = kernel.ints[State.row >> 2]!;
    this.completeFlags(first, builder.count);
    return builder.count > first;
  }

  finish(): void {
    this.builder.zoneless ||= this.kernel.ints[State.zoneless >> 2] === 1;
    this.fields.forEach((field, slot) => {
      const uses = (FIELDS + slot * FieldSlot.bytes + FieldSlot.uses) >> 2;
      this.kernel.ints.subarray(uses, uses + 4).forEach((count, role) => {
        if (field && count > 0) this.builder.countSource(role, field.path, count);
      });
    });
  }

  /** The kernel leaves each row's signals where its flags belong. */
  private completeFlags(from: number, until: number): void {
    const { flags, type } = this.builder.columns;
    for (let row = from; row < until; row++) {
      const meaning = type[row]! * SIGNAL_COMBINATIONS + flags[row]!;
      flags[row] = (this.flags[meaning] || this.learnFlags(meaning)) & ~KNOWN;
    }
  }

  /** Fills in the time of the record from `start` up to `end`, whose best field the kernel could not read. */
  private readUnusualTime(start: number, end: number): number {
    const { bytes, ints } = this.kernel;
    const winner = (part: number): number => ints[(layout.WINNERS + part) >> 2]!;
    let field: Field | undefined = this.fieldAt(winner(Winner.field));
    let time = timeOf(field, this.valueAt(winner(Winner.start), winner(Winner.end)));
    if (!time && ints[State.times >> 2]! > 1) {
      const roles = this.dialect.rolesOf(parseRecord(bytes.toString("utf8", start, end)));
      [time, field] = [roles.time, roles.fields[0]];
    }
    if (!time || !field) return 0;
    this.builder.countSource(0, field.path, 1);
    this.builder.zoneless ||= time.zoneless;
    this.builder.columns.times[ints[State.row >> 2]!] = time.ms;
    return 1;
  }

  private learnFlags(meaning: number): number {
    if (meaning >= this.flags.length) this.flags = new Uint8Array(meaning * 2);
    const type = this.builder.names.type[Math.floor(meaning / SIGNAL_COMBINATIONS)];
    const flags = flagsOf(meaningOf(type, meaning % OWN_TYPE, (meaning & OWN_TYPE) !== 0));
    return (this.flags[meaning] = flags | KNOWN);
  }

  private learn(question: number, start: number, end: number): number {
    if (question === layout.Ask.time) return this.readUnusualTime(start, end);
    if (question === layout.Ask.day) return dayOf(this.kernel.bytes.toString("latin1", start, end));
    const value = this.valueAt(start, end);
    if (question < FIELDS) return this.builder.idOf(NAME_ROLES[question - 1]!, nameOf(value));
    if (question & layout.Question.signal) return signalOf(this.fieldAt(question).signal!, value);

    const key = value as string;
    const field = question === layout.ROOT_FIELD ? this.dialect.field(key) : this.fieldAt(question).child!(key);
    // Only the plain parser joins a time from two fields.
    if (field.path === this.dialect.rules.splitTime?.path) return 0;
    if (!field.child && !field.signal && field.ranks.every((rank) => rank === 0)) return FIELDS;
    return this.addresses.get(`${question} ${key}`) ?? this.addField(`${question} ${key}`, field);
  }

  /** 0 when there is no room, which sends the record to the plain parser. */
  private addField(name: string, field: Field): number {
    if (this.fields.length === layout.MAX_FIELDS) return 0;
    const address = FIELDS + (this.fields.push(field) - 1) * FieldSlot.bytes;
    const slot = this.kernel.ints.subarray(address >> 2, (address + FieldSlot.bytes) >> 2).fill(0);
    slot[FieldSlot.roles / 4] = field.ranks.reduce((roles, rank, role) => roles | (Number(rank > 0) << role), 0);
    slot[FieldSlot.signal / 4] = field.signal === "presence" ? Signal.invocation : field.signal ? SIGNAL_BY_VALUE : 0;
    slot[FieldSlot.hasChildren / 4] = Number(field.child !== undefined);
    slot[FieldSlot.ownType / 4] = field.path === OWN_FIELDS.type ? OWN_TYPE : 0;
    slot.set(field.ranks, FieldSlot.ranks / 4);
    this.addresses.set(name, address);
    return address;
  }

  private fieldAt(address: number): Field {
    return this.fields[Math.floor((address - FIELDS) / FieldSlot.bytes)]!;
  }

  private valueAt(start: number, end: number): unknown {
    const { bytes } = this.kernel;
    let isPlainString = bytes[start] === QUOTE;
    for (let at = start; at < end && isPlainString; at++) isPlainString = bytes[at] !== BACKSLASH;
    return isPlainString ? bytes.toString("utf8", start + 1, end - 1) : parseJson(bytes.toString("utf8", start, end));
  }
}

function dayOf(date: string): number {
  return /^\d{4}-\d\d-\d\d$/.test(date) ? (parseTime(date)?.ms ?? 0) / 86_400_000 : 0;
}
