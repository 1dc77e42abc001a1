// What the tests of `noisebake open` share: the running program, a folder of real files, and two browsers.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { after, before } from "node:test";
import { chromium, firefox } from "playwright-core";
import { PROGRAM, chromiumOptions, findProgram } from "./support.js";

/** Firefox as it is installed speaks WebDriver BiDi. */
export const BROWSERS = {
  Chromium: (options) => chromium.launch({ ...chromiumOptions(), ...options }),
  Firefox: (options) =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
      ...options,
    }),
};

async function start(test, args) {
  const child = spawn(PROGRAM, ["open", "--no-browser", ...args], { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const stop = () => (child.kill(), exited);
  test.after(stop);
  const [address] = await once(readline.createInterface(child.stdout), "line");
  return { address, stop };
}

/**
 * Call in a describe(). Gives a function that writes `files` into a new current folder and runs `noisebake open` there.
 * Its result opens tabs, and can stop and start the program.
 */
export function useOpen(launchBrowser) {
  const home = process.cwd();
  const downloadsPath = fs.mkdtempSync(path.join(home, "downloads-"));
  let browser;
  before(async () => (browser = await launchBrowser({ downloadsPath })));
  after(() => browser?.close());

  return async (test, files, ...args) => {
    process.chdir(fs.mkdtempSync(path.join(home, "open-")));
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(name), { recursive: true });
      fs.writeFileSync(name, content);
    }
    const context = await browser.newContext({ viewport: { width: 1100, height: 700 } });
    const errors = [];
    test.after(async () => (await context.close(), assert.deepEqual(errors, [])));
    const session = {
      program: await start(test, args),
      restart: async () => (session.program = await start(test, args)),
      /** The texts that were downloaded. Playwright hears of none in Firefox, so this looks into the folder. */
      downloaded: () =>
        fs.readdirSync(downloadsPath).map((name) => fs.readFileSync(path.join(downloadsPath, name), "utf8")),
      async tab(fragment = "") {
        const page = await context.newPage();
        page.setDefaultTimeout(60_000);
        page.on("pageerror", (error) => errors.push(error.message));
        await page.goto(session.program.address + fragment);
        return page;
      },
    };
    return session;
  };
}
