import type { Guarded } from "../access.js";
import type { Spec } from "../definition.js";

/** What a design calls each section that `{}` switches on. */
export const COORDINATION = {
  tasks: "task board",
  knowledge: "knowledge graph",
  phases: "phase",
  handoffs: "handoffs",
} as const;

export type CoordinationName = keyof typeof COORDINATION;

/** A section as a row of the design. The writers of handoffs are the senders, and their readers the receivers. */
export interface CoordinationRow extends Guarded {
  section: CoordinationName;
  name: string;
}

/** Those that are on. */
export function coordinationOf(spec: Spec): CoordinationRow[] {
  const routes = spec.handoffs?.routes.filter(({ from, to }) => from.length > 0 && to.length > 0);
  const access: Record<CoordinationName, Guarded | undefined> = {
    tasks: spec.tasks,
    knowledge: spec.knowledge,
    phases: spec.phases,
    handoffs: routes && { writers: routes.flatMap(({ from }) => from), readers: routes.flatMap(({ to }) => to) },
  };
  return (Object.keys(COORDINATION) as CoordinationName[]).flatMap((section) => {
    const { writers, readers } = access[section] ?? {};
    return writers && readers ? { section, name: COORDINATION[section], writers, readers } : [];
  });
}
