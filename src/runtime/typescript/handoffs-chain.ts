import type { Chain, Packet } from "./handoffs-api.js";
import { HandoffRefusedError } from "./handoffs-errors.js";

/** The chain of a handoff that follows another, or none. A round is what the check `handoff-cycle` takes for one. */
export function chainOf(from: string, to: string, followed: Packet | undefined, maxRounds: number): Chain {
  const { path = [from], circles = [] } = followed?.chain ?? {};
  const follows = followed?.id ?? null;
  const start = path.indexOf(to);
  if (start < 0) return { follows, path: [...path, to], circles };

  const agents = path.slice(start);
  const same = circles.find(
    (circle) => circle.agents.length === agents.length && circle.agents.every((agent) => agents.includes(agent)),
  );
  const rounds = (same?.rounds ?? 0) + 1;
  if (rounds > maxRounds) {
    throw new HandoffRefusedError(
      "cycle",
      `This handoff would end round ${rounds} of the cycle ${[...agents, to].join(" → ")}, and the spec's ` +
        `handoffs.maxRounds is ${maxRounds}. If these are separate errands, ${to} must give each its own task.`,
    );
  }
  const others = circles.filter((circle) => circle !== same);
  return { follows, path: path.slice(0, start + 1), circles: [...others, { agents, rounds }] };
}
