/** Follows the pointer from this press to its release, also outside the view. */
export function drag(
  press: PointerEvent,
  onMove: (event: PointerEvent) => void,
  onRelease?: (event: PointerEvent) => void,
): void {
  if (press.button !== 0) return;
  const element = press.currentTarget as HTMLElement;
  const ended = new AbortController();
  const { signal } = ended;
  element.setPointerCapture(press.pointerId);
  element.addEventListener("pointermove", onMove, { signal });
  if (onRelease) element.addEventListener("pointerup", onRelease, { signal });
  element.addEventListener("lostpointercapture", () => ended.abort(), { signal });
}
