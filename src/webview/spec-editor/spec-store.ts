import type { JsonPath } from "../../base/json-tree.js";
import { messageOf } from "../../base/refusal.js";
import { blockerOf } from "../../spec/design/blocker.js";
import { afterSpellingOut, type LeftOut, withSectionDefaults } from "../../spec/design/section-defaults.js";
import { editsToSet } from "../../spec/design/value-edits.js";
import { editedText, type SpecEdit } from "../../spec/edits/spec-edit.js";
import { type ParsedSpec, parseSpec } from "../../spec/parse.js";
import type { EditorHost } from "./protocol.js";

/** Keystrokes in one field that are no further apart than this are one edit, and so one step of undo. */
const TYPING_PAUSE_MS = 300;

/** Its `written` also has the lists and tables that a section leaves to their defaults. */
export interface Version extends ParsedSpec {
  text: string;
  leftOut: LeftOut[];
}

interface Typing {
  field: string;
  /** The version before the first keystroke, to which `edits` apply. */
  base: Version;
  edits: SpecEdit[];
  timer: ReturnType<typeof setTimeout>;
}

/**
 * The spec as the forms show it. An edit shows at once and then goes to the document. The document's text is taken
 * only while no edit is on its way there, so a late echo never takes back a keystroke.
 */
export class SpecStore {
  current: Version;
  /** Why the last edit was not made, if it was not. */
  refusal?: string;
  onChange = (): void => undefined;
  private documentText: string;
  private typing?: Typing;
  private readonly inFlight = new Set<Promise<void>>();

  constructor(
    text: string,
    private readonly send: EditorHost["edit"],
  ) {
    this.documentText = text;
    this.current = versionOf(text);
  }

  /** Whether the document has every edit. */
  get settled(): boolean {
    return !this.typing && this.inFlight.size === 0;
  }

  receive(text: string): void {
    this.documentText = text;
    if (!this.settled) return;
    if (text !== this.current.text) this.current = versionOf(text);
    this.onChange();
  }

  apply(wanted: SpecEdit[]): void {
    this.endTyping();
    const edits = afterSpellingOut(this.current.leftOut, wanted);
    if (this.show(this.current, edits)) this.post(edits);
    this.onChange();
  }

  refuse(reason: string | undefined): void {
    this.refusal = reason;
    this.onChange();
  }

  /** Undefined removes what is at the path. */
  set(path: JsonPath, value: unknown): void {
    this.apply(editsToSet(this.current.written, path, value));
  }

  /** Like `set`, for a value that is being typed. */
  type(path: JsonPath, value: unknown): void {
    const field = JSON.stringify(path);
    if (this.typing?.field !== field) this.endTyping();
    const base = this.typing?.base ?? this.current;
    const edits = afterSpellingOut(base.leftOut, editsToSet(base.written, path, value));
    if (this.show(base, edits)) {
      clearTimeout(this.typing?.timer);
      this.typing = { field, base, edits, timer: setTimeout(() => this.endTyping(), TYPING_PAUSE_MS) };
    }
    this.onChange();
  }

  async flush(): Promise<void> {
    this.endTyping();
    await Promise.all(this.inFlight);
  }

  private show(base: Version, edits: SpecEdit[]): boolean {
    try {
      this.refusal = blockerOf(base.findings)?.message;
      if (!this.refusal) this.current = versionOf(editedText(base.text, edits));
    } catch (error) {
      this.refusal = messageOf(error);
    }
    return !this.refusal;
  }

  private endTyping(): void {
    const { typing } = this;
    if (!typing) return;
    clearTimeout(typing.timer);
    this.typing = undefined;
    this.post(typing.edits);
  }

  private post(edits: SpecEdit[]): void {
    const trip: Promise<void> = this.send(edits).then(({ text, refusal }) => {
      this.inFlight.delete(trip);
      this.refusal ??= refusal;
      this.receive(text);
    });
    this.inFlight.add(trip);
  }
}

function versionOf(text: string): Version {
  const parsed = parseSpec(text, "");
  const { filled, leftOut } = withSectionDefaults(parsed.written);
  return { ...parsed, written: filled, text, leftOut };
}
