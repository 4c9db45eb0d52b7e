import { isDeepStrictEqual } from "node:util";
import type { Dialect } from "../../../../log/dialect/dialect.js";
import { toEntry } from "../../../../log/dialect/log-event.js";
import { CLOSE_BRACE } from "../../../../log/records/ascii.js";
import type { RowCursor } from "../../../../log/records/row-cursor.js";
import type { Step } from "../../step.js";
import { parsedStep } from "../parsed-step.js";
import { Clock } from "./clock.js";
import { type Decider, decidersOf, type Meaning, varies } from "./deciders.js";
import { type Layout, layoutAt } from "./layout.js";
import { LayoutTree } from "./layout-tree.js";
import { LineValues } from "./line-values.js";
import { Probe } from "./probe.js";
import { Recipe } from "./recipe.js";

/** A lesson costs as much as parsing some tens of lines, so where no two lines are alike they are given seldom. */
const FREE_LESSONS = 256;
const LINES_A_LESSON = 128;
/** After so many, all is forgotten, which bounds the memory. */
const MAX_LESSONS = 4096;

interface KnownLayout {
  layout: Layout;
  /** The bytes from the closing brace to the next line. */
  trailing: number;
  /** The likeliest first. */
  clocks: Clock[];
  deciders: Decider[];
  /** By the clock that held a time, and then by the meaning of each decider. */
  choices: Choice[];
}

interface Choice {
  next: Map<Meaning, Choice> | undefined;
  /** Null if such lines must be parsed. */
  recipe: Recipe | null | undefined;
}

/**
 * Gives the steps of one log's lines in a fraction of the time that parsing takes, in any dialect. It knows nothing of
 * what events mean: it learns that from `parsedStep`, for each layout of a line and each value that decides.
 */
export class QuickSteps {
  readonly values = new LineValues();
  private tree = new LayoutTree<KnownLayout>();
  private lessons = 0;
  private credit = FREE_LESSONS * LINES_A_LESSON;

  constructor(
    private readonly log: string,
    private readonly dialect: Dialect,
  ) {}

  /** Takes the line at the cursor, unless it must be parsed. The step's source is of use until the next is taken. */
  next(rows: RowCursor): Step | undefined {
    const { values } = this;
    if (rows.window !== values.bytes) values.attach(rows.window);
    const known = this.tree.match(values, rows.at) ?? this.learnLayout(rows.at);
    if (!known) return undefined;

    const { clocks, deciders, choices } = known;
    let time = NaN;
    let clock = 0;
    while (clock < clocks.length && Number.isNaN((time = clocks[clock]!.read(values)))) clock++;
    let choice: Choice | undefined = choices[clock];
    for (let index = 0; choice && index < deciders.length; index++) {
      choice = choice.next?.get(deciders[index]!.meaningIn(values));
    }
    const { end } = this.tree;
    const bytes = end - known.trailing - rows.at;
    const stamp = Number.isNaN(time) ? undefined : time;
    const recipe = choice?.recipe === undefined ? this.learnRecipe(known, clock, rows.at, bytes, stamp) : choice.recipe;
    if (!recipe) return undefined;
    const step = recipe.step(this.log, rows.line++, rows.offset, bytes, stamp);
    rows.at = end;
    return step;
  }

  private mayLearn(): boolean {
    return ++this.credit >= LINES_A_LESSON && !this.dialect.rules.wrapping;
  }

  private countLesson(): void {
    this.credit -= LINES_A_LESSON;
    if (++this.lessons % MAX_LESSONS === 0) this.tree = new LayoutTree();
  }

  private learnLayout(start: number): KnownLayout | undefined {
    const layout = this.mayLearn() ? layoutAt(this.values, start, this.dialect) : undefined;
    if (!layout) return undefined;
    this.countLesson();
    const ending = layout.between.at(-1)!;
    const clocks = layout.leaves
      .filter((leaf) => varies(leaf) && leaf.field?.ranks[0])
      .sort((a, b) => b.field!.ranks[0]! - a.field!.ranks[0]!)
      .map((leaf) => new Clock(leaf));
    this.tree.add(layout, {
      layout,
      trailing: ending.length - 1 - ending.lastIndexOf(CLOSE_BRACE),
      clocks,
      deciders: decidersOf(layout.leaves),
      choices: Array.from({ length: clocks.length + 1 }, newChoice),
    });
    return this.tree.match(this.values, start);
  }

  private learnRecipe(known: KnownLayout, clock: number, start: number, length: number, time?: number): Recipe | null {
    if (!this.mayLearn()) return null;
    this.countLesson();
    const { values, dialect } = this;
    const meanings = new Map(known.deciders.map(({ leaf, meaningIn }) => [leaf, meaningIn(values)]));
    const recipe = new Recipe(new Probe(known.layout, values, meanings, known.clocks[clock]?.leaf, dialect), values);
    const text = values.bytes.toString("utf8", start, start + length);
    const parsed = parsedStep(toEntry({ kind: "event", line: 1, offset: 0, length, text }, this.log, dialect));
    const isRight =
      recipe.isSound && isDeepStrictEqual(factsOf(recipe.step(this.log, 1, 0, length, time)), factsOf(parsed));

    let choice = known.choices[clock]!;
    for (const meaning of meanings.values()) {
      const next = (choice.next ??= new Map<Meaning, Choice>());
      next.set(meaning, (choice = next.get(meaning) ?? newChoice()));
    }
    return (choice.recipe = isRight ? recipe : null);
  }
}

function newChoice(): Choice {
  return { next: undefined, recipe: undefined };
}

/** All that a step says. Two spellings of a patch, such as `1.0` and `1`, say the same. */
export function factsOf({ source, use, ...step }: Step): object {
  const change: unknown = use?.exact && use.change?.startsWith("[") ? JSON.parse(use.change) : use?.change;
  const said = source && [source.paths, source.isOwn, source.payload(), source.record()];
  return { ...step, use: use && { ...use, change }, said };
}
