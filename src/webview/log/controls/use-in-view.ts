import { useEffect } from "preact/hooks";

/** Scrolls to a list's active item when that changes. The browser does so only for an element that takes the focus. */
export function useInView(id: string | undefined): void {
  useEffect(() => void (id && document.getElementById(id)?.scrollIntoView({ block: "nearest" })), [id]);
}
