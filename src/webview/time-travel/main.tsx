import { connect } from "../kit/connect.js";
import { keepFocus } from "../kit/keep-focus.js";
import { mount } from "../kit/mount.js";
import { Controls } from "./controls.js";
import type { TravelHost, TravelState, TravelView } from "./protocol.js";
import "./time-travel.css";

const show = (state: TravelState | null): void => mount(state && <Controls host={host} state={state} />);
const host = connect<TravelHost, TravelView>({ show });
void host.state().then((state) => {
  show(state);
  keepFocus(() => document.querySelector("input")?.focus());
});
