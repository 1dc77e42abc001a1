// What the browser tests share: the program, a scratch folder, and Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = path.join(process.env.NOISEBAKE_BUILD ?? path.join(ROOT, "build"), "noisebake");
export const SHIELD = path.join(ROOT, "presets/shield.json");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "noisebake-"));
process.chdir(scratch);
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

export function run(...args) {
  const result = spawnSync(PROGRAM, args, { encoding: "utf8" });
  assert.equal(result.status, 0, result.stderr ?? String(result.error));
  return result;
}

export function writePreset(file, preset) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(preset, null, 2));
  return file;
}

/** The bytes of a preset's .raw file. */
export function bakeRaw(preset, ...flags) {
  run("bake", preset, "-o", "baked.raw", ...flags);
  return fs.readFileSync("baked.raw");
}

/** Unlike deepEqual, this does not print megabytes. */
export function assertClose(actual, expected, tolerance = 0) {
  assert.equal(actual.length, expected.length);
  const at = actual.findIndex((value, i) => !(Math.abs(value - expected[i]) <= tolerance));
  assert.equal(at, -1, `element ${at} is ${actual[at]}, not ${expected[at]}`);
}

/** The program that the variable names, or else the first of `names` on PATH. */
export function findProgram(variable, ...names) {
  const candidates = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    names.map((name) => path.join(folder, name)),
  );
  const found = process.env[variable] ?? candidates.find((file) => fs.existsSync(file));
  assert.ok(found, `no ${names[0]} on PATH: run \`make setup browser-test\`, or set ${variable}`);
  return found;
}

export function chromiumOptions(...extraFlags) {
  // WebGL runs in software. All else is faster without it.
  const software = ["--disable-gpu-compositing", "--disable-gpu-rasterization", "--disable-accelerated-2d-canvas"];
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...software, ...extraFlags];
  return { executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome"), args };
}

export const launch = (...extraFlags) => chromium.launch(chromiumOptions(...extraFlags));

/** Gathers a page's console errors and warnings in its `problems`, and the URLs that it asks for in its `requests`. */
export function observe(page) {
  Object.assign(page, { problems: [], requests: [] });
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on("console", (message) => {
    // Reading pixels back, as these tests do, draws advice on speed.
    const advice = /GPU stall due to ReadPixels|willReadFrequently/.test(message.text());
    if (["error", "warning"].includes(message.type()) && !advice) page.problems.push(message.text());
  });
  page.on("request", (request) => page.requests.push(request.url()));
}

/** Makes the page's frames come only when a test asks, at the time that it names. */
function holdFrames() {
  let waiting = [];
  let now = 0;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.stepFrame = (milliseconds) => {
    now += milliseconds;
    const due = waiting;
    waiting = [];
    for (const callback of due) callback(now);
  };
}

/**
 * Call in a describe(). Gives a function that loads a file or a URL for one test, always into the same tab, since a new
 * one costs more than most tests. The page's `problems` are its console errors and warnings, which fail the test unless
 * it takes them, and its `requests` are all URLs that it asked for. It starts paused unless `playing`.
 */
export function useBrowser(...extraFlags) {
  let browser, page;
  before(async () => {
    browser = await launch(...extraFlags);
    page = await browser.newPage({ hasTouch: true });
    observe(page);
    await page.addInitScript(holdFrames);
  });
  after(() => browser?.close());

  return async (test, target, { playing = false, width = 860, height = 400 } = {}) => {
    test.after(() => {
      if (page.problems.length) test.diagnostic(page.problems.join("\n"));
      assert.deepEqual(page.problems.splice(0), []);
    });
    page.requests = [];
    await page.setViewportSize({ width, height });
    await page.mouse.move(0, 0);
    await page.emulateMedia({ reducedMotion: playing ? "no-preference" : "reduce" });
    await page.goto(target.startsWith("http:") ? target : pathToFileURL(target).href);
    await frame(page);
    return page;
  };
}

export function frame(page, milliseconds = 0) {
  return page.evaluate((time) => window.stepFrame(time), milliseconds);
}

/** Presses keys, with a frame after each. */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await frame(page);
  }
}

export async function set(page, name, value) {
  await page.locator(`[name=${name}]`).fill(String(value));
  await frame(page);
}

/** The RGBA pixels of one card. */
export async function picture(page, card = 0) {
  await frame(page);
  const { width, height, bytes } = await page.evaluate((index) => {
    const canvas = document.querySelectorAll("canvas")[index];
    const { width, height, data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return { width, height, bytes: btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join("")) };
  }, card);
  return { width, height, pixels: Buffer.from(bytes, "base64") };
}

/** The RGBA pixels that `colorAt(x, y)` describes. A number is a grey. */
export function paint(width, height, colorAt) {
  const pixels = Buffer.alloc(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const color = colorAt(i % width, Math.floor(i / width));
    pixels.set(typeof color === "number" ? [color, color, color, 255] : color, 4 * i);
  }
  return pixels;
}
