import { mountLive } from "../kit/live-page.js";
import { App } from "./app.js";
import type { BoardHost } from "./protocol.js";
import "./board.css";

mountLive<BoardHost>((host, version) => <App host={host} version={version} />);
