// docs/tutorial.md, with the editor's controls alone.
import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, it } from "node:test";
import { labelled, settle } from "./editor-support.js";
import { BROWSERS, useOpen } from "./open-support.js";
import { ROOT, assertClose, bakeRaw } from "./support.js";

const MOST_TABS = 150;

// The rows that are not selected have inert controls of the same names.
const live = (page, label, tag) => page.locator(`${tag}[aria-label="${label}"]:not([inert] *)`);
const box = (page, label) => live(page, `${label}, as a number`, "input");
// A param has the name of its key, and comes before it.
const button = (page, name) => page.getByRole("button", { name, exact: true }).last();
const item = (page, name) => page.getByRole("menuitem", { name, exact: true });
const row = (page, name) => page.getByRole("treeitem", { name, exact: true });
const select = (page, label) => live(page, label, "select");

/** The keyboard types numbers and words, and does nothing else. */
function mouse(page) {
  const type = async (input, text) => {
    await input.click({ clickCount: 3 });
    await page.keyboard.type(String(text));
  };
  return {
    type,
    press: (name) => button(page, name).click(),
    choose: async (menu, name) => (await button(page, menu).click(), item(page, name).click()),
    pick: (label, value) => select(page, label).selectOption(value),
    goTo: (name) => row(page, name).locator("strong").click(),
    async rename(name) {
      await page.locator("[role=treeitem][aria-selected=true] strong").dblclick();
      await type(labelled(page, "Name"), name);
      await page.locator("#layers h3").first().click();
    },
  };
}

/** Each control is reached with Tab and the arrows, from wherever the editor has left the focus. */
function keyboard(page) {
  const hasFocus = (target) => target.evaluate((element) => element === document.activeElement);
  async function reach(target, key) {
    await target.waitFor();
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
    const isAhead = (element) => document.activeElement.compareDocumentPosition(element) & 4;
    key ??= (await target.evaluate(isAhead)) ? "Tab" : "Shift+Tab";
    for (let count = 0; !(await hasFocus(target)); count++) {
      assert.ok(count < MOST_TABS, `${key} does not reach ${target}`);
      await page.keyboard.press(key);
    }
  }
  const enter = async (target, key) => (await reach(target, key), page.keyboard.press("Enter"));
  const chosenRow = page.locator("[role=treeitem][aria-selected=true]");
  return {
    type: async (input, text) => {
      await reach(input);
      await page.keyboard.press("Control+a");
      await page.keyboard.type(String(text));
    },
    press: (name) => enter(button(page, name)),
    choose: async (menu, name) => (await enter(button(page, menu)), enter(item(page, name), "ArrowDown")),
    // The arrows pass through every choice above the wanted one, and nothing may be lost on the way.
    async pick(label, value) {
      await reach(select(page, label));
      await page.keyboard.press("Home");
      for (let count = 0; (await select(page, label).inputValue()) !== value; count++) {
        assert.ok(count < MOST_TABS, `${label} does not reach ${value}`);
        await page.keyboard.press("ArrowDown");
      }
    },
    async goTo(name) {
      await reach(chosenRow);
      await page.keyboard.press("Home");
      await reach(row(page, name), "ArrowDown");
    },
    async rename(name) {
      await reach(chosenRow);
      await page.keyboard.press("F2");
      await page.keyboard.type(`${name}\n`);
    },
  };
}

function stepsBy(page, { type, press, choose, pick, goTo, rename }) {
  const set = (label, value) => type(box(page, label), value);
  return [
    async () => {
      await press("New preset");
      await choose("More for Size", "A number for each axis");
      await set("Size width", 256);
      await set("Size height", 256);
      await set("Size depth", 64);
      await set("Frequency", 3);
      await choose("Add to Own adjustments", "Range");
      await set("Range low", 0.25);
      await set("Range high", 0.9);
    },
    async () => {
      await choose("Add a layer", "Worley noise");
      await rename("net");
      await pick("Lattice", "hex");
      await set("Jitter", 0);
      await set("Frequency", 7);
      await pick("Feature", "edge");
      await pick("Mode of the layer", "multiply");
      await choose("More for Frequency", "Make a param");
      await choose("Add an adjustment", "Levels");
      await set("Levels black", 0);
      await set("Levels white", 0.07);
      await choose("Add an adjustment", "Invert");
    },
    async () => {
      await goTo("net");
      await choose("Add a layer", "Worley noise");
      await rename("cells");
      await pick("Lattice", "hex");
      await set("Jitter", 0);
      await choose("More for Frequency", "Use $frequency");
      await pick("Feature", "cell");
      await pick("Mode of the layer", "screen");
      await set("Opacity of the layer", 0.5);
      await choose("Add an adjustment", "Wave");
      await set("Wave count", 7);
      await choose("Add an adjustment", "Power");
      await set("Power", 10);
      await choose("Add an adjustment", "Range");
      await set("Range low", 0.2);
      await set("Range high", 1);
    },
    async () => {
      await goTo("cells");
      await choose("Add a layer", "Formula");
      await rename("scan line");
      await type(page.getByRole("combobox", { name: "Formula" }), "pow(0.5 + 0.5 * cos(2 * pi * (y - t)), 24)");
      await pick("Mode of the layer", "screen");
      await set("Opacity of the layer", 0.35);
    },
    async () => {
      await goTo("Result");
      await choose("Add to Colour", "Colours");
      await choose("More for Colours", "Force field ramp");
    },
  ];
}

describe("the tutorial", () => {
  const open = useOpen(BROWSERS.Chromium);
  const [, manuals] = /```json\n(.*?)```/s.exec(fs.readFileSync(`${ROOT}/docs/tutorial.md`, "utf8"));

  for (const hand of [mouse, keyboard]) {
    it(`is finished by ${hand.name}, and saves the manual's preset, which bakes to what was shown`, async (test) => {
      const page = await (await open(test, {})).tab();
      await page.emulateMedia({ reducedMotion: "reduce" });
      await page.reload();
      await page.setViewportSize({ width: 1280, height: 720 });
      const moves = hand(page);
      for (const step of stepsBy(page, moves)) await step();
      await moves.press("Save");
      await moves.type(labelled(page, "Name"), "field");
      await moves.press("Save under this name");
      await page.getByText("Saved field.json.").waitFor();
      const saved = fs.readFileSync("field.json", "utf8");
      assert.ok(saved.split("\n").length < 45, saved);
      assert.deepEqual(JSON.parse(saved), JSON.parse(manuals));

      await page.locator("#views").getByText("Slice").click();
      await page.locator("[name=position]").fill("0");
      await settle(page);
      const shown = await page
        .locator(".picture canvas")
        .evaluate((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 256, 256).data]);
      // A canvas stores its colours premultiplied.
      const overBlack = (bytes) => [...bytes].map((byte, i) => (i % 4 === 3 ? byte : (byte * bytes[i | 3]) / 255));
      assertClose(overBlack(shown), overBlack(bakeRaw("field.json").subarray(0, shown.length)), 1);
    });
  }
});
