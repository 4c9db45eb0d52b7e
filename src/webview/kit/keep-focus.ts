const CONTROLS = "button, input, select, textarea, [tabindex]";

/**
 * When the control that has the focus is removed, moved or disabled, the browser drops the focus on the page, where
 * nothing shows it and no key works. This hands it to the nearest control, for views with no one home for it.
 */
export function keepFocus(): void {
  let held: HTMLElement | undefined;
  /** Where it stands. A range outlives the elements around it. */
  const place = new Range();

  const hold = (): void => {
    const { activeElement, body } = document;
    if (activeElement === body || !(activeElement instanceof HTMLElement)) return;
    held = activeElement;
    place.selectNode(held);
    place.collapse(true);
  };
  const restore = (): void => {
    if (!held || !document.hasFocus()) return;
    const isUsable = held.isConnected && !held.matches(":disabled");
    const { activeElement, body } = document;
    if (activeElement === body || (activeElement === held && !isUsable))
      (isUsable ? held : controlNear(place))?.focus();
  };

  for (const event of ["focusin", "keydown", "click"]) document.addEventListener(event, hold, true);
  // Someone who points or scrolls elsewhere must not be pulled back.
  for (const event of ["pointerdown", "wheel"]) document.addEventListener(event, () => (held = undefined), true);
  window.addEventListener("focus", restore);
  new MutationObserver(restore).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["disabled"],
  });
}

/** The pane around it, if that takes the focus. Else the next control in the smallest part that has any, or its last. */
function controlNear(place: Range): HTMLElement | undefined {
  const takesFocus = (element: HTMLElement): boolean => element.tabIndex >= 0 && !element.matches(":disabled");
  const pane = (place.startContainer as Element).closest<HTMLElement>("[tabindex='0']");
  if (pane) return pane;
  for (let part = place.startContainer as Element | null; part; part = part.parentElement) {
    const controls = [...part.querySelectorAll<HTMLElement>(CONTROLS)].filter(takesFocus);
    if (controls.length > 0) return controls.find((control) => place.comparePoint(control, 0) > 0) ?? controls.at(-1);
  }
  return undefined;
}
