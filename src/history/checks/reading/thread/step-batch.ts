// Steps on their way from one thread to another: numbers in shared memory, and each distinct text once.
import { blankStep, blankUse, type Source, type Step, type Use } from "../../step.js";

export const BATCH_STEPS = 4096;
/** How many batches the reader may be ahead. */
export const SLOTS = 8;
const INTS = 16;
const FLOATS = 8;
const SLOT_BYTES = BATCH_STEPS * (INTS * 4 + FLOATS * 8);
export const SHARED_BYTES = SLOTS * SLOT_BYTES;

/** What all steps with one source have in common. */
interface Model extends Pick<Step, "type" | "action"> {
  use: Pick<Use, "kind" | "exact" | "op" | "status" | "guarded" | "inferred"> | undefined;
  /** Such an event was parsed, and so has a source of its own. */
  several: Use[] | undefined;
  source: Pick<Source, "paths" | "isOwn"> | undefined;
}

/** The part of a batch that goes in a message. */
export interface Batch {
  slot: number;
  count: number;
  texts: (string | undefined)[];
  models: Model[];
}

function numbersIn(memory: SharedArrayBuffer, slot: number): { ints: Int32Array; floats: Float64Array } {
  const floats = new Float64Array(memory, slot * SLOT_BYTES, BATCH_STEPS * FLOATS);
  return { floats, ints: new Int32Array(memory, floats.byteOffset + floats.byteLength, BATCH_STEPS * INTS) };
}

export class BatchWriter {
  readonly batch: Batch;
  private readonly ints: Int32Array;
  private readonly floats: Float64Array;
  private readonly textIndexes = new Map<string, number>();
  private readonly modelIndexes = new Map<Source | undefined, number>();
  private previous: Step | undefined = undefined;

  constructor(memory: SharedArrayBuffer, slot: number) {
    ({ ints: this.ints, floats: this.floats } = numbersIn(memory, slot));
    this.batch = { slot, count: 0, texts: [undefined], models: [] };
  }

  /** `fits`: the event has been found to fit the spec's schemas. */
  add(step: Step, fits: boolean): void {
    const { ints, floats, previous } = this;
    const { use, id } = step;
    const i = this.batch.count * INTS;
    const f = this.batch.count++ * FLOATS;
    ints[i] = this.modelOf(step) * 2 + Number(fits);
    ints[i + 1] = step.line;
    ints[i + 2] = step.bytes;
    ints[i + 3] = previous && previous.agent === step.agent ? ints[i + 3 - INTS]! : this.indexOf(step.agent);
    ints[i + 4] = previous && previous.run === step.run ? ints[i + 4 - INTS]! : this.indexOf(step.run);
    ints[i + 5] =
      previous && previous.invocation === step.invocation ? ints[i + 5 - INTS]! : this.indexOf(step.invocation);
    ints[i + 6] = this.indexOf(step.about);
    ints[i + 7] = this.indexOf(step.task);
    ints[i + 8] = typeof id === "number" ? -1 : this.indexOf(id);
    floats[f] = step.offset;
    floats[f + 1] = step.time ?? NaN;
    floats[f + 2] = typeof id === "number" ? id : 0;
    this.previous = step;
    if (!use) return;
    ints[i + 9] = this.indexOf(use.file);
    ints[i + 10] = this.indexOf(use.piece);
    ints[i + 11] = this.indexOf(use.key);
    ints[i + 12] = this.indexOf(use.note);
    ints[i + 13] = use.change === undefined ? 0 : this.batch.texts.push(use.change) - 1;
    floats[f + 3] = use.rev ?? NaN;
    floats[f + 4] = use.before === null ? 0 : (use.before ?? NaN);
    floats[f + 5] = use.after === null ? 0 : (use.after ?? NaN);
    floats[f + 6] = use.offset ?? NaN;
    floats[f + 7] = use.bytes ?? NaN;
  }

  private indexOf(text: string | undefined): number {
    if (text === undefined) return 0;
    let index = this.textIndexes.get(text);
    if (index === undefined) this.textIndexes.set(text, (index = this.batch.texts.push(text) - 1));
    return index;
  }

  private modelOf({ type, action, use, source }: Step): number {
    const known = source && this.modelIndexes.get(source);
    if (known !== undefined) return known;
    const { kind, exact, op, status, guarded, inferred } = use ?? blankUse("read", "");
    const model = {
      type,
      action,
      use: use && { kind, exact, op, status, guarded, inferred },
      several: use?.several,
      source: source && { paths: source.paths, isOwn: source.isOwn },
    };
    this.modelIndexes.set(source, this.batch.models.length);
    return this.batch.models.push(model) - 1;
  }
}

export class BatchReader {
  /** The step that was given last, of which `parse` is asked. */
  private step!: Step;

  constructor(
    private readonly memory: SharedArrayBuffer,
    private readonly log: string,
    private readonly parse: (step: Step) => Source,
  ) {}

  read({ slot, count, texts, models }: Batch, take: (step: Step) => void): void {
    const { ints, floats } = numbersIn(this.memory, slot);
    const sources = models.flatMap((model) => [this.sourceOf(model, false), this.sourceOf(model, true)]);
    for (let i = 0, f = 0; i < count * INTS; i += INTS, f += FLOATS) {
      const { type, action, use: model, several } = models[ints[i]! >> 1]!;
      const step = (this.step = blankStep(this.log, ints[i + 1]!, floats[f]!, ints[i + 2]!));
      step.time = numberOf(floats[f + 1]!);
      step.agent = texts[ints[i + 3]!];
      step.run = texts[ints[i + 4]!];
      step.type = type;
      step.id = ints[i + 8]! < 0 ? floats[f + 2] : texts[ints[i + 8]!];
      step.invocation = texts[ints[i + 5]!];
      step.action = action;
      step.about = texts[ints[i + 6]!];
      step.task = texts[ints[i + 7]!];
      step.source = sources[ints[i]!];
      if (model) {
        const use = (step.use = blankUse(model.kind, texts[ints[i + 9]!]!));
        use.piece = texts[ints[i + 10]!];
        use.key = texts[ints[i + 11]!];
        use.rev = numberOf(floats[f + 3]!);
        use.exact = model.exact;
        use.op = model.op;
        use.before = floats[f + 4] === 0 ? null : numberOf(floats[f + 4]!);
        use.after = floats[f + 5] === 0 ? null : numberOf(floats[f + 5]!);
        use.status = model.status;
        use.note = texts[ints[i + 12]!];
        use.change = texts[ints[i + 13]!];
        use.offset = numberOf(floats[f + 6]!);
        use.bytes = numberOf(floats[f + 7]!);
        use.guarded = model.guarded;
        use.inferred = model.inferred;
        if (several) use.several = several;
      }
      take(step);
    }
  }

  private sourceOf({ source }: Model, fits: boolean): Source | undefined {
    const [payload, record] = [() => this.parse(this.step).payload(), () => this.parse(this.step).record()];
    return source && { paths: source.paths, isOwn: source.isOwn, payload, record, member: undefined, fits };
  }
}

function numberOf(float: number): number | undefined {
  return Number.isNaN(float) ? undefined : float;
}
