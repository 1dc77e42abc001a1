// The preview page, opened from disk. Pictures are compared with the voxels of a .raw file.
import assert from "node:assert/strict";
import fs from "node:fs";
import { before, describe, it } from "node:test";
import { ROOT, SHIELD, assertClose, bakeRaw, frame, paint, picture, press, run, set } from "./support.js";
import { useBrowser, writePreset } from "./support.js";

const [WIDTH, HEIGHT, DEPTH] = [23, 17, 10];
const ODD = { size: [WIDTH, HEIGHT, DEPTH], noise: "perlin", frequency: 2, renormalize: true };
const FOUR = { size: ODD.size, channels: [1, 2, 3, 4].map((seed) => ({ noise: "value", frequency: 2, seed })) };

function preview(name, preset, ...flags) {
  run("preview", writePreset(`${name}.json`, preset), "-o", `${name}.html`, ...flags);
  return `${name}.html`;
}

const indexOf = (x, y, z) => x + WIDTH * (y + HEIGHT * z);
const text = (page, selector) => page.locator(selector).textContent();

async function assertShows(page, width, height, colorAt, card = 0) {
  const shown = await picture(page, card);
  assert.deepEqual([shown.width, shown.height], [width, height]);
  assertClose(shown.pixels, paint(width, height, colorAt));
}

async function assertChanges(page, what, action) {
  const earlier = await picture(page);
  await action();
  assert.ok(!earlier.pixels.equals((await picture(page)).pixels), `${what} changed nothing`);
}

function assertInside({ x, y, width, height }, right, bottom) {
  assert.ok(x >= 0 && y >= 0 && x + width <= right && y + height <= bottom, `cut off: ${[x, y, width, height]}`);
}

/** Moves the pointer to the middle of a pixel of the canvas. */
async function pointAt(page, x, y) {
  const { width, height } = await picture(page);
  const box = await page.locator("canvas").boundingBox();
  await page.mouse.move(box.x + ((x + 0.5) / width) * box.width, box.y + ((y + 0.5) / height) * box.height);
  await frame(page);
}

describe("the page", () => {
  const open = useBrowser();
  let odd;
  before(() => {
    preview("odd", ODD);
    odd = bakeRaw("odd.json");
  });

  it("holds the shield in one file of under 3 MB, and asks for nothing else", async (test) => {
    run("preview", SHIELD);
    assert.deepEqual(fs.readdirSync("out"), ["shield.html"]);
    assert.ok(fs.statSync("out/shield.html").size < 3e6);
    const page = await open(test, "out/shield.html");
    await press(page, "4", "3", "2");
    await set(page, "position", 77);
    const voxels = bakeRaw(SHIELD);
    await assertShows(page, 128, 128, (x, y) => voxels[x + 128 * (y + 128 * 77)]);
    assert.equal(await text(page, "pre"), fs.readFileSync(SHIELD, "utf8"));
    assert.ok(await page.locator(".shrunk").isHidden());
    assert.ok(await page.locator("#watch").isHidden());
    assert.deepEqual(
      page.requests.filter((url) => !url.startsWith("data:")),
      [page.url()],
    );
  });

  it("slices along each axis, and tiles", async (test) => {
    const page = await open(test, "odd.html");
    await press(page, "2", ",");
    await assertShows(page, WIDTH, HEIGHT, (x, y) => odd[indexOf(x, y, DEPTH - 1)]);
    await press(page, "y");
    await set(page, "position", 5);
    await assertShows(page, WIDTH, DEPTH, (x, z) => odd[indexOf(x, 5, z)]);
    await press(page, "x");
    await set(page, "position", 21);
    await press(page, ".", "t");
    await assertShows(page, 3 * DEPTH, 3 * HEIGHT, (z, y) => odd[indexOf(22, y % HEIGHT, z % DEPTH)]);
    assert.equal(await text(page, "#position"), "x 22 / 22");
  });

  it("reads out the voxel under the pointer, and under the arrow keys", async (test) => {
    const page = await open(test, "odd.html");
    const reading = (x, y) =>
      `x ${x}  y ${y}  z 0    ${(odd[indexOf(x, y, 0)] / 255).toFixed(3)} (${odd[indexOf(x, y, 0)]})`;
    await press(page, "2", "t");
    await pointAt(page, WIDTH + 4, 2 * HEIGHT + 9);
    assert.equal(await text(page, "figcaption"), reading(4, 9));
    await page.locator("canvas").focus();
    await press(page, "ArrowRight", "ArrowUp");
    assert.equal(await text(page, "figcaption"), reading(5, 8));
  });

  for (const [format, tolerance] of Object.entries({ r16: 2e-5, r16f: 2e-3, r32f: 1e-5 })) {
    it(`keeps the precision and the range of ${format}`, async (test) => {
      const page = await open(test, preview("wide", { ...ODD, range: [-2, 1.5] }, "--format", format));
      const floats = bakeRaw("wide.json", "--format", "r32f");
      const clamped = (value) => Math.min(Math.max(value, 0), 1);
      const at = (x, y) => floats.readFloatLE(4 * indexOf(x, y, 0));
      await press(page, "2");
      assertClose(
        (await picture(page)).pixels,
        paint(WIDTH, HEIGHT, (x, y) => Math.round(255 * clamped(at(x, y)))),
        1,
      );
      for (let x = 0; x < WIDTH; x += 5) {
        await pointAt(page, x, 3);
        const value = parseFloat((await text(page, "figcaption")).split("    ")[1]);
        assertClose([value], [format === "r16" ? clamped(at(x, 3)) : at(x, 3)], tolerance);
      }
    });
  }

  it("shows a float vector as an 8-bit one stores it", async (test) => {
    const page = await open(test, preview("curl", { ...ODD, vector: "curl" }, "--format", "rgba32f"));
    await press(page, "2");
    assertClose((await picture(page)).pixels, bakeRaw("curl.json").subarray(0, 4 * WIDTH * HEIGHT), 1);
  });

  it("lays all slices on a sheet, where a click opens one", async (test) => {
    const page = await open(test, "odd.html");
    await press(page, "3");
    await assertShows(page, 3 * (WIDTH + 1) - 1, 4 * (HEIGHT + 1) - 1, (across, down) => {
      const [x, y] = [across % (WIDTH + 1), down % (HEIGHT + 1)];
      const z = Math.floor(across / (WIDTH + 1)) + 3 * Math.floor(down / (HEIGHT + 1));
      return x < WIDTH && y < HEIGHT && z < DEPTH ? odd[indexOf(x, y, z)] : [0, 0, 0, 0];
    });
    await pointAt(page, WIDTH + 5, 2 * HEIGHT + 5);
    await page.mouse.down();
    await page.mouse.up();
    await assertShows(page, WIDTH, HEIGHT, (x, y) => odd[indexOf(x, y, 7)]);
  });

  for (const [key, view] of Object.entries({ 1: "shield", 2: "slice", 4: "volume" })) {
    it(`plays the ${view} view, and is back after a period`, async (test) => {
      const page = await open(test, "odd.html", { playing: true });
      await press(page, key);
      await set(page, "period", 3);
      const start = await picture(page);
      for (let second = 0; second < 3; second++) await assertChanges(page, "time", () => frame(page, 1000));
      assertClose((await picture(page)).pixels, start.pixels, 1);
      await press(page, "Space");
      await frame(page, 1000);
      assertClose((await picture(page)).pixels, start.pixels, 1);
    });
  }

  it("has no control that does nothing", async (test) => {
    const page = await open(test, "odd.html");
    const label = (name) => page.locator("label", { hasText: name }).dispatchEvent("click");
    const drag = async () => {
      await pointAt(page, 100, 100);
      await page.mouse.down();
      await pointAt(page, 160, 120);
      await page.mouse.up();
    };
    const play = async () => {
      await page.locator("#play").press("Enter");
      await frame(page);
      await frame(page, 500);
    };
    const actions = {
      "the shield view": () => label("Shield"),
      tint: () => set(page, "tint", "#ff4000"),
      contrast: () => set(page, "contrast", 3),
      position: () => set(page, "position", 4),
      tiling: () => label("Tile"),
      play,
      "the volume view": () => label("Volume"),
      threshold: () => set(page, "threshold", 0.3),
      density: () => set(page, "density", 0.2),
      dragging: drag,
      "an arrow key": () => page.locator("canvas").press("ArrowLeft"),
    };
    for (const [what, action] of Object.entries(actions)) await assertChanges(page, what, action);
  });

  it("can be worked with Tab and the arrow keys alone", async (test) => {
    const page = await open(test, "odd.html");
    await press(page, "Tab", "ArrowLeft", "ArrowRight", "Tab", "Tab", "Tab", "ArrowRight", "ArrowRight");
    await assertShows(page, WIDTH, HEIGHT, (x, y) => odd[indexOf(x, y, 2)]);
  });

  it("switches channels", async (test) => {
    const page = await open(test, preview("four", FOUR));
    const voxels = bakeRaw("four.json");
    const at = (x, y, channel) => voxels[4 * indexOf(x, y, 0) + channel];
    await assertChanges(page, "G in the shield view", () => press(page, "g"));
    await press(page, "2", "g");
    await assertShows(page, WIDTH, HEIGHT, (x, y) => at(x, y, 0));
    await press(page, "b");
    await assertShows(page, WIDTH, HEIGHT, (x, y) => [at(x, y, 0), 0, at(x, y, 2), 255]);
    for (const [channel, key] of [..."RGBA"].entries()) {
      await press(page, `Shift+${key}`);
      await assertShows(page, WIDTH, HEIGHT, (x, y) => at(x, y, channel));
    }
  });

  it("takes the alpha of `colors` as opacity", async (test) => {
    const colors = [
      [0, "#ff000000"],
      [1, "#ffff00ff"],
    ];
    const page = await open(test, preview("fire", { ...ODD, colors }));
    await press(page, "2");
    const alpha = (_, i) => i % 4 === 3 && i < 4 * WIDTH * HEIGHT;
    assertClose((await picture(page)).pixels.filter(alpha), bakeRaw("fire.json").filter(alpha));
  });

  it("plays several inputs in step", async (test) => {
    run("bake", "odd.json", "--set", "size=[4,4,5]", "-o", "short.ktx2", "-o", "short.raw");
    run("preview", "odd.json", "short.ktx2", "-o", "both.html");
    const short = fs.readFileSync("short.raw");
    const page = await open(test, "both.html");
    await press(page, "2", "Space");
    await frame(page, 2800);
    await assertShows(page, WIDTH, HEIGHT, (x, y) => odd[indexOf(x, y, 7)], 0);
    await assertShows(page, 4, 4, (x, y) => short[x + 4 * y + 16 * 3], 1);
    assert.deepEqual(await page.locator("h2").allTextContents(), ["odd", "short"]);
  });

  it("shows the histogram, the clipped share and the warning", async (test) => {
    const page = await open(test, preview("loud", { size: 32, noise: "value", amplitude: 3 }));
    const values = [...new Float32Array(new Uint8Array(bakeRaw("loud.json", "--format", "r32f")).buffer)];
    const share = (end) => `${((100 * values.filter((value) => value === end).length) / values.length).toFixed(2)}%`;
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    const cells = await page.locator("tbody td").allTextContents();
    assert.deepEqual(cells, ["0.000", mean.toFixed(3), "1.000", share(0), share(1)]);
    assert.match(await text(page, ".warnings li"), /^loud\.json:.*\[clipping\]$/);
    assert.ok((await page.locator("svg path").boundingBox()).height > 50);
  });

  it("shows hostile names and comments as text", async (test) => {
    const hostile = `</script><script>window.ran = 1</script><!-- include data --><img src=x onerror="ran=1"> '"&amp;`;
    const name = `<script>"a" 'b' &lt; <!-- \u2028é`;
    // A file's name cannot hold the slash of an end tag, but the folder and the name together can.
    const file = writePreset(`</script> ${name}.json`, { comment: hostile, size: 8, noise: "value", amplitude: 9 });
    run("preview", file, "-o", "hostile.html", "--set", `comment=${JSON.stringify(hostile)}`);
    const page = await open(test, "hostile.html");
    assert.equal(await text(page, "h2"), `script> ${name}`);
    assert.equal(await text(page, "#title"), `script> ${name}`);
    assert.equal(await text(page, "pre"), fs.readFileSync(file, "utf8"));
    assert.equal(await text(page, ".overrides"), `--set comment=${JSON.stringify(hostile)}`);
    assert.ok((await text(page, ".warnings li")).includes(name));
    assert.equal(await page.evaluate(() => window.ran ?? document.images.length), 0);
  });

  it("says that it has shrunk a large volume", async (test) => {
    const page = await open(test, preview("long", { size: [5000, 6, 3], noise: "value" }));
    assert.match(await page.locator(".shrunk:visible").textContent(), /^Shrunk to 1667 × 2 × 1 /);
    assert.match(await text(page, ".facts"), /^5000 × 6 × 3 /);
  });

  it("reads out the new voxel when a key changes the view under the pointer", async (test) => {
    const page = await open(test, "odd.html");
    const assertFresh = async () => {
      const reading = await text(page, "figcaption");
      assert.match(reading, /^x \d+/);
      await page.mouse.move(x + 0.01, y);
      await frame(page);
      assert.equal(reading, await text(page, "figcaption"));
      return reading;
    };
    await press(page, "2");
    const box = await page.locator("canvas").boundingBox();
    const [x, y] = [Math.round(box.x + 0.58 * box.width), Math.round(box.y + 0.42 * box.height)];
    await page.mouse.move(x, y);
    const readings = new Set();
    for (const key of [".", "t", "y", "x", "z", "3"]) {
      await press(page, key);
      readings.add(await assertFresh());
    }
    assert.ok(readings.size >= 5);
  });

  it("plays on Space after a click, and presses a button that Tab has reached", async (test) => {
    const page = await open(test, "odd.html");
    const tiled = page.locator("[name=tiled]");
    const box = await page.locator("label", { hasText: "Tile" }).boundingBox();
    await page.mouse.click(box.x + 9, box.y + 9);
    await press(page, "Space");
    assert.deepEqual([await tiled.isChecked(), await page.getAttribute("#play", "aria-label")], [true, "Pause"]);
    await page.locator("[name=axis]:checked").focus();
    await press(page, "Tab", "Space");
    assert.deepEqual([await tiled.isChecked(), await page.getAttribute("#play", "aria-label")], [false, "Pause"]);
  });

  it("shows six seeds together at 1280 by 800", async (test) => {
    const page = await open(test, preview("six", { size: 16, noise: "value" }, "--seeds", "1..6"), {
      width: 1280,
      height: 800,
    });
    const parts = await page.locator("canvas, h2").all();
    assert.equal(parts.length, 12);
    for (const part of parts) assertInside(await part.boundingBox(), 1280, 800);
    assert.ok((await parts[0].boundingBox()).height > 220);
  });

  it("opens the volume view of cloud-shape on shapes, and not on a full box", async (test) => {
    run("preview", `${ROOT}/presets/cloud-shape.json`, "--set", "size=64", "-o", "cloud.html");
    const page = await open(test, "cloud.html");
    const threshold = 255 * Number(await page.inputValue("[name=threshold]"));
    const voxels = bakeRaw(`${ROOT}/presets/cloud-shape.json`, "--set", "size=64");
    const filled = voxels.filter((value, i) => i % 4 === 0 && value > threshold);
    assertClose([filled.length / 64 ** 3], [1 / 6], 0.05);
  });

  it("opens each content in a view that suits it, and a dark start on a frame that shows something", async (test) => {
    const views = [
      [ODD, "slice"],
      [{ ...FOUR, size: 16 }, "volume"],
      [{ ...ODD, vector: "normal" }, "lit"],
      [{ size: [64, 32, 1], tile: "x", noise: "simplex", equirect: true }, "sphere"],
    ];
    for (const [preset, view] of views) {
      run("bake", writePreset("content.json", preset), "-o", "content.ktx2");
      run("preview", "content.ktx2", "-o", "content.html");
      assert.equal(await (await open(test, "content.html")).inputValue("#views :checked"), view);
    }
    const page = await open(test, preview("flash", { size: 16, tile: false, formula: "x * step(0.7, t) * (2 - t)" }));
    assert.equal(await page.inputValue("[name=position]"), "12");
  });

  it("shows a colour alike as a preset, as a file and premultiplied", async (test) => {
    const colors = [
      [0, "#ff000040"],
      [1, "#ffff00c0"],
    ];
    run("bake", writePreset("glow.json", { ...ODD, colors }), "-o", "glow.ktx2");
    run("bake", "glow.json", "-o", "multiplied.ktx2", "--premultiply");
    run("preview", "glow.json", "glow.ktx2", "multiplied.ktx2", "-o", "glows.html");
    const page = await open(test, "glows.html", { width: 1280, height: 720 });
    await press(page, "2");
    for (const card of [1, 2]) assertClose((await picture(page, card)).pixels, (await picture(page)).pixels, 3);
    assert.deepEqual(await page.locator("h2").allTextContents(), ["glow.json", "glow.ktx2", "multiplied"]);
    for (const part of await page.locator("canvas, h2").all()) assertInside(await part.boundingBox(), 1280, 720);
  });

  it("keeps a volume that does not loop in one piece as it plays", async (test) => {
    const page = await open(test, preview("ball", { size: 16, tile: false, shape: "sphere" }));
    await press(page, "4");
    const middle = async () => {
      const { width, height, pixels } = await picture(page);
      return pixels[4 * (width * (height >> 1) + (width >> 1)) + 2];
    };
    for (const slice of [0, 4, 8, 12]) {
      await set(page, "position", slice);
      assert.ok((await middle()) > 100, `the middle is empty at slice ${slice}`);
    }
  });

  for (const width of [320, 375]) {
    it(`fits a phone of ${width} pixels, where a tap opens a slice and reads a voxel`, async (test) => {
      const page = await open(test, preview("four", FOUR, "--format", "rgba16"), { width, height: 740 });
      const tap = async (selector, across, down) => {
        const box = await page.locator(selector).boundingBox();
        await page.touchscreen.tap(box.x + across * box.width, box.y + down * box.height);
        await frame(page);
      };
      for (const key of "123456") {
        await press(page, key);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      }
      await press(page, "3");
      await tap("canvas", 0.5, 0.6);
      assert.equal(await text(page, "#position"), "z 7 / 9");
      await tap("canvas", 4.5 / WIDTH, 9.5 / HEIGHT);
      assert.match(await text(page, "figcaption"), /^x 4 +y 9 +z 7 +R .* A \d\.\d{5}$/);
      const readout = await page.locator("figcaption").evaluate((caption) => {
        const range = new Range();
        range.selectNodeContents(caption);
        return range.getBoundingClientRect().toJSON();
      });
      assertInside(readout, width, 740);
      await tap("#keys summary", 0.5, 0.5);
      assertInside(await page.locator("#keys dl").boundingBox(), width, 740);
    });
  }

  it("lights a slope from the side that the light is on", async (test) => {
    const brightness = async (preset) => {
      const page = await open(test, preview("slope", { size: 16, tile: false, shape: "ramp", axes: "x", ...preset }));
      await press(page, "6");
      const { width, height, pixels } = await picture(page);
      return pixels[4 * (width * (height >> 1) + (width >> 1))];
    };
    const [rising, falling] = [await brightness({}), await brightness({ invert: true })];
    assert.ok(rising > falling + 5, "the light starts on the left");
    assertClose([await brightness({ vector: "normal" })], [rising], 2);
  });

  it("wraps the shield round a sphere, which turns", async (test) => {
    const page = await open(test, "odd.html");
    await press(page, "5");
    const { width, height, pixels } = await picture(page);
    assert.deepEqual([width, ...pixels.subarray(0, 3)], [height, 8, 9, 12]);
    await assertChanges(page, "an arrow key", () => page.locator("canvas").press("ArrowLeft"));
  });

  it("shows a single voxel in every view", async (test) => {
    const page = await open(test, preview("dot", { size: 1, channels: [0.2] }));
    await press(page, "4", "3", ".", "2");
    await assertShows(page, 1, 1, () => 51);
  });
});

describe("the page without WebGL2", () => {
  const open = useBrowser("--disable-webgl2");

  it("says so, and still slices", async (test) => {
    const page = await open(test, preview("plain", ODD));
    const voxels = bakeRaw("plain.json");
    assert.ok(await page.locator("#no-webgl").isVisible());
    await press(page, "1", "4");
    await assertShows(page, WIDTH, HEIGHT, (x, y) => voxels[indexOf(x, y, 0)]);
    await assertChanges(page, "the sheet", () => press(page, "3"));
  });
});
