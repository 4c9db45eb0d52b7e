import type { JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { IconButton } from "../../kit/icon.js";
import { useEditor } from "../editor.js";
import { selectorOf } from "../marks.js";
import { useNamesAt } from "./name-pickers.js";

/** Up and down, for the row that is marked with `path`. */
export function MoveButtons({ path }: { path: JsonPath }): JSX.Element {
  const { store, blocked } = useEditor();
  const name = String(path.at(-1));
  const names = useNamesAt(path.slice(0, -1));

  const button = (direction: "up" | "down", to: number): JSX.Element => {
    const move = (): void => {
      // Rows are known by position, so the focus is sent to where this one will be.
      const row = document.querySelector(selectorOf([...path.slice(0, -1), names[to]!]));
      const isAtEnd = to === 0 || to === names.length - 1;
      const arrow = isAtEnd === (direction === "up") ? "down" : "up";
      row?.querySelector<HTMLElement>(`button:has(.codicon-arrow-${arrow})`)?.focus();
      store.apply([{ op: "move", path, to }]);
    };
    const disabled = blocked || names[to] === undefined;
    return (
      <IconButton icon={`arrow-${direction}`} label={`Move ${name} ${direction}`} disabled={disabled} onClick={move} />
    );
  };

  return (
    <>
      {button("up", names.indexOf(name) - 1)}
      {button("down", names.indexOf(name) + 1)}
    </>
  );
}
