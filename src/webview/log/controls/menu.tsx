import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "../../kit/icon.js";
import { listKeys, onKeys } from "../../kit/keys.js";
import { below, type Point, Popover } from "./popover.js";

export interface MenuItem {
  label: string;
  run: () => unknown;
  checked?: boolean;
}

/** Groups of items, with a line between them. */
export type MenuGroups = MenuItem[][];

/** The menu to draw, if one is open, and the way to open one at an event. */
export function useMenu(): [JSX.Element | undefined, (event: MouseEvent, groups: MenuGroups, at?: Point) => void] {
  const [menu, setMenu] = useState<{ at: Point; groups: MenuGroups }>();
  const open = (event: MouseEvent, groups: MenuGroups, at?: Point): void => {
    event.preventDefault();
    event.stopPropagation();
    const pointer = event.button === 2 ? { x: event.clientX, y: event.clientY } : undefined;
    setMenu({ at: pointer ?? at ?? below(event.currentTarget), groups });
  };
  return [menu && <Menu {...menu} onClose={() => setMenu(undefined)} />, open];
}

function Menu({ at, groups, onClose }: { at: Point; groups: MenuGroups; onClose: () => void }): JSX.Element {
  const items = groups.flat();
  const [active, setActive] = useState(0);
  const choose = (item: MenuItem | undefined): void => {
    onClose();
    item?.run();
  };
  const chooseActive = (): void => choose(items[active]);
  useEffect(() => document.getElementById(`menu-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  return (
    <Popover at={at} onClose={onClose}>
      <div
        role="menu"
        class="menu"
        tabIndex={0}
        aria-activedescendant={`menu-${active}`}
        onKeyDown={onKeys({ ...listKeys(active, items.length, setActive), Enter: chooseActive, " ": chooseActive })}
      >
        {items.map((item, index) => (
          <div
            id={`menu-${index}`}
            role={item.checked === undefined ? "menuitem" : "menuitemradio"}
            aria-checked={item.checked}
            class={index > 0 && groups.some((group) => group[0] === item) ? "menu-item first" : "menu-item"}
            data-active={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => choose(item)}
          >
            <Icon name={item.checked ? "check" : "blank"} />
            <span class="clipped">{item.label}</span>
          </div>
        ))}
      </div>
    </Popover>
  );
}
