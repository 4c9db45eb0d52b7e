import type { WaitOptions, WatchOptions } from "./api.js";
import { OwnershipError, UsageError } from "./errors.js";
import { OPERATOR_AGENT } from "./event.js";
import { IllegalMoveError } from "./illegal-move.js";
import type { Layer, LayerContext, LayerFleet } from "./layer.js";
import { commitJson, peekJson, requireKnownFormat } from "./layer-commit.js";
import { keptNote } from "./note.js";
import type { Phase } from "./phases-api.js";
import { phaseRestorer } from "./phases-restorer.js";
import { PHASE_CHANGED, PHASE_FORMAT, PHASE_PIECE, type PhasesSettings } from "./phases-settings.js";
import { requireRight } from "./piece-reader.js";
import { promised } from "./turns.js";

/** The phase, with when, by whom and why it began. Those are null before the first move. */
export interface PhaseRecord {
  phase: string;
  since: string | null;
  agent: string | null;
  note: string | null;
}

export const phasesLayer: Layer<PhasesSettings, { phase: Phase }> = {
  name: "phases",
  open: (settings, fleet) => ({
    members: (context) => ({ phase: new PhaseMachine(settings, context) }),
    restorer: phaseRestorer(fleet.type(PHASE_PIECE).spec.initial),
    summary: (run) =>
      promised(() => {
        const record = peekPhase(settings, fleet, run);
        const next = settings.moves.filter(({ from }) => from === record.phase).map(({ to }) => to);
        return {
          text: `Phase: ${record.phase} (${next.length > 0 ? `next: ${next.join(", ")}` : "final"})`,
          ...record,
          next,
        };
      }),
  }),
};

/** It takes no lock and writes nothing. */
export function peekPhase(
  settings: PhasesSettings,
  fleet: Pick<LayerFleet, "store" | "type">,
  run: string,
): PhaseRecord {
  const type = fleet.type(PHASE_PIECE);
  const stored = peekJson(fleet.store, type, type.fileOf(run, undefined).path, PHASE_FORMAT);
  const { phase = settings.initial, since = null, agent = null, note = null } = (stored ?? {}) as Partial<PhaseRecord>;
  return { phase, since, agent, note };
}

class PhaseMachine implements Phase {
  private readonly settings: PhasesSettings;
  private readonly context: LayerContext;

  constructor(settings: PhasesSettings, context: LayerContext) {
    this.settings = settings;
    this.context = context;
  }

  async read(): Promise<string> {
    return this.nameIn(await this.context.value(PHASE_PIECE).read());
  }

  async moves(): Promise<string[]> {
    return this.legalFrom(await this.read());
  }

  async to(to: string, options: { note?: string | undefined; from?: string | undefined } = {}): Promise<string> {
    const address = this.context.address(PHASE_PIECE);
    requireRight(address, "write");
    const { agent } = address.invocation.author;
    const note = keptNote(options.note);
    const edit = (stored: unknown) => {
      const from = (stored as PhaseRecord | undefined)?.phase ?? this.settings.initial;
      this.requireLegal(from, to, options.from ?? from);
      return {
        value: { format: PHASE_FORMAT, phase: to, since: new Date().toISOString(), agent, note },
        announces: { type: PHASE_CHANGED, payload: { from, to, ...(note !== null && { note }) } },
      };
    };
    await commitJson(address, edit, PHASE_FORMAT);
    return to;
  }

  watch(options?: WatchOptions): AsyncIterableIterator<string> {
    const records = this.context.value(PHASE_PIECE).watch(options);
    const names: AsyncIterableIterator<string> = {
      next: async () => {
        const step = await records.next();
        return step.done ? step : { done: false, value: this.nameIn(step.value) };
      },
      return: async () => {
        await records.return?.();
        return { done: true, value: undefined };
      },
      [Symbol.asyncIterator]: () => names,
    };
    return names;
  }

  async waitFor(
    wanted: string | readonly string[] | ((phase: string) => unknown),
    options?: WaitOptions,
  ): Promise<string> {
    const { states } = this.settings;
    const names = typeof wanted === "function" ? [] : [wanted].flat();
    for (const name of names) {
      if (!states.includes(name))
        throw new UsageError(`There is no phase ${JSON.stringify(name)}. There are: ${states.join(", ")}.`);
    }
    const fits = typeof wanted === "function" ? wanted : (phase: string) => names.includes(phase);
    return this.nameIn(await this.context.value(PHASE_PIECE).waitFor((record) => fits(this.nameIn(record)), options));
  }

  private nameIn(record: unknown): string {
    const { type, run } = this.context.address(PHASE_PIECE);
    requireKnownFormat(type.fileOf(run, undefined).path, record, PHASE_FORMAT);
    return (record as PhaseRecord).phase;
  }

  private legalFrom(phase: string): string[] {
    const { agent } = this.context.invocation.author;
    const open = this.settings.moves.filter(
      ({ from, by }) => from === phase && (agent === OPERATOR_AGENT || by.includes(agent)),
    );
    return open.map(({ to }) => to);
  }

  private requireLegal(from: string, to: string, expected: string): void {
    const legal = this.legalFrom(from);
    const refusal = (text: string) => new IllegalMoveError(text, { from, to, legal });
    if (expected !== from) throw refusal(`The phase is ${from} now, not ${expected}.`);
    if (legal.includes(to)) return;
    const move = this.settings.moves.find((each) => each.from === from && each.to === to);
    if (!move) throw refusal(`The phase is ${from}, and cannot move to ${String(to)}.`);
    const { agent } = this.context.invocation.author;
    throw new OwnershipError(
      `${agent} may not move the phase from ${from} to ${to}. Only ${move.by.join(", ") || "a person"} may. ` +
        `Legal moves for ${agent}: ${legal.join(", ") || "none"}.`,
    );
  }
}
