import { useLayoutEffect, useReducer } from "preact/hooks";

/** State that lives outside the components, and tells them when to draw again. */
export class Observable {
  private readonly listeners = new Set<() => void>();

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.listeners) listener();
  }
}

export function useObserved<Subject extends Observable>(subject: Subject): Subject {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => subject.subscribe(redraw), [subject]);
  return subject;
}
