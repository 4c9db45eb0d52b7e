import { shortened } from "./cut-text.js";
import { UsageError } from "./errors.js";
import type { HandoffRequest, LeftOut, PackedMemory, Packet, StateReference } from "./handoffs-api.js";
import { HandoffRefusedError } from "./handoffs-errors.js";
import { type Contents, packetText } from "./handoffs-text.js";

const NAMED_LENGTH = 80;

export type Fitted = Contents & Pick<Packet, "leftOut" | "tokens" | "text">;

/** How much of each part is in. Lists keep their first items. */
interface Choice {
  blockers: number;
  state: number;
  paths: number;
  values: readonly StateReference[];
  summary: string;
  isSummarized: boolean;
  memories: readonly PackedMemory[];
  /** Whether the text says that something is left out. */
  admits: boolean;
}

/** Fills a budget in order of worth. Only a text that has been counted is kept, so any counter will do. */
export class Fitting {
  private readonly whole: Contents;
  private readonly budget: number;
  private readonly request: Pick<HandoffRequest, "countTokens" | "summarize">;
  private choice: Choice;
  private tokens = 0;

  constructor(whole: Contents, budget: number, request: Pick<HandoffRequest, "countTokens" | "summarize">) {
    this.whole = whole;
    this.budget = budget;
    this.request = request;
    const none = { blockers: 0, state: 0, paths: 0, values: [], memories: [] };
    this.choice = { ...none, summary: "", isSummarized: false, admits: false };
  }

  /** The tokens that are still free. */
  get room(): number {
    return Math.floor(this.budget - this.tokens);
  }

  get fitted(): Fitted {
    return { ...this.packed(this.choice), tokens: this.tokens };
  }

  async fit(): Promise<void> {
    const { blockers, state, paths, summary } = this.whole;
    const values = state.filter(({ value }) => value !== undefined);
    const lists = { blockers: blockers.length, state: state.length, paths: paths.length };
    if (await this.tryWith({ ...lists, values, summary })) return;

    this.tokens = await this.count(this.packed(this.choice).text);
    if (this.tokens > this.budget) {
      throw new HandoffRefusedError(
        "budget",
        `The directive alone takes ${this.tokens} tokens with its heading, and the budget is ${this.budget}. ` +
          "Shorten it, or raise tokenBudget.",
      );
    }
    await this.tryWith({ admits: true });
    for (const [list, length] of Object.entries(lists)) await this.most(length, (count) => ({ [list]: count }));
    for (const reference of values) await this.tryWith({ values: [...this.choice.values, reference] });
    await this.fitSummary(summary);
  }

  async fill(memories: readonly PackedMemory[]): Promise<void> {
    await this.most(memories.length, (count) => ({ memories: memories.slice(0, count) }));
  }

  private async fitSummary(whole: string): Promise<void> {
    if (whole === "" || (await this.tryWith({ summary: whole })) || !(await this.tryWith({ summary: "…" }))) return;
    const { summarize } = this.request;
    const summary = summarize ? await summarize(whole, Math.max(1, this.room)) : whole;
    if (typeof summary !== "string") throw new UsageError("summarize must give a string.");
    if (summarize && (await this.tryWith({ summary, isSummarized: true }))) return;
    const characters = [...summary];
    await this.most(characters.length - 1, (count) => ({ summary: `${characters.slice(0, count).join("")}…` }));
  }

  /** Takes the largest count, up to `limit`, with which a change fits. */
  private async most(limit: number, change: (count: number) => Partial<Choice>): Promise<void> {
    for (let [low, high, count] = [0, limit, limit]; low < high; count = Math.ceil((low + high) / 2)) {
      if (await this.tryWith(change(count))) low = count;
      else high = count - 1;
    }
  }

  private async tryWith(change: Partial<Choice>): Promise<boolean> {
    const choice = { ...this.choice, ...change };
    const tokens = await this.count(this.packed(choice).text);
    if (tokens <= this.budget) [this.choice, this.tokens] = [choice, tokens];
    return tokens <= this.budget;
  }

  private async count(text: string): Promise<number> {
    const { countTokens } = this.request;
    const tokens = countTokens ? await countTokens(text) : Math.ceil(Buffer.byteLength(text) / 4);
    if (typeof tokens === "number" && tokens >= 0) return tokens;
    throw new UsageError("countTokens must give a number, 0 or more.");
  }

  private packed(choice: Choice): Omit<Fitted, "tokens"> {
    const { whole } = this;
    const kept = whole.state.slice(0, choice.state);
    const lacksValue = (reference: StateReference) =>
      reference.value !== undefined && !choice.values.includes(reference);
    const dropped = (kind: LeftOut["kind"], names: string[]) =>
      names.map((name): LeftOut => ({ kind, name, how: "dropped" }));
    const leftOut = [
      ...dropped("blocker", whole.blockers.slice(choice.blockers).map(startOf)),
      ...dropped("state", whole.state.slice(choice.state).map(nameOf)),
      ...dropped("path", whole.paths.slice(choice.paths)),
      ...dropped(
        "value",
        whole.state
          .filter((each, at) => each.value !== undefined && (at >= choice.state || lacksValue(each)))
          .map(nameOf),
      ),
    ];
    if (choice.summary !== whole.summary) {
      const how = choice.summary === "" ? "dropped" : choice.isSummarized ? "summarized" : "cut";
      leftOut.push({ kind: "summary", name: startOf(whole.summary), how });
    }
    const contents = {
      ...whole,
      summary: choice.summary,
      blockers: whole.blockers.slice(0, choice.blockers),
      state: kept.map((reference) => (lacksValue(reference) ? { ...reference, value: undefined } : reference)),
      paths: whole.paths.slice(0, choice.paths),
      memories: [...choice.memories],
    };
    return { ...contents, leftOut, text: packetText(contents, choice.admits ? leftOut : []) };
  }
}

function nameOf({ piece, name }: StateReference): string {
  return name === null ? piece : `${piece}/${name}`;
}

function startOf(text: string): string {
  return shortened(text, NAMED_LENGTH);
}
