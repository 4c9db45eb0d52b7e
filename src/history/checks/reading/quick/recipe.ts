import { blankStep, blankUse, type Source, type Step, type Use } from "../../step.js";
import { parsedStep, UNIQUE_ID_BYTES } from "../parsed-step.js";
import { changeOf, mayHideFiles, plainPath } from "../parsed-use.js";
import { Kind, type LineValues } from "./line-values.js";
import type { Probe } from "./probe.js";

const CARRIED: Kind[] = [Kind.name, Kind.aside, Kind.count];
const FIXED = -1;

/** Makes the step of any line like a probe's, without parsing it. */
export class Recipe {
  /** False if a value that needs decoding would have to be carried over. */
  isSound: boolean;
  private readonly model: Step;
  /** For each part of a step, the leaf that gives it. */
  private readonly from;
  private readonly source: Source;
  private readonly change: (() => string | undefined) | undefined;

  constructor(
    probe: Probe,
    private readonly values: LineValues,
  ) {
    const model = (this.model = parsedStep(probe.event));
    this.isSound = !mayHideFiles(probe.event);
    const originOf = (part: unknown): number => {
      const leaf = probe.leafOf(part);
      this.isSound &&= !leaf || CARRIED.includes(leaf.kind);
      return leaf?.index ?? FIXED;
    };
    const { use } = model;
    this.from = {
      agent: originOf(model.agent),
      run: originOf(model.run),
      id: originOf(model.id),
      invocation: originOf(model.invocation),
      about: originOf(model.about),
      task: originOf(model.task),
      file: originOf(use?.file),
      piece: originOf(use?.piece),
      key: originOf(use?.key),
      rev: originOf(use?.rev),
      before: originOf(use?.before),
      after: originOf(use?.after),
      note: originOf(use?.note),
      offset: originOf(use?.offset),
      bytes: originOf(use?.bytes),
    };

    this.source = probe.sourceFor(values);
    this.change = model.use?.change === undefined ? undefined : this.changeIn(probe, model.use);
  }

  step(log: string, line: number, offset: number, bytes: number, time: number | undefined): Step {
    const { model, from } = this;
    const step = blankStep(log, line, offset, bytes);
    step.time = time;
    step.agent = this.name(from.agent, model.agent);
    step.run = this.name(from.run, model.run);
    step.type = model.type;
    const isUnique = from.id !== FIXED && this.values.nameBytes(from.id) >= UNIQUE_ID_BYTES;
    step.id = isUnique ? this.values.hash(from.id) : this.name(from.id, model.id);
    step.invocation = this.name(from.invocation, model.invocation);
    step.action = model.action;
    step.about = this.name(from.about, model.about);
    step.task = this.name(from.task, model.task);
    step.use = model.use && this.use(model.use);
    step.source = this.source;
    return step;
  }

  private use(model: Use): Use {
    const { from, values } = this;
    const use = blankUse(model.kind, plainPath(this.name(from.file, model.file)));
    use.piece = this.name(from.piece, model.piece);
    use.key = this.name(from.key, model.key);
    use.rev = from.rev === FIXED ? model.rev : values.count(from.rev);
    use.exact = model.exact;
    use.op = model.op;
    use.before = from.before === FIXED ? model.before : values.hash(from.before);
    use.after = from.after === FIXED ? model.after : values.hash(from.after);
    use.status = model.status;
    use.note = this.name(from.note, model.note);
    use.change = this.change?.();
    use.offset = from.offset === FIXED ? model.offset : values.count(from.offset);
    use.bytes = from.bytes === FIXED ? model.bytes : values.count(from.bytes);
    use.guarded = model.guarded;
    use.inferred = model.inferred;
    return use;
  }

  private name<Fixed>(leaf: number, fixed: Fixed): string | Fixed {
    return leaf === FIXED ? fixed : this.values.name(leaf);
  }

  private changeIn(probe: Probe, { change, exact }: Use): () => string | undefined {
    this.isSound &&= !change!.startsWith("#");
    const part: unknown = this.isSound ? JSON.parse(change!) : undefined;
    const [leaf, build] = [probe.leafOf(part), probe.builderOf(part)];
    // The accessors write a patch in one way.
    return exact && leaf ? () => this.values.json(leaf.index) : () => changeOf(build(this.values));
  }
}
