// The engine in the page makes the bytes that the program makes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { click, downloads, drop, labelled, settle, useEditor } from "./editor-support.js";
import { PROGRAM, ROOT, bakeRaw, run, writePreset } from "./support.js";

const hashOf = (bytes) => createHash("sha256").update(bytes).digest("hex");
const presetsIn = (folder) => fs.readdirSync(folder).filter((name) => name.endsWith(".json"));
const GOLDEN = path.join(ROOT, "tests/golden");
const DOT = { size: 1, channels: [0] };

/** Gives the downloaded files and the command that the dialog showed. */
async function exportAs(page, container, options = {}, count = 1) {
  await click(page, "Export");
  const dialog = page.locator("dialog");
  await dialog.locator(".switches").getByText(container, { exact: true }).click();
  for (const [label, value] of Object.entries(options)) {
    const input = labelled(dialog, label);
    if (typeof value === "boolean") await input.setChecked(value);
    else await (typeof value === "number" ? input.fill(String(value)) : input.selectOption(value));
  }
  const files = await downloads(page, "Download", count);
  const command = await dialog.locator("code").textContent();
  await click(page, "Close");
  return { files, command };
}

/** Drops a preset, and then each included one that the editor asks for. */
async function openByDrop(page, folder, root) {
  const dropFile = (name) => drop(page, { [name]: fs.readFileSync(path.join(folder, name)) });
  await dropFile(root);
  await page.locator("#name").getByText(root, { exact: true }).waitFor();
  const asked = page.locator(".missing button").first();
  for (await settle(page); await asked.isVisible(); await settle(page)) {
    const name = (await asked.getAttribute("aria-label")).replace("Choose ", "");
    await dropFile(name);
    await page.getByText(`${name} now stands for`).waitFor();
  }
}

describe("the editor's export", () => {
  const open = useEditor();

  it("equals the program's voxels for every shipped preset", async (test) => {
    const page = await open(test, writePreset("dot.json", DOT));
    const folder = path.join(ROOT, "presets");
    for (const name of presetsIn(folder)) {
      await openByDrop(page, folder, name);
      const { files } = await exportAs(page, "Raw", {}, 2);
      assert.equal(hashOf(files[name.replace(".json", ".raw")]), hashOf(bakeRaw(path.join(folder, name))), name);
    }
  });

  it("holds the golden hash of every preset", async (test) => {
    const page = await open(test, writePreset("dot.json", DOT));
    const sums = fs.readFileSync(path.join(GOLDEN, "SHA256SUMS"), "utf8");
    for (const name of presetsIn(GOLDEN)) {
      await openByDrop(page, GOLDEN, name);
      const file = name.replace(".json", ".raw");
      const { files } = await exportAs(page, "Raw", {}, 2);
      assert.ok(sums.includes(`${hashOf(files[file])}  ${file}\n`), file);
    }
  });

  it("shows the command that makes the same files, for every container", async (test) => {
    const colors = [
      [0, "#00000000"],
      [1, "#ffa020"],
    ];
    const page = await open(
      test,
      writePreset("it's a fire.json", { size: [24, 16, 8], noise: "perlin", frequency: 2, colors }),
    );
    const cases = [
      ["KTX2", { Mips: true, Compress: "zstd", sRGB: true }],
      ["DDS", { As: "2d", Columns: 2, Premultiply: true }],
      ["Unity", { As: "array", "Flip y": true }],
      ["KTX 1", { Format: "bc7", Mips: true }],
      ["DDS", { Format: "bc7" }],
      ["Raw", { Format: "rgba32f" }, 2],
      ["PNG sheet", { Layout: "grid", Sidecar: "godot" }, 2],
    ];
    for (const [container, options, count] of cases) {
      const { files, command } = await exportAs(page, container, options, count);
      const env = { PATH: `${path.dirname(PROGRAM)}:${process.env.PATH}` };
      execFileSync("sh", ["-c", command], { env, stdio: "pipe" });
      for (const [name, bytes] of Object.entries(files))
        assert.equal(hashOf(bytes), hashOf(fs.readFileSync(name)), command);
    }
  });

  it("starts from the options of the preset's own output", async (test) => {
    const outputs = ["a.png", { path: "book.ktx2", as: "2D", columns: 4, mips: true, srgb: false }];
    const page = await open(test, writePreset("book.json", { size: 8, noise: "value", outputs }));
    const { files, command } = await exportAs(page, "KTX2");
    assert.equal(command, "noisebake bake book.json -o book.ktx2 --as 2d --mips --srgb=false --columns 4");
    run("bake", "book.json");
    assert.equal(hashOf(files["book.ktx2"]), hashOf(fs.readFileSync("out/book.ktx2")));
  });

  it("says why a writer refuses", async (test) => {
    const page = await open(test, writePreset("grey.json", { size: 8, noise: "value" }));
    await click(page, "Export");
    await labelled(page, "sRGB").check();
    await click(page, "Download");
    assert.match(await page.locator("dialog .error").textContent(), /"srgb" is for a format of four channels/);
  });
});
