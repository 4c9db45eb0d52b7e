import { connect } from "../kit/connect.js";
import { keepFocus } from "../kit/keep-focus.js";
import { mount } from "../kit/mount.js";
import { App } from "./app.js";
import { commitFocusedInput, guardTyping } from "./keys.js";
import { Navigator } from "./navigator.js";
import type { EditorHost, EditorView } from "./protocol.js";
import { SpecStore } from "./spec-store.js";
import "./layout.css";
import "./form/form.css";
import "./schema/schema.css";
import "./views/views.css";

const navigator = new Navigator();
let store: SpecStore | undefined;

const host = connect<EditorHost, EditorView>({
  showText: (text) => store?.receive(text),
  pointAt: (path) => navigator.pointAt(path),
  flush: async () => {
    commitFocusedInput();
    await store?.flush();
  },
});

void host.open().then(({ text, answers }) => {
  store = new SpecStore(text, host.edit);
  keepFocus();
  guardTyping(store, host.travel);
  mount(<App store={store} host={host} navigator={navigator} initialAnswers={answers} />);
});
