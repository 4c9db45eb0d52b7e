import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../../kit/icon.js";
import { listKeys, onKeys } from "../../kit/keys.js";
import { below, type Point, Popover } from "./popover.js";
import { useInView } from "./use-in-view.js";

interface MenuItem {
  label: string;
  run: () => unknown;
  /** One of several choices, of which one is made. */
  chosen?: boolean;
  /** A switch of its own. */
  checked?: boolean;
  /** Stands where a tick would. */
  mark?: JSX.Element;
}

/** Groups of items, with a line between them. */
export type MenuGroups = MenuItem[][];

/** The menu to draw, if one is open, and the way to open one below an element, or at the pointer for a right click. */
export function useMenu(): [
  JSX.Element | undefined,
  (groups: MenuGroups, anchor: EventTarget | null, click?: MouseEvent) => void,
] {
  const [menu, setMenu] = useState<{ at: Point; groups: MenuGroups }>();
  const open = (groups: MenuGroups, anchor: EventTarget | null, click?: MouseEvent): void => {
    click?.preventDefault();
    click?.stopPropagation();
    setMenu({ at: click?.button === 2 ? { x: click.clientX, y: click.clientY } : below(anchor), groups });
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
  useInView(`menu-${active}`);

  return (
    <Popover at={at} onClose={onClose}>
      <div
        role="menu"
        tabIndex={0}
        aria-activedescendant={`menu-${active}`}
        onKeyDown={onKeys({ ...listKeys(active, items.length, setActive), Enter: chooseActive, " ": chooseActive })}
      >
        {items.map((item, index) => (
          <div
            id={`menu-${index}`}
            role={"chosen" in item ? "menuitemradio" : "checked" in item ? "menuitemcheckbox" : "menuitem"}
            aria-checked={item.chosen ?? item.checked}
            class={index > 0 && groups.some((group) => group[0] === item) ? "menu-item first" : "menu-item"}
            data-active={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => choose(item)}
          >
            {item.mark ?? <Icon name={(item.chosen ?? item.checked) ? "check" : "blank"} />}
            <span class="clipped" title={item.label}>
              {item.label}
            </span>
          </div>
        ))}
      </div>
    </Popover>
  );
}
