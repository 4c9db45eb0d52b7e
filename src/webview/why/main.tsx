import { connect } from "../kit/connect.js";
import { setFocusHome } from "../kit/focus-home.js";
import { mount } from "../kit/mount.js";
import { App } from "./app.js";
import { focusSelectedStep } from "./graph.js";
import type { Host } from "./host.js";
import type { WhyHost, WhyState, WhyView } from "./protocol.js";
import "./why.css";

const show = (state: WhyState): void => mount(<App host={host} state={state} />);
const host: Host = connect<WhyHost, WhyView>({ show });
void host.state().then(show);
setFocusHome(focusSelectedStep);
