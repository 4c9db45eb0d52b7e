// A copy of the example to try things in, so that doing so leaves the checkout clean. It is kept between starts.
import { cpSync, existsSync } from "node:fs";
import { packagePath } from "../src/base/package-path.js";
import { toolPath } from "./programs.js";

export const PLAYGROUND = toolPath("playground", "blog-autopilot");

if (!existsSync(PLAYGROUND)) cpSync(packagePath("examples", "blog-autopilot"), PLAYGROUND, { recursive: true });
