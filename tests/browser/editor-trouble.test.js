// Bad input gives a clear message or a reduced picture, and never a frozen tab, lost text or a script that runs.
import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, it } from "node:test";
import { deflateSync } from "node:zlib";
import { click, downloads, drop, labelled, redOf, settle, shownText, typeText, useEditor } from "./editor-support.js";
import { assertClose, bakeRaw, run, writePreset } from "./support.js";

const PLAIN = { size: 16, noise: "value", frequency: 3 };
const HOSTILE = `</script><script>window.ran = 1</script><!-- include data --><img src=x onerror="ran=1"> '"&amp;`;

const linkTo = (text) => `#preset=${deflateSync(text).toString("base64url")}`;
const messages = async (page) => (await settle(page), page.locator("#messages").textContent());
const assertNothingRan = async (page) =>
  assert.equal(await page.evaluate(() => window.ran ?? document.querySelectorAll("img[src]").length), 0);

describe("the editor, on bad input,", () => {
  const open = useEditor();

  it("shows broken JSON at its line, over the last good picture, and keeps the text", async (test) => {
    const page = await open(test, writePreset("plain.json", PLAIN));
    const good = await redOf(page);
    const broken = '{\n  "size": 16,\n  "noise": "value" "seed": 1\n}';
    await typeText(page, broken);
    assert.match(await messages(page), /last version that did.*plain\.json:3:\d+: /);
    assert.deepEqual(await redOf(page), good);
    assert.match(await page.locator(".cm-line:has(.cm-lintRange-error)").textContent(), /"noise"/);
    assert.equal(await page.locator("#inspector > [inert]").count(), 1);
    await page.reload();
    assert.equal(await shownText(page), broken);
    assert.equal(String((await downloads(page, "Save"))["plain.json"]), broken);

    await typeText(page, '{\n  "size": 16,\n  "noise": "value",\n  "amplitude": 9\n}');
    assert.match(await messages(page), /\[clipping\]/);
    assert.equal(await page.locator(".cm-lintRange-warning").count(), 1);
  });

  it("keeps the letters of a comment that is not UTF-8", async (test) => {
    const text = `// café\n${JSON.stringify(PLAIN)}`;
    fs.writeFileSync("latin.json", text, "latin1");
    const page = await open(test, "latin.json");
    assert.equal(await shownText(page), text);
    await drop(page, { "wide.json": Buffer.from(`\ufeff${text}`, "utf16le") });
    await page.locator("#name").getByText("wide.json").waitFor();
    assert.deepEqual((await downloads(page, "Save"))["wide.json"], Buffer.from(`\ufeff${text}`, "utf16le"));
  });

  it("survives any text", async (test) => {
    const page = await open(test, writePreset("plain.json", PLAIN));
    const texts = [
      "[1]",
      "[".repeat(50_000),
      '{"preset": "plain.json"}',
      '{"fields": {"a": {"use": "a"}}, "use": "a"}',
      '{"noise": 3, "curve": [[0], 1], "colors": [[], [0, 1]], "size": {}, "params": {"a": null, "b": {}}, "warp": [], "power": 1e999}',
      '{"__proto__": {"constructor": 1}, "blend": "toString", "base": null, "top": "$constructor", "set": {"": 1}}',
    ];
    for (const text of texts) {
      await typeText(page, text);
      assert.match(await messages(page), /plain\.json:1:/, text.slice(0, 80));
    }
    await typeText(page, JSON.stringify(PLAIN));
    assert.equal(await messages(page), "");
  });

  it("reduces a preset of 1024 cubed, follows a change while it bakes, and leaves the export to the program", async (test) => {
    const page = await open(test, writePreset("huge.json", { ...PLAIN, size: 1024 }));
    const [, side] = /reduced to (\d+) × /.exec(await messages(page));
    assertClose(await redOf(page), bakeRaw("huge.json", "--set", `size=${side}`).subarray(0, side * side));
    await click(page, "Export");
    await click(page, "Download");
    assert.match(await page.locator("dialog .error").textContent(), /run the command/);
    await click(page, "Close");

    // This one takes many seconds at the least, and must not be waited for.
    await typeText(page, JSON.stringify({ size: 1024, noise: "worley", feature: "edge", frequency: 16, octaves: 6 }));
    await page.waitForFunction(() => document.querySelector("#overlay progress")?.value > 0);
    await typeText(page, JSON.stringify(PLAIN));
    assertClose(await redOf(page), bakeRaw(writePreset("plain.json", PLAIN)).subarray(0, 256));
  });

  it("asks for a missing include, and takes it", async (test) => {
    const page = await open(test, writePreset("whole.json", { preset: "parts/part.json", invert: true }));
    assert.match(await messages(page), /whole\.json:2:.*does not have parts\/part\.json/);
    await drop(page, { "part.json": JSON.stringify(PLAIN) });
    await labelled(page, "Frequency").waitFor();
    writePreset("parts/part.json", PLAIN);
    assertClose(await redOf(page), bakeRaw("whole.json").subarray(0, 256));
  });

  it("shows a grey for a `file` field, exports nothing of that, and takes the volume", async (test) => {
    const page = await open(test, writePreset("reader.json", { size: 16, file: "source.ktx2", invert: true }));
    run("bake", writePreset("plain.json", PLAIN), "-o", "source.ktx2");
    assert.match(await messages(page), /grey stands in for source\.ktx2/);
    await click(page, "Export");
    await click(page, "Download");
    assert.match(await page.locator("dialog .error").textContent(), /lacks source\.ktx2/);
    await click(page, "Close");
    await drop(page, { "source.ktx2": "not a volume" });
    await page.locator("#messages button.error").waitFor();
    await drop(page, { "source.ktx2": fs.readFileSync("source.ktx2") });
    await page.locator("#messages:empty").waitFor({ state: "attached" });
    assertClose(await redOf(page), bakeRaw("reader.json").subarray(0, 256));
  });

  it("shows hostile names and comments as text", async (test) => {
    const name = `<img src=x onerror="ran=1"> <!-- \u2028é.json`;
    const preset = {
      comment: HOSTILE,
      params: { "<img src=x>": { value: 1, comment: HOSTILE } },
      ...PLAIN,
      [HOSTILE]: 1,
    };
    const page = await open(test, writePreset(name, preset));
    assert.equal(await page.locator("#name").textContent(), name);
    await page.locator("[aria-label=Parameters] .name").hover();
    assert.equal(await page.locator("#help").textContent(), HOSTILE);
    assert.ok((await messages(page)).includes("<script>"));
    assert.equal(await shownText(page), fs.readFileSync(name, "utf8"));
    await labelled(page, "Frequency, as a number").fill("5");
    await click(page, "Gallery");
    assert.equal(await page.locator("#drafts strong").textContent(), name.replace(".json", ""));
    await assertNothingRan(page);
  });

  it("refuses a damaged or a huge link, and opens a hostile one as a preset", async (test) => {
    const page = await open(test, writePreset("plain.json", PLAIN));
    const follow = (fragment) => page.evaluate((hash) => (location.hash = hash), fragment);
    for (const fragment of [
      "#preset=<script>",
      linkTo('[["a", "{}"]]').slice(0, -5),
      linkTo("[1]"),
      linkTo(Buffer.alloc(1e8, 32)),
    ]) {
      await follow(fragment);
      await page.getByText("This link does not hold a preset").waitFor();
      await click(page, "Dismiss");
      assert.equal(await page.locator("#name").textContent(), "plain.json");
    }
    await follow(
      linkTo(JSON.stringify([["<img src=x>.html", JSON.stringify({ preset: `https://localhost/${HOSTILE}` })]])),
    );
    await page.locator("#name").getByText("<img src=x>.html.json").waitFor();
    assert.match(await messages(page), /does not have this preset/);
    await assertNothingRan(page);
  });
});
