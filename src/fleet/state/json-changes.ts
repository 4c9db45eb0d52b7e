import {
  isContainer,
  kindOf,
  MAX_MEMBERS,
  type Member,
  membersOf,
  previewOf,
  rootSpan,
  type Span,
} from "./json-members.js";
import { type Change, changeKey, type ValuePath } from "./snapshot.js";

/** Past these, a change is marked on the enclosing value alone. */
const MAX_CHANGES = 2000;
const MAX_DEPTH = 32;
const MAX_WALKED_CHARACTERS = 200_000_000;
const MAX_REMOVED = 5;
const PREVIEW_LENGTH = 60;

type Changes = Map<string, Change>;

/**
 * The values that differ between two JSON texts, and their ancestors, on top of the earlier changes that still hold.
 * Layout and spelling make no difference.
 */
export function changesBetween(oldText: string, newText: string, at: number, earlier: Changes): Changes {
  const changes: Changes = new Map();
  const shiftedLists: string[] = [];
  let walked = 0;
  const sameText = (old: Span, now: Span): boolean =>
    oldText.slice(old.start, old.end) === newText.slice(now.start, now.end);
  const oldPreview = (old: Span): string => previewOf(oldText, old, PREVIEW_LENGTH);

  const compare = (old: Span | undefined, now: Span, keys: ValuePath): boolean => {
    const change = old ? changeOf(old, now, keys) : { at, added: true };
    if (change) changes.set(changeKey(keys), change);
    return change !== undefined;
  };

  const changeOf = (old: Span, now: Span, keys: ValuePath): Change | undefined => {
    if (sameText(old, now)) return undefined;
    const kind = kindOf(newText, now);
    if (kind !== kindOf(oldText, old)) return { at, before: oldPreview(old) };
    if (!isContainer(kind)) {
      const same = sameScalar(oldText.slice(old.start, old.end), newText.slice(now.start, now.end));
      return same ? undefined : { at, before: oldPreview(old) };
    }
    walked += now.end - now.start;
    if (keys.length >= MAX_DEPTH || walked > MAX_WALKED_CHARACTERS) return { at };
    const [oldMembers, members] = [membersOf(oldText, old), membersOf(newText, now)];
    if (Math.max(oldMembers.length, members.length) >= MAX_MEMBERS) return { at };

    const pair = kind === "array" ? pairItems : pairProperties;
    const { pairs, removed } = pair(oldMembers, members, sameText);
    const isAppend = removed.length === 0 && pairs.at(-1)?.[1] === members.at(-1);
    if (kind === "array" && members.length !== oldMembers.length && !isAppend) {
      shiftedLists.push(changeKey([...keys, 0]).slice(0, -"0]".length));
    }
    let differs = removed.length > 0;
    for (const [oldMember, member] of pairs) {
      if (differs && changes.size >= MAX_CHANGES) break;
      if (compare(oldMember, member, [...keys, member.key])) differs = true;
    }
    const names = removed.slice(0, MAX_REMOVED).map((lost) => (kind === "array" ? oldPreview(lost) : String(lost.key)));
    if (removed.length > MAX_REMOVED) names.push(`${removed.length - MAX_REMOVED} more`);
    return differs ? { at, removed: names } : undefined;
  };

  compare(rootSpan(oldText), rootSpan(newText), []);
  // An index in a list that has shifted now stands for another item.
  const kept = [...earlier].filter(([key]) => !changes.has(key) && !shiftedLists.some((list) => key.startsWith(list)));
  return new Map([...kept.slice(-MAX_CHANGES), ...changes]);
}

interface Pairing {
  pairs: [old: Member | undefined, now: Member][];
  removed: Member[];
}

function pairProperties(old: Member[], now: Member[]): Pairing {
  const byKey = new Map(old.map((member) => [member.key, member]));
  const pairs = now.map((member): Pairing["pairs"][number] => [byKey.get(member.key), member]);
  for (const { key } of now) byKey.delete(key);
  return { pairs, removed: [...byKey.values()] };
}

/** Sets aside the items that both ends share, so that taking the head off a queue does not mark all that moved up. */
function pairItems(old: Member[], now: Member[], same: (old: Span, now: Span) => boolean): Pairing {
  const sameAt = (index: number): boolean => {
    const [a, b] = [old.at(index), now.at(index)];
    return a !== undefined && b !== undefined && same(a, b);
  };
  const shorter = Math.min(old.length, now.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && sameAt(head)) head++;
  while (head + tail < shorter && sameAt(-1 - tail)) tail++;
  const oldMiddle = old.slice(head, old.length - tail);
  const middle = now.slice(head, now.length - tail);
  return { pairs: middle.map((member, index) => [oldMiddle[index], member]), removed: oldMiddle.slice(middle.length) };
}

/** `1.0` is `1`, and `"\u00e9"` is `"é"`. Integers that a double cannot tell apart differ if their digits do. */
function sameScalar(a: string, b: string): boolean {
  if (a.startsWith('"')) return JSON.parse(a) === JSON.parse(b);
  return Number(a) === Number(b) && Math.abs(Number(a)) <= Number.MAX_SAFE_INTEGER;
}
