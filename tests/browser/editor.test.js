// The editor, as an artist works it. Pictures are compared with the voxels that the program bakes.
import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, it } from "node:test";
import {
  choose,
  click,
  downloads,
  drag,
  drop,
  labelled,
  layer,
  redOf,
  settle,
  shownText,
  typeText,
  useEditor,
} from "./editor-support.js";
import { ROOT, SHIELD, assertClose, bakeRaw, run, writePreset } from "./support.js";

const TEXT = `// Mine.
{
  "params": { "rough": { "value": 0.5, "min": 0, "max": 1, "comment": "How rough" } },
  "size": [24, 16, 4],   /* odd spacing */
  "blend" : "multiply",
  "base": { "noise": "perlin", "frequency": 2, "octaves": 2, "gain": "$rough" }, // the body
  "top": { "noise": "value", "frequency": 3.0 },
}
`;

function write(file, text) {
  fs.writeFileSync(file, text);
  return file;
}

/** The picture is the first slice of what the program bakes from this file. */
async function assertShows(page, file, ...flags) {
  const shown = await redOf(page);
  assert.ok(shown.length > 1);
  assertClose(shown, bakeRaw(file, ...flags).subarray(0, shown.length));
}

describe("the editor", () => {
  const open = useEditor();

  it("tunes the shield from the gallery with the mouse alone, and saves only what was edited", async (test) => {
    const page = await open(test);
    assert.ok(fs.statSync("editor.html").size < 2e6);
    await page.locator(".card").getByText("shield", { exact: true }).click();
    await page.locator("#views").getByText("Slice").click();
    await assertShows(page, SHIELD);

    await layer(page, "top").locator("strong").click();
    await page.keyboard.press("s");
    await assertShows(
      page,
      writePreset("top.json", { size: 128, preset: `${ROOT}/presets/fuzzy.json`, range: [0, 0.8] }),
    );
    await drag(page, labelled(page, "Range low"), [0.03, 0.5], [0.25, 0.5]);
    await drag(page, labelled(page, "Octaves"), [0.3, 0.5], [0.15, 0.5]);
    const low = await labelled(page, "Range low, as a number").inputValue();
    const octaves = await labelled(page, "Octaves, as a number").inputValue();
    await choose(page, "Add a layer", "Worley noise");
    await layer(page, "top.steps.0").getByText("worley").waitFor();
    await click(page, "Undo");
    await layer(page, "top.steps.0").waitFor({ state: "detached" });
    await layer(page, "").click();
    await settle(page);

    const saved = await downloads(page, "Save", 3);
    const shipped = (name) => fs.readFileSync(`${ROOT}/presets/${name}`, "utf8");
    assert.ok(low > 0.1 && octaves < 6);
    assert.equal(String(saved["shield.json"]), shipped("shield.json").replace('"range": [0,', `"range": [${low},`));
    assert.equal(String(saved["fuzzy.json"]), shipped("fuzzy.json").replace(/"octaves": \d+/, `"octaves": ${octaves}`));
    assert.equal(String(saved["spherical.json"]), shipped("spherical.json"));
    for (const [name, bytes] of Object.entries(saved)) write(name, bytes);
    await assertShows(page, "shield.json");
    await page.locator("[name=position]").fill("77");
    assertClose(await redOf(page), bakeRaw("shield.json").subarray(77 * 128 ** 2, 78 * 128 ** 2));
  });

  it("keeps text and controls as one document, with one undo", async (test) => {
    const page = await open(test, write("mine.json", TEXT));
    await drag(page, labelled(page, "Rough"), [0.5, 0.5], [1, 0.5]);
    const slid = TEXT.replace('"value": 0.5', '"value": 1');
    assert.equal(await shownText(page), slid);
    const typed = slid.replace('"value": 1', '"value": 0.125').replace("multiply", "screen");
    await typeText(page, typed);
    await assertShows(page, write("typed.json", typed));
    assert.equal(await labelled(page, "Rough, as a number").inputValue(), "0.125");
    assert.equal(await page.locator("select[aria-label=Blend]").inputValue(), "screen");
    for (const [keys, text] of [
      ["Control+z", slid],
      ["Control+z", TEXT],
      ["Control+Shift+z", slid],
      ["Control+y", typed],
    ]) {
      await page.keyboard.press(keys);
      assert.equal(await shownText(page), text);
    }
  });

  it("shows a draft of the slice in view while a slider moves", async (test) => {
    const page = await open(test, SHIELD);
    await page.locator("#views").getByText("Slice").click();
    await page.locator("[name=position]").fill("38");
    const draft = await labelled(page, "Sharpness").evaluate(async (slider) => {
      const figure = document.querySelector("figure");
      const shown = new Promise((resolve) =>
        new MutationObserver(resolve).observe(figure, { attributeFilter: ["data-picture"] }),
      );
      slider.value = 2; // its scale is in powers of two
      slider.dispatchEvent(new Event("input"));
      await shown;
      await new Promise(requestAnimationFrame);
      const small = new OffscreenCanvas(16, 16).getContext("2d");
      small.imageSmoothingQuality = "high";
      small.drawImage(figure.querySelector("canvas"), 0, 0, 16, 16);
      return [...small.getImageData(0, 0, 16, 16).data.filter((_, i) => i % 4 === 0)];
    });
    const voxels = bakeRaw(SHIELD, "--set", "params.sharpness=4");
    const distanceTo = (z) => {
      const means = Array(256).fill(0);
      for (let i = 0; i < 128 ** 2; i++) means[16 * (i >> 10) + ((i >> 3) & 15)] += voxels[z * 128 ** 2 + i] / 64;
      return means.reduce((sum, mean, i) => sum + Math.abs(mean - draft[i]) / 256, 0);
    };
    assert.ok(distanceTo(38) < 15 && distanceTo(38) < distanceTo(60) / 2, `${distanceTo(38)}, ${distanceTo(60)}`);
  });

  it("has a live thumbnail for each layer, and can be worked by keyboard", async (test) => {
    const page = await open(test, write("mine.json", TEXT));
    await layer(page, "").focus();
    for (const key of ["ArrowDown", "Alt+ArrowDown", "s"]) await page.keyboard.press(key);
    assert.match(await shownText(page), /"base": \{ "noise": "value".*\n.*"top": \{ "noise": "perlin"/);
    const value = writePreset("value.json", { size: [24, 16, 4], noise: "value", frequency: 3 });
    await assertShows(page, value);
    const middle = bakeRaw(value).subarray(2 * 24 * 16, 3 * 24 * 16);
    await page.waitForFunction(
      (expected) => {
        const { data } = document.querySelector("[data-layer=base] canvas").getContext("2d").getImageData(0, 0, 24, 16);
        return expected.every((grey, i) => data[4 * i] === grey);
      },
      [...middle],
    );

    await layer(page, "base").press("Delete");
    await labelled(page, "Octaves").press("ArrowRight");
    await assertShows(page, writePreset("left.json", { size: [24, 16, 4], noise: "perlin", frequency: 2, octaves: 3 }));
    await labelled(page, "Add an adjustment").press("Enter");
    await page.getByRole("menuitem", { name: "Invert" }).waitFor();
    while ((await page.evaluate(() => document.activeElement.ariaLabel)) !== "Invert")
      await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await assertShows(page, "left.json", "--set", "invert=true");
  });

  it("opens each menu from its own button, and changes the form of a key", async (test) => {
    const page = await open(test, write("mine.json", TEXT));
    await layer(page, "top").locator("strong").click();
    const isOwn = await page
      .locator("[popovertarget]")
      .evaluateAll((buttons) => buttons.map((button) => button.popoverTargetElement === button.nextSibling));
    assert.ok(isOwn.length > 5 && isOwn.every(Boolean));
    await choose(page, "More for Scale", "A number for each axis");
    await labelled(page, "Scale y, as a number").fill("2");
    await choose(page, "More for Frequency", "Reset");
    assert.equal(await shownText(page), TEXT.replace('"frequency": 3.0', '"scale": [1, 2, 1]'));
  });

  it("drags a curve and a colour ramp, rolls a seed and picks one", async (test) => {
    const page = await open(
      test,
      write(
        "ramp.json",
        '{ "size": 16, "noise": "value", "curve": [[0, 0], [1, 1]], "colors": [[0, "#000"], [1, "#f00"]] }',
      ),
    );
    const preset = async () => JSON.parse(await shownText(page));
    await drag(page, page.locator(".curve"), [0.5, 0.5], [0.5, 0.5]);
    await drag(page, page.locator(".curve"), [0.5, 0.5], [0.3, 0.2]);
    assertClose((await preset()).curve.flat(), [0, 0, 0.3, 0.8, 1, 1], 0.011);
    await drag(page, page.locator(".ramp"), [0.4, 0.3], [0.4, 0.3]);
    await drag(page, page.locator(".ramp"), [0.4, 1], [0.7, 1]);
    await labelled(page, "Stop colour, alpha").fill("128");
    assert.deepEqual((await preset()).colors, [
      [0, "#000"],
      [0.7, "#66000080"],
      [1, "#f00"],
    ]);
    await page.locator(".ramp .handle").nth(1).press("Delete");
    assert.equal((await preset()).colors.length, 2);

    await click(page, "Roll a new seed");
    assert.ok((await preset()).seed > 0);
    await page.locator("#views").getByText("Seeds").click();
    await page.locator("[aria-label='Seed 7'] [data-state=baked]").click();
    assert.equal((await preset()).seed, 7);
    const middle = bakeRaw(write("seven.json", await shownText(page))).subarray(4 * 8 * 256, 4 * 9 * 256);
    assertClose(
      await redOf(page, "[aria-label='Seed 7'] canvas"),
      middle.filter((_, i) => i % 4 === 0),
    );
  });

  it("takes a typed position, lets stops cross, and recolours any stop by keyboard", async (test) => {
    const colors = '[[0, "#000"], [0.2, "#f00"], [0.45, "#0f0"], [1, "#fff"]]';
    const page = await open(test, write("stops.json", `{ "size": 16, "noise": "value", "colors": ${colors} }`));
    const stops = async () => JSON.parse(await shownText(page)).colors.join(" ");
    await labelled(page, "Stop").press("ArrowDown");
    await labelled(page, "Stop position, as a number").press("Control+a");
    await page.keyboard.type("0.5");
    assert.equal(await stops(), "0,#000 0.45,#0f0 0.5,#f00 1,#fff");
    await labelled(page, "Stop colour, as hex").fill("123456");
    await page.keyboard.press("Enter");
    assert.equal(await stops(), "0,#000 0.45,#0f0 0.5,#123456 1,#fff");
    await page.locator(".ramp").dblclick({ position: { x: 200, y: 5 } });
    assert.equal((await stops()).split(" ").length, 5);
  });

  it("bakes the tint that it shows, and then hides the view's own", async (test) => {
    const page = await open(test, writePreset("grey.json", { size: 16, noise: "value", renormalize: true }));
    await page.locator("#views").getByText("Shield").click();
    await page.locator("[name=tint]").fill("#ff0000");
    await page.locator("#keep-tint").click();
    await page.locator("[name=tint]").waitFor({ state: "hidden" });
    const voxels = bakeRaw(write("red.json", await shownText(page)));
    const sum = (channel) => voxels.reduce((total, byte, i) => total + (i % 4 === channel) * byte, 0);
    assert.ok(sum(0) > 2 * sum(2) && sum(1) === sum(2));
  });

  it("completes a formula, marks its mistake, and keeps the last text that worked", async (test) => {
    const page = await open(test, writePreset("sum.json", { params: { speed: 2 }, size: 16, formula: "x" }));
    assert.ok((await page.getByRole("combobox", { name: "Formula" }).boundingBox()).width > 200);
    await page.getByRole("combobox", { name: "Formula" }).press("End");
    await page.keyboard.type(" * $sp\n");
    await page.keyboard.type(" + sin(1, 2)");
    assert.match(await page.locator(".formula .error").textContent(), /sin/);
    assert.equal(JSON.parse(await shownText(page)).formula, "x * $speed ");
  });

  it("drags a layer to another place, and hides one", async (test) => {
    const steps = [{ power: 2 }, { invert: true }, { name: "slope", blend: "multiply", top: "x" }];
    const page = await open(test, writePreset("stack.json", { size: 16, noise: "value", steps }));
    await layer(page, "steps.0").dragTo(layer(page, "steps.2"), { targetPosition: { x: 100, y: 3 } });
    await layer(page, "steps.1").locator("strong").click();
    await click(page, "Hide slope");
    const text = await shownText(page);
    assert.deepEqual(JSON.parse(text).steps, [steps[1], { ...steps[2], enabled: false }, steps[0]]);
    await assertShows(page, write("moved.json", text));
  });

  it("plays a flipbook, whose vectors draw the frames between that a cross-fade misses", async (test) => {
    const preset = { size: [32, 32, 32], noise: "simplex", axes: "xy", frequency: 3, amplitude: 0.6, scroll: [2, 0] };
    const page = await open(test, writePreset("drift.json", preset));
    await page.locator("#views").getByText("Motion").click();
    await page.locator("[name=position]").fill("8");
    await page.locator("#motion canvas").first().waitFor();
    // The middle of slice 8 of 32.
    const truth = bakeRaw("drift.json", "--set", "size=32x32x64").subarray(17 * 1024, 18 * 1024);
    const errorOf = async (label) =>
      (await redOf(page, `[aria-label="${label}"]`)).reduce((sum, red, i) => sum + Math.abs(red - truth[i]), 0);
    assert.ok((await errorOf("With motion vectors")) < (await errorOf("Cross-fade")) / 3);
  });

  it("keeps unsaved work through a reload and a visit to the gallery, and puts it into a link", async (test) => {
    const page = await open(test, write("mine.json", TEXT));
    await labelled(page, "Rough, as a number").fill("0.25");
    await page.reload();
    const edited = TEXT.replace("0.5", "0.25");
    assert.equal(await shownText(page), edited);
    await click(page, "Gallery");
    await page.locator("#drafts .card", { hasText: "Unsaved" }).click();
    await click(page, "Copy link");
    await page.getByText("Copied a link").waitFor();
    const link = new URL(await page.evaluate(() => navigator.clipboard.readText()));
    assert.equal(await shownText(await open(test, SHIELD, { fragment: link.hash })), edited);
  });

  it("saves by downloading, in the file's own encoding and line ends", async (test) => {
    const encoded = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    write("part.json", encoded(TEXT));
    const page = await open(test, write("whole.json", '{ "preset": "part.json" }'));
    await labelled(page, "Rough, as a number").fill("0.75");
    assert.deepEqual(await downloads(page, "Save"), { "part.json": encoded(TEXT.replace("0.5", "0.75")) });
  });

  it("shows what its file holds when it is opened again, and only offers an earlier edit", async (test) => {
    const page = await open(test, write("mine.json", TEXT));
    await labelled(page, "Rough, as a number").fill("0.25");
    const newer = TEXT.replace("multiply", "screen");
    run("edit", write("mine.json", newer), "-o", "editor.html");
    await page.reload();
    assert.equal(await shownText(page), newer);
    await click(page, "Restore them");
    assert.equal(await shownText(page), TEXT.replace("0.5", "0.25"));
  });

  it("carries the pictures that its preset reads, also two of one name", async (test) => {
    for (const shape of ["sphere", "ramp"])
      run("bake", writePreset("mask.json", { size: [16, 16, 1], tile: false, shape }), "-o", `${shape}/mask.png`);
    const masks = { base: { file: "sphere/mask.png" }, top: { file: "ramp/mask.png" } };
    const file = writePreset("masked.json", { size: [16, 16, 1], tile: false, blend: "multiply", ...masks });
    await assertShows(await open(test, file), file);
  });

  it("carries the includes of its preset, from other folders too", async (test) => {
    writePreset("parts/noise.json", { noise: "value", frequency: 3 });
    const file = writePreset("effects/a.json", {
      size: 12,
      blend: "darken",
      base: { preset: "../parts/noise.json" },
      top: 0.6,
    });
    run("edit", file);
    assert.ok(fs.existsSync("out/a-editor.html"));
    const page = await open(test, file);
    await assertShows(page, file);
    await drop(page, { "b.json": TEXT });
    await page.locator("#name").getByText("b.json").waitFor();
    await assertShows(page, write("b.json", TEXT));
  });

  for (const [width, height] of [
    [1024, 600],
    [320, 640],
  ]) {
    it(`fits a window of ${width} by ${height}`, async (test) => {
      const page = await open(test, write("mine.json", TEXT), { width, height });
      const { scrollWidth, scrollHeight } = await page.evaluate(() => ({
        scrollWidth: document.documentElement.scrollWidth,
        scrollHeight: document.documentElement.scrollHeight,
      }));
      assert.deepEqual([scrollWidth, scrollHeight], [width, height]);
      assert.ok((await page.locator(".picture").boundingBox()).width > width / 3);
      await labelled(page, "Rough").fill("1");
      assert.equal(await shownText(page), TEXT.replace("0.5", "1"));
    });
  }
});
