import { mountLive } from "../kit/live-page.js";
import { App } from "./app.js";
import type { KnowledgeHost } from "./protocol.js";
import "./knowledge.css";

mountLive<KnowledgeHost>((host, version) => <App host={host} version={version} />);
