import type { ComponentChild } from "preact";
import { connect, saveState } from "./connect.js";
import { keepFocus } from "./keep-focus.js";
import { mount } from "./mount.js";
import type { LiveHost, LiveView, Remote } from "./protocol.js";
import "./live-page.css";

/** Draws a view that pulls what it shows, and draws it again with a higher `version` whenever that may have changed. */
export function mountLive<Host extends LiveHost>(draw: (host: Remote<Host>, version: number) => ComponentChild): void {
  let version = 0;
  const changed = (): void => mount(draw(host, ++version));
  const host = connect<Host, LiveView>({ changed });
  void (host as unknown as Remote<LiveHost>).subject().then((subject) => saveState({ subject }));
  keepFocus();
  changed();
}
