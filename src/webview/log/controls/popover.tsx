import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { onKeys } from "../../kit/keys.js";

export interface Point {
  x: number;
  y: number;
}

const EDGE = 4;

export function below(element: EventTarget | null): Point {
  const { left, bottom } = (element as Element).getBoundingClientRect();
  return { x: left, y: bottom + 2 };
}

interface PopoverProps {
  at: Point;
  onClose: () => void;
  children: ComponentChildren;
}

/** Floats inside the view, takes the focus, and gives it back when it closes. */
export function Popover({ at, onClose, children }: PopoverProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const element = box.current!;
    const fit = (): void => {
      element.style.left = `${Math.max(EDGE, Math.min(at.x, innerWidth - element.offsetWidth - EDGE))}px`;
      element.style.top = `${Math.max(EDGE, Math.min(at.y, innerHeight - element.offsetHeight - EDGE))}px`;
    };
    const observer = new ResizeObserver(fit);
    observer.observe(element);
    fit();
    element.querySelector<HTMLElement>("[tabindex='0']")?.focus();
    window.addEventListener("blur", onClose);
    return () => {
      observer.disconnect();
      window.removeEventListener("blur", onClose);
      if (document.hasFocus()) opener?.focus();
    };
  }, [at]);

  return (
    <>
      <div class="popover-shield" onPointerDown={onClose} />
      <div class="popover" ref={box} onKeyDown={onKeys({ Escape: onClose, Tab: onClose, "Shift+Tab": onClose })}>
        {children}
      </div>
    </>
  );
}
