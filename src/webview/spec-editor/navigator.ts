import type { JsonPath } from "../../base/json-tree.js";
import { savedState, saveState } from "../kit/connect.js";
import { pageShowing } from "./pages.js";

/** A pointer that rested on a finding this recently, and then took the focus, is taken to have clicked it. */
const CLICK_AFTER_HOVER_MS = 5000;

/** Each move makes a new one, so a component can tell that it has been asked for again. */
export interface Place {
  page?: string;
  path?: JsonPath;
  /** Whether the keyboard follows. */
  focus?: boolean;
}

/** Where in the forms the user is. */
export class Navigator {
  place: Place = { page: savedState<Place>().page };
  onChange = (): void => undefined;
  private hovered?: { path: JsonPath; time: number };

  constructor() {
    window.addEventListener("blur", () => {
      const { hovered } = this;
      this.hovered = undefined;
      if (hovered && performance.now() - hovered.time < CLICK_AFTER_HOVER_MS) this.reveal(hovered.path, false);
    });
    for (const event of ["keydown", "pointermove"]) document.addEventListener(event, () => (this.hovered = undefined));
  }

  open(page: string): void {
    this.move({ page });
  }

  /** Shows the form that holds this part of the spec. */
  reveal(path: JsonPath, focus = true): void {
    this.move({ page: pageShowing(path).id, path, focus });
  }

  /** Problems reports a hover as it does a click, and a hover must not move the forms away from someone who is typing. */
  pointAt(path: JsonPath): void {
    if (document.hasFocus() && this.place.page !== undefined) this.hovered = { path, time: performance.now() };
    else this.reveal(path, false);
  }

  private move(place: Place): void {
    this.place = place;
    saveState<Place>({ page: place.page });
    this.onChange();
  }
}
