// The places to which one part of the view sends the focus in another.

export function focusQuery(): void {
  const input = document.querySelector<HTMLInputElement>(".query input");
  input?.focus();
  input?.select();
}

export function focusDetail(): void {
  document.querySelector<HTMLElement>(".detail-body")?.focus();
}

/** The rows or the chart, whichever shows, and else the tab that is to hold it. */
export function focusContent(): void {
  const showing = [...document.querySelectorAll<HTMLElement>(".grid, .lane-plot")].find((one) => one.checkVisibility());
  (showing ?? document.querySelector<HTMLElement>('[role="tab"][aria-selected="true"]'))?.focus();
}
