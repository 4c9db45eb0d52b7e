// Photographs every view in each theme and width, and fails on what axe finds in any theme.
// `npm run gallery -- ROOM` takes one room, and `-- ROOM SCENE…` photographs only those of its scenes.
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { chromium, type Frame, type Page } from "playwright-core";
import { Refusal } from "../src/base/refusal.js";
import { setTheme, SIZES, type Theme, THEMES } from "./gallery/appearance.js";
import { writeContactSheet } from "./gallery/contact-sheet.js";
import type { Room } from "./gallery/room.js";
import { toolPath } from "./programs.js";
import { violationsIn } from "./vscode/accessibility.js";
import { ensureBrowser } from "./vscode/browser.js";
import { openWindow } from "./vscode/window.js";
import { Workbench } from "./vscode/workbench.js";

/** Long enough for a webview to take a new theme or size, and for fades to end. */
const SETTLE_MS = 700;

const [chosenRoom, ...chosenScenes] = process.argv.slice(2);
const rooms = readdirSync(join(import.meta.dirname, "gallery", "rooms")).map((file) => basename(file, ".ts"));
if (chosenRoom && !rooms.includes(chosenRoom))
  throw new Refusal(`There is no room ${chosenRoom}. There are: ${rooms.join(", ")}.`);

const browser = await chromium.launch({ executablePath: ensureBrowser() });
try {
  for (const name of chosenRoom ? [chosenRoom] : rooms) await visit(name);
} finally {
  await browser.close();
}

async function visit(name: string): Promise<void> {
  const { room } = (await import(`./gallery/rooms/${name}.js`)) as { room: Room };
  const folder = realpathSync(mkdtempSync(join(tmpdir(), `${name}-`)));
  await room.furnish(folder);
  const { page, close } = await openWindow({ path: folder, settings: { "remote.autoForwardPorts": false } });
  const workbench = new Workbench(page);
  try {
    for (const scene of room.scenes) {
      const frame = await scene.show(workbench, folder);
      if (chosenScenes.length === 0 || chosenScenes.includes(scene.name))
        await photograph(page, frame, folder, toolPath("gallery", name, scene.name));
    }
  } catch (error) {
    await page.screenshot({ path: toolPath("gallery", name, "failed.png") });
    throw error;
  } finally {
    await close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Writes each picture in the folder `path`, and their contact sheet as `path.png`. */
async function photograph(page: Page, frame: Frame | undefined, folder: string, path: string): Promise<void> {
  const pictures: Buffer[] = [];
  for (const theme of Object.keys(THEMES) as Theme[]) {
    await setTheme(page, folder, theme);
    for (const [width, size] of Object.entries(SIZES)) {
      await page.setViewportSize(size);
      await page.waitForTimeout(SETTLE_MS);
      pictures.push(await page.screenshot({ path: join(path, `${theme}-${width}.png`) }));
    }
    await page.setViewportSize(SIZES.wide);
    for (const violation of frame ? await violationsIn(frame) : []) {
      console.error(`${basename(path)}, ${theme}: ${violation}`);
      process.exitCode = 1;
    }
  }
  await setTheme(page, folder, "dark");
  await writeContactSheet(browser, pictures, `${path}.png`);
  console.log(`${path}.png`);
}
