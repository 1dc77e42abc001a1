// What the editor's tests share. They do as a user does, through the page's labels.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, observe, run } from "./support.js";

/**
 * Call in a describe(). Gives a function that opens the editor on a preset, or on the gallery, with empty storage and
 * always in the same tab. A console error or a request for anything but the page fails the test.
 */
export function useEditor() {
  const [blank, url] = ["blank.html", "editor.html"].map((file) => pathToFileURL(file).href);
  let browser, page;
  before(async () => {
    browser = await launch();
    page = await browser.newPage({ reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(60_000);
    observe(page);
    fs.writeFileSync("blank.html", "<script>localStorage.clear(); sessionStorage.clear();</script>");
  });
  after(() => browser?.close());

  return async (test, preset, { fragment = "", width = 1000, height = 640 } = {}) => {
    run("edit", ...(preset ? [preset] : []), "-o", "editor.html");
    await page.goto(blank);
    page.requests = [];
    test.after(() => {
      assert.deepEqual(page.problems.splice(0), []);
      assert.deepEqual(
        page.requests.filter((request) => !request.startsWith(url) && !/^(blob|data):/.test(request)),
        [],
      );
    });
    await page.setViewportSize({ width, height });
    await page.goto(url + fragment);
    if (preset) await settle(page);
    return page;
  };
}

/** Waits until the picture is that of the text. */
export async function settle(page) {
  await page.waitForSelector("figure[aria-busy=false]");
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
}

export const labelled = (page, label) => page.getByLabel(label, { exact: true });
export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const layer = (page, id) => page.locator(`[data-layer="${id}"]`);

export async function choose(page, menu, item) {
  await click(page, menu);
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** Drags between two places in an element, which are shares of its sides from the top left. */
export async function drag(page, locator, from, to) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 4 });
  await page.mouse.up();
}

/** `files` maps names to texts or bytes. */
export async function drop(page, files) {
  const entries = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  await page.evaluate((dropped) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of dropped) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, entries);
}

/** Presses a button, and gives the bytes of the `count` files that it downloads, by name. */
export async function downloads(page, button, count = 1) {
  const started = [];
  const all = page.waitForEvent("download", (download) => started.push(download) === count);
  await click(page, button);
  await all;
  const read = async (download) => [download.suggestedFilename(), fs.readFileSync(await download.path())];
  return Object.fromEntries(await Promise.all(started.map(read)));
}

/** The text of the file in view. It must be short, since CodeMirror makes only the lines near the window. */
export async function shownText(page) {
  if (await page.locator(".cm-content").isHidden()) await click(page, "Text");
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function typeText(page, text) {
  await shownText(page);
  await page.locator(".cm-content").press("Control+a");
  await page.keyboard.insertText(text);
}

/** The red of every pixel of a canvas. */
export async function redOf(page, selector = ".picture canvas") {
  await settle(page);
  return page.locator(selector).evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return [...data.filter((_, i) => i % 4 === 0)];
  });
}
