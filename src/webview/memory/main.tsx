import { mountLive } from "../kit/live-page.js";
import { App } from "./app.js";
import type { MemoryHost } from "./protocol.js";
import "./memory.css";

mountLive<MemoryHost>((host, version) => <App host={host} version={version} />);
