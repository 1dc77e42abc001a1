// `noisebake open` on real files, in two browsers. tests/program/test_open.py tests the server alone.
import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { choose, click, drop, labelled, layer, redOf, shownText } from "./editor-support.js";
import { BROWSERS, useOpen } from "./open-support.js";
import { assertClose, bakeRaw, run, writePreset } from "./support.js";

const PLAIN = '// Mine.\n{ "size": [16, 16, 2], "noise": "value", "frequency": 3 }\n';
const withFrequency = (frequency) => PLAIN.replace('"frequency": 3', `"frequency": ${frequency}`);
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const read = (file) => fs.readFileSync(file, "utf8");
const frequency = (page) => labelled(page, "Frequency, as a number");
const card = (page, section, name) => page.locator(`#${section} .card`).getByText(name, { exact: true });

function picture(preset) {
  run("bake", writePreset("picture.json", { size: [16, 16, 1], tile: false, ...preset }), "-o", "picture.png");
  return fs.readFileSync("picture.png");
}

async function until(holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await setTimeout(50))
    assert.ok(Date.now() < deadline, String(holds));
}

async function save(page, names) {
  await click(page, "Save");
  await page.getByText(`Saved ${names}.`).waitFor();
  await click(page, "Dismiss");
}

async function saveAs(page, name) {
  await labelled(page, "Name").fill(name);
  await click(page, "Save under this name");
}

async function showsFrequency(page, value) {
  await page.waitForFunction(
    (wanted) => document.querySelector("[aria-label='Frequency, as a number']")?.value === wanted,
    String(value),
  );
}

/** The picture is the first slice of the file's bake. */
async function assertShows(page, file) {
  await page.locator("[name=position]").fill("0");
  assertClose(await redOf(page), bakeRaw(file).subarray(0, 256));
}

for (const [name, launchBrowser] of Object.entries(BROWSERS)) {
  describe(`noisebake open, in ${name},`, () => {
    const open = useOpen(launchBrowser);

    it("changes a preset in UTF-16 and its include, saves only those numbers, and bakes the picture", async (test) => {
      const main = (power) =>
        utf16(
          `// Feu é 炎\r\n{\r\n\t"size" : [16,16,2], "power": ${power},\r\n\t"blend": "multiply",\r\n` +
            `\t"base": {"preset": "../common/base.json"},\r\n\t"top": {"file": "mask.png", "scale": "fit"},\r\n` +
            `\t"outputs": ["main.raw", {"path": "main.png", "sidecar": "godot"}],\r\n}`,
        );
      const base = (value) => Buffer.from(`// café\n{"noise": "value", "frequency": ${value}} `, "latin1");
      const files = {
        "fx/main.json": main(2),
        "common/base.json": base(3),
        "fx/mask.png": picture({ shape: "sphere" }),
      };
      const page = await (await open(test, files, "fx/main.json", "--out-dir", "game")).tab();
      await labelled(page, "Power, as a number").fill("1.5");
      await layer(page, "base").click();
      await frequency(page).fill("5");
      await layer(page, "").click();
      await save(page, "main.json, ../common/base.json");
      assert.deepEqual([fs.readFileSync("fx/main.json"), fs.readFileSync("common/base.json")], [main(1.5), base(5)]);

      await click(page, "Bake");
      await page.getByText("Baked game/main.raw").waitFor();
      run("bake", "fx/main.json", "--out-dir", "typed");
      assert.deepEqual(fs.readdirSync("game"), fs.readdirSync("typed"));
      for (const file of fs.readdirSync("typed"))
        assert.deepEqual(fs.readFileSync(`game/${file}`), fs.readFileSync(`typed/${file}`), file);
      await assertShows(page, "fx/main.json");
    });

    it("follows the disk, and shows both versions if there are unsaved changes", async (test) => {
      const page = await (await open(test, { "a.json": PLAIN }, "a.json")).tab();
      await showsFrequency(page, 3);
      fs.writeFileSync("a.json", withFrequency(4));
      await showsFrequency(page, 4);

      await frequency(page).fill("5");
      fs.writeFileSync("a.json", withFrequency(6));
      await page.keyboard.press("Control+s");
      assert.match(await labelled(page, "On disk").locator("mark").textContent(), /"frequency": 6/);
      assert.match(await labelled(page, "In this editor").locator("mark").textContent(), /"frequency": 5/);
      assert.equal(read("a.json"), withFrequency(6));
      await click(page, "Save mine");
      await page.getByText("Saved a.json.").waitFor();
      assert.equal(read("a.json"), withFrequency(5));
    });

    it("settles two tabs, and neither erases the other's unsaved work", async (test) => {
      const session = await open(test, { "a.json": PLAIN }, "a.json");
      const [untouched, edited] = [await session.tab(), await session.tab()];
      await frequency(edited).fill("7");
      await untouched.bringToFront();
      await untouched.getByText("This browser keeps unsaved changes").waitFor();
      await untouched.reload();
      await showsFrequency(untouched, 3);
      await click(untouched, "Gallery");
      await card(untouched, "files", "a").click();
      await frequency(untouched).fill("8");
      await save(untouched, "a.json");

      await edited.bringToFront();
      await edited.reload();
      assert.match(await labelled(edited, "In this editor").textContent(), /"frequency": 7/);
      await click(edited, "Take the disk's");
      await showsFrequency(edited, 8);
      await click(edited, "Undo");
      await showsFrequency(edited, 7);
      assert.equal(read("a.json"), withFrequency(8));
    });

    it("opens a file as it is on disk after a checkout, and a link as it was made", async (test) => {
      const session = await open(test, { "a.json": PLAIN });
      const link = `#preset=${deflateSync(JSON.stringify([["b.json", PLAIN]])).toString("base64url")}`;
      const page = await session.tab(link);
      await frequency(page).fill("9");
      await page.evaluate((hash) => (location.hash = hash), link);
      await showsFrequency(page, 3);

      await click(page, "Gallery");
      await card(page, "files", "a").click();
      await frequency(page).fill("5");
      await save(page, "a.json");
      await click(page, "Gallery");
      fs.writeFileSync("a.json", PLAIN);
      await card(page, "files", "a").click();
      assert.equal(await shownText(page), PLAIN);
    });

    it("never lets a shipped preset stand in for the user's, or replace it", async (test) => {
      const page = await (await open(test, { "fuzzy.json": PLAIN, "mine.json": '{"preset": "spherical.json"}' })).tab();
      await card(page, "files", "mine").click();
      await page.getByRole("button", { name: "Use the shipped spherical.json" }).waitFor();
      await click(page, "Gallery");
      await card(page, "shipped", "shield").click();
      await page.getByText("This includes the folder's own fuzzy.json").waitFor();
      await click(page, "Save");
      await saveAs(page, "shield");
      await page.getByText("Saved shield.json, spherical.json.").waitFor();
      assert.equal(read("fuzzy.json"), PLAIN);
      run("bake", "shield.json", "--set", "size=8");
    });

    it("saves a new preset under its name, duplicates it, and bakes on save to edited outputs", async (test) => {
      const page = await (await open(test, { "fx/other.txt": "" }, "fx")).tab();
      await page.getByText("New preset").click();
      await click(page, "Save");
      await saveAs(page, "lava.json");
      await page.getByText("Saved lava.json.").waitFor();
      await choose(page, "File", "Export");
      assert.match(await page.locator("dialog code").textContent(), /^noisebake bake fx\/lava\.json -o lava\.ktx2/);
      await click(page, "Close");
      await choose(page, "File", "Duplicate");
      await page.getByText("Saved lava-2.json.").waitFor();
      assert.equal(read("fx/lava-2.json"), read("fx/lava.json"));

      await click(page, "Outputs");
      await labelled(page, "Mips").check();
      await labelled(page, "Bake on save").check();
      await labelled(page, "Path").fill("typed.dds");
      await page.keyboard.press("Control+s");
      await page.locator("dialog").getByText("Baked out/typed.dds").waitFor();
      assert.deepEqual(JSON.parse(read("fx/lava-2.json")).outputs, [{ path: "typed.dds", mips: true }, "lava-2.png"]);
      run("bake", "fx/lava-2.json", "--check");
    });

    it("copies a dropped picture into the folder as a layer, and follows it", async (test) => {
      const [first, second] = [picture({ shape: "box" }), picture({ shape: "ramp" })];
      const page = await (await open(test, { "a.json": PLAIN }, "a.json")).tab();
      await showsFrequency(page, 3);
      await drop(page, { "logo.png": first });
      await page.getByText("Copied logo.png into the folder.").waitFor();
      await save(page, "a.json");
      assert.deepEqual(fs.readFileSync("logo.png"), first);
      await layer(page, "").click();
      await assertShows(page, "a.json");
      const before = await redOf(page);
      fs.writeFileSync("logo.png", second);
      await until(async () => String(await redOf(page)) !== String(before));
      await assertShows(page, "a.json");
    });

    it("keeps unsaved work while the program is gone, and saves it once that is back", async (test) => {
      const session = await open(test, { "a.json": PLAIN }, "a.json");
      const page = await session.tab();
      await frequency(page).fill("5");
      await page.reload();
      await showsFrequency(page, 5);
      await session.program.stop();
      await page.getByText("noisebake is not running. Start it again").waitFor();
      await click(page, "Download the text");
      await until(() => session.downloaded().includes(withFrequency(5)));
      await page.goto("about:blank");

      await session.restart();
      const later = await session.tab();
      await click(later, "Restore them");
      await showsFrequency(later, 5);
      await save(later, "a.json");
      assert.equal(read("a.json"), withFrequency(5));
    });

    it("says so if a file cannot be saved, and keeps the edit", async (test) => {
      const page = await (await open(test, { "a.json": PLAIN }, "a.json")).tab();
      fs.chmodSync("a.json", 0o444);
      await frequency(page).fill("5");
      await click(page, "Save");
      await page.getByText(/a\.json was not saved.*read-only/).waitFor();
      await page.locator("#unsaved").waitFor();
      assert.deepEqual([read("a.json"), await shownText(page)], [PLAIN, withFrequency(5)]);
    });

    it("shows the progress of a bake, and cancels it", async (test) => {
      const slow = '{"size": 16, "noise": "worley", "feature": "edge", "octaves": 6}';
      const page = await (await open(test, { "a.json": slow }, "a.json")).tab();
      await labelled(page, "Size, as a number").fill("1024");
      await click(page, "Bake");
      await page.waitForFunction(() => document.querySelector("button.baking progress")?.value > 0);
      await click(page, "Cancel the bake");
      await page.getByText("The bake was cancelled.").waitFor();
      assert.ok(!fs.existsSync("out"));
    });
  });
}
