import type { JSX } from "preact";
import { onKeys } from "../../kit/keys.js";
import { clamp } from "../clamp.js";
import { drag } from "../controls/drag.js";
import type { LogModel } from "../log-model.js";

const STEP = 0.05;

/** The edge between the rows and the detail, which can be dragged. */
export function Sash({ model, stacked }: { model: LogModel; stacked: boolean }): JSX.Element {
  const share = model.preferences.detailShare;
  const resize = (to: number): void => model.prefer({ detailShare: clamp(to, 0.15, 0.85) });
  const onPointerDown = (press: PointerEvent): void => {
    const box = (press.currentTarget as Element).parentElement!.getBoundingClientRect();
    drag(press, ({ clientX, clientY }) =>
      resize(stacked ? (box.bottom - clientY) / box.height : (box.right - clientX) / box.width),
    );
  };
  const [grow, shrink] = [() => resize(share + STEP), () => resize(share - STEP)];
  return (
    <div
      role="separator"
      class="sash"
      tabIndex={0}
      aria-label="Size of the detail"
      aria-orientation={stacked ? "horizontal" : "vertical"}
      aria-valuenow={Math.round(100 * share)}
      onPointerDown={onPointerDown}
      onKeyDown={onKeys({ ArrowLeft: grow, ArrowUp: grow, ArrowRight: shrink, ArrowDown: shrink })}
    />
  );
}
