import { messageOf } from "../../base/refusal.js";
import { connect, saveState } from "../kit/connect.js";
import { mount } from "../kit/mount.js";
import { App } from "./app.js";
import { NoLog } from "./empty-states.js";
import { type Host, LogModel } from "./log-model.js";
import type { LogHost, LogView } from "./protocol.js";
import "./log.css";

const host: Host = connect<LogHost, LogView>({
  goTo: (destination) => void started.then((model) => model?.goTo(destination)),
  showFindings: (findings) => void started.then((model) => model?.showFindings(findings)),
});

async function start(): Promise<LogModel | undefined> {
  const opening = await host.open();
  if (!("log" in opening)) return void mount(<NoLog host={host} problem={opening.problem} />);
  saveState({ chosen: opening.log.chosen });
  const model = new LogModel(host, opening);
  mount(<App model={model} />);
  void model.watch();
  return model;
}

window.addEventListener("unhandledrejection", ({ reason }) => void host.showError(messageOf(reason)));
const started = start();
