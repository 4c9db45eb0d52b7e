import { countOf } from "../../base/quantities.js";
import type { CheckFinding, Repeat } from "./check-finding.js";
import { evidenceAt, evidenceOf, sentenceOf } from "./evidence.js";
import type { Occurrence, Rule } from "./rule.js";

/** For one rule. Further groups are counted together. */
const MAX_GROUPS = 200;
const MAX_REPEATS = 20;
const OVERFLOW = "\n";

interface Group {
  count: number;
  first: Occurrence;
  latest: Occurrence[];
}

/** One rule's occurrences, with the repeats counted and all but the latest let go. */
export class FindingGroups {
  constructor(
    private readonly rule: Rule,
    private readonly run: string | undefined,
    private readonly groups = new Map<string, Group>(),
  ) {}

  readonly add = (occurrence: Occurrence): void => {
    const { groups, run } = this;
    if (run !== undefined && "log" in occurrence.at && occurrence.at.run !== run) return;
    const key = groups.size < MAX_GROUPS || groups.has(occurrence.group) ? occurrence.group : OVERFLOW;
    const count = occurrence.count ?? 1;
    const group = groups.get(key);
    if (!group) return void groups.set(key, { count, first: occurrence, latest: [] });
    group.count += count;
    if (group.latest.push(occurrence) > MAX_REPEATS) group.latest.shift();
  };

  copy(): FindingGroups {
    const copies = new Map<string, Group>();
    for (const [key, group] of this.groups) copies.set(key, { ...group, latest: [...group.latest] });
    return new FindingGroups(this.rule, this.run, copies);
  }

  findings(): CheckFinding[] {
    return [...this.groups].flatMap(([key, group]) => this.findingOf(group, key === OVERFLOW) ?? []);
  }

  private findingOf({ count: reported, first, latest }: Group, isOverflow: boolean): CheckFinding | undefined {
    const kept = [first, ...latest];
    const [lead, ...others] = kept.filter((occurrence) => occurrence.describe());
    if (!lead) return undefined;
    const cleared = kept.filter((occurrence) => occurrence !== lead && !others.includes(occurrence));
    const count = cleared.reduce((left, occurrence) => left - (occurrence.count ?? 1), reported);
    const description = lead.describe()!;
    const { at, piece } = lead;
    const step = "log" in at ? at : undefined;
    return {
      rule: this.rule.name,
      severity: this.rule.severity,
      message: sentenceOf(description, count > 1 ? tally(count, isOverflow) : undefined),
      ...("log" in at ? { file: at.log, line: at.line } : { file: at.path, line: at.line, column: at.column }),
      count,
      inferred: Boolean(description.inferred),
      agent: description.agent ?? step?.agent,
      run: step?.run,
      piece: description.piece ?? piece?.name,
      stateFile: stateFileOf(lead),
      evidence: evidenceOf(description),
      repeats: others.map(repeatOf),
    };
  }
}

function tally(count: number, isOverflow: boolean): string {
  return isOverflow ? `${countOf(count - 1, "other finding")} of this rule too` : `${countOf(count, "time")} in all`;
}

function stateFileOf({ at, piece }: Occurrence): string | undefined {
  return "log" in at ? piece?.file.path : at.file;
}

function repeatOf(occurrence: Occurrence): Repeat {
  const { at } = occurrence;
  const place = "log" in at ? evidenceAt(at) : { label: at.file, file: at.path, line: at.line };
  return { ...place, stateFile: stateFileOf(occurrence) };
}
