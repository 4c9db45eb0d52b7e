import type { Browser } from "playwright-core";

/** Puts a scene's pictures in one, two to a row, so that its themes and widths can be compared at a glance. */
export async function writeContactSheet(browser: Browser, pictures: Buffer[], path: string): Promise<void> {
  const page = await browser.newPage({ deviceScaleFactor: 0.7 });
  const images = pictures.map((picture) => `<img src="data:image/png;base64,${picture.toString("base64")}">`);
  const style = "display: inline-grid; grid-template-columns: auto auto; gap: 12px; background: gray";
  await page.setContent(`<main style="${style}">${images.join("")}</main>`);
  await page.locator("main").screenshot({ path });
  await page.close();
}
