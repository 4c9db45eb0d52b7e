import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { packagePath } from "../../src/base/package-path.js";
import { Refusal } from "../../src/base/refusal.js";
import { findProgram, succeeds } from "../programs.js";

const NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "microsoft-edge",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/** A Chromium to drive code-server with, installed if there is none. */
export function ensureBrowser(): string {
  const browser = findBrowser() ?? installBrowser();
  if (!browser) throw new Refusal("Install Chromium or Chrome, or set FLEETSTATE_BROWSER to the path of one.");
  return browser;
}

function findBrowser(): string | undefined {
  const downloaded = chromium.executablePath();
  return findProgram("FLEETSTATE_BROWSER", NAMES) ?? (existsSync(downloaded) ? downloaded : undefined);
}

function installBrowser(): string | undefined {
  console.log("Installing Chromium…");
  const mayUseApt = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  const installed =
    mayUseApt &&
    succeeds("apt-get", ["update", "-qq"]) &&
    succeeds("apt-get", ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-liberation"]);
  if (!installed)
    succeeds(process.execPath, [packagePath("node_modules", "playwright-core", "cli.js"), "install", "chromium"]);
  return findBrowser();
}
