import { connect } from "../kit/connect.js";
import { setFocusHome } from "../kit/focus-home.js";
import { mount } from "../kit/mount.js";
import { Controls } from "./controls.js";
import type { TravelHost, TravelState, TravelView } from "./protocol.js";
import "./time-travel.css";

const show = (state: TravelState | null): void => mount(state && <Controls host={host} state={state} />);
const host = connect<TravelHost, TravelView>({ show });
void host.state().then((state) => {
  show(state);
  setFocusHome(() => document.querySelector("input")?.focus());
});
