import { type Dispatch, type StateUpdater, useEffect, useState } from "preact/hooks";
import { savedState, saveState } from "./connect.js";

/** What a person has typed and chosen in a view, which outlives a reload of the window. */
export function usePlace<Place>(
  start: Place,
): [place: Place, change: (part: Partial<Place>) => void, replace: Dispatch<StateUpdater<Place>>] {
  const [place, replace] = useState(savedState<{ place: Place }>().place ?? start);
  useEffect(() => saveState({ place }), [place]);
  return [place, (part) => replace((last) => ({ ...last, ...part })), replace];
}
