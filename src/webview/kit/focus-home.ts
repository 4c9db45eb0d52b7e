/**
 * Sends the focus `home` whenever it would be nowhere: when the view is entered, and when the control that has it is
 * removed, hidden or disabled. Call it once, after the first drawing.
 */
export function setFocusHome(home: () => void): void {
  const recover = (): void => {
    const focused = document.activeElement;
    const isUsable = focused && focused !== document.body && focused.checkVisibility() && !focused.matches(":disabled");
    if (!isUsable && document.hasFocus()) home();
  };
  // No event tells of these losses, and watching the whole page would slow each paint. What is removed or hidden does
  // lose its size.
  const [sizes, attributes] = [new ResizeObserver(recover), new MutationObserver(recover)];
  document.addEventListener("focusin", ({ target }) => {
    sizes.disconnect();
    attributes.disconnect();
    sizes.observe(target as Element);
    attributes.observe(target as Element, { attributeFilter: ["disabled"] });
  });
  window.addEventListener("focus", recover);
  recover();
}
