// Most values of an event are only carried into its step. These are the ones that can change what kind of step it is.
import { memoized } from "../../../../base/memoized.js";
import { ROLES } from "../../../../log/log-types.js";
import { looksLikePath, mayHoldPath, signalOf } from "../../../../log/meaning.js";
import { meaningOfKey } from "../event-fields.js";
import type { Leaf } from "./layout.js";
import { Kind, type LineValues } from "./line-values.js";

const AGENT = ROLES.indexOf("agent");
const TYPE = ROLES.indexOf("type");

/** Values that mean no more than any other of their kind, or than any other path. */
export const ANY = 0;
export const ANY_PATH = 1;

/** Two values with one meaning give the same step, but for where they stand in it. A text is a value's own. */
export type Meaning = string | typeof ANY | typeof ANY_PATH;

export interface Decider {
  leaf: Leaf;
  meaningIn: (values: LineValues) => Meaning;
}

export function decidersOf(leaves: Leaf[]): Decider[] {
  const types = winnersOf(leaves, TYPE);
  const agents = winnersOf(leaves, AGENT);
  // Whether an event names its own agent or another tells whose start or end it is.
  const namesOthers = leaves.some((leaf) => meaningOfKey(leaf.key) === "agent" && !agents.includes(leaf));

  function decidesAlways(leaf: Leaf): boolean {
    const meaning = meaningOfKey(leaf.key);
    if (types.includes(leaf) || meaning === "status" || meaning === "op" || meaning === "mode") return true;
    return agents.includes(leaf) ? namesOthers || leaf.kind === Kind.aside : namesOthers && meaning === "agent";
  }

  return leaves.filter(varies).flatMap((leaf) => {
    const meaningIn = decidesAlways(leaf) ? (values: LineValues) => textIn(values, leaf) : decidesAtTimes(leaf);
    return meaningIn ? { leaf, meaningIn } : [];
  });
}

/** Whether its kind has more than one value. */
export function varies({ kind }: Leaf): boolean {
  return kind > Kind.empty;
}

function winnersOf(leaves: Leaf[], role: number): Leaf[] {
  const unfit: Kind[] = [Kind.true, Kind.false, Kind.array, Kind.object];
  const rankOf = ({ field, kind }: Leaf): number => (unfit.includes(kind) ? 0 : (field?.ranks[role] ?? 0));
  const best = Math.max(1, ...leaves.map(rankOf));
  return leaves.filter((leaf) => rankOf(leaf) === best);
}

function textIn(values: LineValues, { index, kind }: Leaf): string {
  return kind === Kind.name || kind === Kind.aside || kind === Kind.count ? values.name(index) : values.json(index);
}

/** For a field that may report a failure or a change of status, or name a file. */
function decidesAtTimes(leaf: Leaf): Decider["meaningIn"] | undefined {
  const { index, key, kind, field } = leaf;
  const signal = field?.signal === "presence" ? undefined : field?.signal;
  const mayBePath = mayHoldPath(key) || meaningOfKey(key) === "input";
  if ((!signal && !mayBePath) || kind === Kind.array || kind === Kind.object) return undefined;

  const usual = signal && signalOf(signal, kind === Kind.count || kind === Kind.number ? 1 : "any");
  const classOf = (value: unknown): Meaning | undefined => {
    if (signal && signalOf(signal, value) !== usual) return undefined;
    return mayBePath && looksLikePath(value) ? ANY_PATH : ANY;
  };
  if (kind !== Kind.name) return (values) => classOf(values.value(index, kind)) ?? textIn(values, leaf);
  const meaningOf = memoized((name) => classOf(name) ?? name);
  return (values) => meaningOf(values.name(index));
}
