// `noisebake preview --watch` and the open page. tests/program/test_preview_watch.py has the ways of saving a file.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PROGRAM, picture, press, set, useBrowser, writePreset } from "./support.js";

const flat = (value) => ({ size: 8, channels: [value] });

async function until(what, condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 1500, `gave up waiting for ${what}`);
    await sleep(20);
  }
}

async function watch(test, preset, page) {
  const child = spawn(PROGRAM, ["preview", preset, "-o", page, "--watch"]);
  const watcher = { terminal: "", stop: () => child.kill("SIGINT") && once(child, "exit") };
  child.stderr.on("data", (text) => (watcher.terminal += text));
  test.after(() => child.kill());
  await until("the first bake", () => watcher.terminal.includes("Watching"));
  return watcher;
}

const untilGrey = (page, grey) => until(`grey ${grey}`, async () => (await picture(page)).pixels[0] === grey);
const untilStatus = (page, text) => until(text, async () => (await page.locator("#watch").textContent()) === text);

describe("a watched page", () => {
  const open = useBrowser();

  it("gets a save, a broken save and a mended save, and keeps its controls", async (test) => {
    const name = "a #1 ?%20 é.html";
    const watcher = await watch(test, writePreset("fog.json", flat(0.2)), name);
    const page = await open(test, name);
    await press(page, "2", "t", "y");
    await set(page, "position", 5);
    await set(page, "period", 7);
    await untilGrey(page, 51);

    writePreset("fog.json", flat(0.4));
    await untilGrey(page, 102);

    writePreset("fog.json", { ...flat(0.6), "</script>": 1 });
    await until("the error", () => page.locator(".errors").isVisible());
    assert.match(await page.locator(".errors").textContent(), /fog\.json:\d+:\d+: error: <\/script>: unknown key/);
    await until("the error in the terminal", () => watcher.terminal.includes("unknown key"));
    assert.equal((await picture(page)).pixels[0], 102);

    writePreset("fog.json", flat(0.8));
    await untilGrey(page, 204);
    assert.ok(await page.locator(".errors").isHidden());
    assert.match(await page.locator("pre").textContent(), /0\.8/);
    assert.equal(await page.locator("#position").textContent(), "y 5 / 7");
    assert.equal(await page.locator("[name=period]").inputValue(), "7");
    assert.equal((await picture(page)).width, 3 * 8);
    assert.ok(page.requests.every((url) => url.startsWith("file:")));
    await page.goto("about:blank");
  });

  it("starts from a broken preset, and follows the program through a restart", async (test) => {
    fs.writeFileSync("late.json", "{");
    const watcher = await watch(test, "late.json", "late.html");
    const page = await open(test, "late.html");
    await press(page, "2");
    assert.ok(await page.locator(".errors").isVisible());
    writePreset("late.json", flat(0.2));
    await untilGrey(page, 51);

    await watcher.stop();
    await untilStatus(page, "Not watching");
    await watch(test, writePreset("late.json", flat(0.4)), "late.html");
    await untilGrey(page, 102);
    await untilStatus(page, "Watching");
    await page.goto("about:blank");
    page.problems = page.problems.filter((problem) => !problem.includes("ERR_FILE_NOT_FOUND"));
  });
});
