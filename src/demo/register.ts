// Given to Node's --import, so that the demo's agents run as TypeScript with nothing installed.
import { register } from "node:module";

register("./hooks.js", import.meta.url);
