// usage: node editor.mjs ROUNDS    Drags the shield's first slider in headless Chromium, and prints the times as JSON.
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { SHIELD, launch, run } from "../tests/browser/support.js";

/**
 * In the page. Each round is a drag of ten moves, a move for each picture, and after a rest one more move.
 * @param {number} rounds
 */
async function dragAndTime(rounds) {
  const figure = document.querySelector("figure");
  const slider = document.querySelector("#inspector [type=range]");
  /** The page has asked for its frame by then, so this one comes after the picture is drawn. */
  const drawn = (kind) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (kind && figure.dataset.picture !== kind) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now()));
      });
      observer.observe(figure, { attributeFilter: ["data-picture"] });
    });
  const rest = () => new Promise((resolve) => setTimeout(resolve, 500));
  const times = { moves: [], volumes: [] };
  for (let round = 0; round < rounds; round++) {
    let start = 0;
    for (let move = 0; move < 10; move++) {
      // A browser hands over the pointer's moves at the start of a frame.
      await new Promise(requestAnimationFrame);
      start = performance.now();
      slider.valueAsNumber += round % 2 ? 0.125 : -0.125;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      times.moves.push((await drawn()) - start);
    }
    await rest();
    start = performance.now();
    slider.valueAsNumber += round % 2 ? 0.125 : -0.125;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    times.volumes.push((await drawn("final")) - start);
    await rest();
  }
  return times;
}

run("edit", SHIELD, "-o", "editor.html");
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
await page.goto(pathToFileURL("editor.html").href);
await page.waitForSelector("figure[aria-busy=false]");
const views = {};
for (const view of ["Slice", "Shield"]) {
  await page.locator("#views").getByText(view).click();
  await page.evaluate(dragAndTime, 2);
  views[view] = await page.evaluate(dragAndTime, 2 * Math.ceil(Number(process.argv[2]) / 2)); // there and back
}
await browser.close();
console.log(JSON.stringify({ bytes: fs.statSync("editor.html").size, views }));
