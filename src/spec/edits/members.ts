import type { Container, Member } from "./draft.js";
import { indentationAt, type Source } from "./source.js";

const LINE_BREAK = /[\r\n]/;
/** The comments that end the line on which the previous member stands. */
const REST_OF_LINE = /^(?:[ \t]|\/\*(?:(?!\*\/)[^\r\n])*\*\/)*(?:\/\/[^\r\n]*)?(?=[\r\n])/;

/** Adds a member in the layout of its neighbours. Each comment stays with the member that it stood beside. */
export function insertMember(container: Container, index: number, member: Member, source: Source): void {
  const { members, node } = container;
  const next = members[index];
  if (members.length === 0 && container.tail.trim() === "") {
    container.node = undefined;
    container.tail = "";
  } else if (node) {
    const neighbour = next ?? members.at(-1);
    const [, lead] = splitComments(neighbour?.before ?? "");
    const ownLine = LINE_BREAK.test(lead)
      ? source.eol + indentationAt(lead, lead.length)
      : source.eol + indentationAt(source.text, node.offset) + source.indent;

    if (next) {
      const restOfLine = REST_OF_LINE.exec(next.before)?.[0];
      const [comments, space] = splitComments(next.before);
      member.before = restOfLine !== undefined ? restOfLine + ownLine : comments && " ";
      if (restOfLine !== undefined) next.before = next.before.slice(restOfLine.length);
      else if (!comments) [member.before, next.before] = [space, space || " "];
    } else {
      const [comments, space] = splitComments(container.tail);
      const breaks = LINE_BREAK.test(lead) || (comments !== "" && LINE_BREAK.test(space));
      member.before = comments + (breaks ? ownLine : " ");
      container.tail = space;
    }
  }
  members.splice(index, 0, member);
}

/** Removes a member and leaves every comment around it. Only the comments inside its value go with it. */
export function removeMember(container: Container, index: number): void {
  const [removed] = container.members.splice(index, 1);
  if (!removed) return;
  const next = container.members[index];
  const inside = [removed.key?.beforeColon, removed.key?.afterColon, removed.beforeComma].filter((gap) => gap?.trim());
  const following = inside.join("") + (next?.before ?? container.tail);

  const [comments] = splitComments(removed.before);
  let joined: string;
  if (comments === "" && following.trim() === "") {
    // The wider gap may be a blank line between groups.
    const keepsOwn = next && (index === 0 || removed.before.length > following.length);
    joined = keepsOwn ? removed.before : following;
  } else if (/^[ \t]*[\r\n]/.test(following)) {
    joined = comments + following;
  } else {
    joined = removed.before + following.replace(/^[ \t]+/, "");
  }

  if (next) next.before = joined;
  else container.tail = container.members.length === 0 && joined.trim() === "" ? "" : joined;
}

/** A gap up to the end of its last comment, and the space after that. */
function splitComments(gap: string): [comments: string, space: string] {
  const end = gap.trimEnd().length;
  // Spaces at the end of a `//` comment belong to it.
  const cut = end + Math.max(0, gap.slice(end).search(LINE_BREAK));
  return end === 0 ? ["", gap] : [gap.slice(0, cut), gap.slice(cut)];
}
