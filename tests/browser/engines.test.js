// Our KTX2 files in ktx-parse, and the example shader against the page. tests/engines/ has the engines' own tests.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import * as ktx from "ktx-parse";
import { ROOT, SHIELD, assertClose, bakeRaw, frame, picture, press, run, set } from "./support.js";
import { useBrowser, writePreset } from "./support.js";

const EXAMPLE = path.join(ROOT, "examples/shield/shield.frag");
const SAMPLES = { 8: [8, "UNORM"], 16: [16, "UNORM"], "16f": [16, "SFLOAT"], "32f": [32, "SFLOAT"] };

function oddPreset(channels) {
  const fields = [...channels].map((_, seed) => ({ noise: "value", frequency: 2, seed }));
  return writePreset(`${channels}.json`, { size: [7, 5, 3], channels: fields });
}

function parse(preset, ...flags) {
  run("bake", preset, "-o", "parsed.ktx2", ...flags);
  return ktx.read(new Uint8Array(fs.readFileSync("parsed.ktx2")));
}

describe("ktx-parse", () => {
  for (const [suffix, [bits, kind]] of Object.entries(SAMPLES)) {
    for (const channels of ["r", "rg", "rgba"]) {
      it(`agrees on ${channels}${suffix} with mips`, () => {
        const flags = ["--format", channels + suffix];
        const file = parse(oddPreset(channels), "--mips", ...flags);
        const name = [...channels.toUpperCase()].map((letter) => letter + bits).join("");
        const texel = (channels.length * bits) / 8;
        assert.equal(file.vkFormat, ktx[`VK_FORMAT_${name}_${kind}`]);
        assert.deepEqual([file.pixelWidth, file.pixelHeight, file.pixelDepth], [7, 5, 3]);
        assert.deepEqual([file.typeSize, file.layerCount, file.faceCount], [bits / 8, 0, 1]);
        assert.equal(file.keyValue.KTXorientation, "rdi");
        const lengths = file.levels.map((level) => level.levelData.length);
        assert.deepEqual(lengths, [105 * texel, 6 * texel, texel]);
        assertClose(file.levels[0].levelData, bakeRaw(`${channels}.json`, ...flags));

        const [{ transferFunction, flags: alphaFlags, bytesPlane, samples }] = file.dataFormatDescriptor;
        assert.equal(transferFunction, ktx.KHR_DF_TRANSFER_LINEAR);
        assert.equal(alphaFlags, ktx.KHR_DF_FLAG_ALPHA_STRAIGHT);
        assert.equal(bytesPlane[0], texel);
        const floatBits = kind === "SFLOAT" ? ktx.KHR_DF_SAMPLE_DATATYPE_FLOAT | ktx.KHR_DF_SAMPLE_DATATYPE_SIGNED : 0;
        assert.deepEqual(
          samples.map((sample) => [sample.bitOffset, sample.bitLength + 1, sample.channelType]),
          [0, 1, 2, 15].slice(0, channels.length).map((id, index) => [index * bits, bits, id | floatBits]),
        );
      });
    }
  }

  it("agrees on sRGB and zstd", () => {
    const file = parse(oddPreset("rgba"), "--srgb", "--compress", "zstd");
    assert.equal(file.vkFormat, ktx.VK_FORMAT_R8G8B8A8_SRGB);
    assert.equal(file.dataFormatDescriptor[0].transferFunction, ktx.KHR_DF_TRANSFER_SRGB);
    assert.equal(file.supercompressionScheme, ktx.KHR_SUPERCOMPRESSION_ZSTD);
    assert.equal(file.levels[0].uncompressedByteLength, 105 * 4);
  });
});

/** In the browser: loads a volume as docs/engines.md says, draws a shader with it, and gives the pixels in base64. */
async function drawWithThree({ url, fragmentShader, values, width, height }) {
  const THREE = await import("three");
  const { KTX2Loader } = await import("three/addons/loaders/KTX2Loader.js");
  const renderer = new THREE.WebGLRenderer();
  const volume = await new KTX2Loader().detectSupport(renderer).loadAsync(url);
  volume.wrapS = volume.wrapT = volume.wrapR = THREE.RepeatWrapping;
  volume.minFilter = volume.magFilter = THREE.LinearFilter;

  const material = new THREE.RawShaderMaterial({
    glslVersion: THREE.GLSL3,
    uniforms: Object.fromEntries(Object.entries({ volume, ...values }).map(([name, value]) => [name, { value }])),
    vertexShader:
      "in vec3 position; out vec2 uv; void main() { uv = position.xy + 0.5; gl_Position = vec4(position, 0.5); }",
    fragmentShader: fragmentShader.replace("#version 300 es", ""),
  });
  const target = new THREE.WebGLRenderTarget(width, height);
  renderer.setRenderTarget(target);
  renderer.render(new THREE.Mesh(new THREE.PlaneGeometry(), material), new THREE.OrthographicCamera(-1, 1, 1, -1, -1));
  const pixels = new Uint8Array(4 * width * height);
  renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
  let text = "";
  for (let i = 0; i < pixels.length; i += 8192) text += String.fromCharCode(...pixels.subarray(i, i + 8192));
  return btoa(text);
}

describe("three.js", () => {
  const open = useBrowser();
  const types = { ".html": "text/html", ".js": "text/javascript", ".ktx2": "image/ktx2" };
  const folders = { ".html": path.join(ROOT, "tests/browser"), ".js": path.join(ROOT, "tests/browser/node_modules") };
  const server = http.createServer((request, response) => {
    const extension = path.extname(request.url);
    fs.readFile(path.join(folders[extension] ?? ".", request.url), (error, bytes) => {
      response.writeHead(error ? 404 : 200, { "content-type": types[extension] ?? "text/plain" }).end(bytes);
    });
  });
  before(() => once(server.listen(0, "127.0.0.1"), "listening"));
  after(() => server.close());

  async function draw(test, preset, flags, drawing) {
    run("bake", preset, "-o", "volume.ktx2", ...flags);
    const page = await open(test, `http://127.0.0.1:${server.address().port}/three.html`);
    return Buffer.from(await page.evaluate(drawWithThree, { url: "/volume.ktx2", ...drawing }), "base64");
  }

  it("draws the example shader as the page draws its shield", async (test) => {
    run("preview", SHIELD, "-o", "shield.html");
    const page = await open(test, "shield.html");
    await press(page, "1");
    await set(page, "tint", "#ff8033");
    await set(page, "contrast", 1.5);
    await set(page, "period", 8);
    await press(page, "Space");
    await frame(page, 11000);
    const { width, height, pixels } = await picture(page);

    // The page starts in the middle of slice 0, and adds the shield to its backdrop.
    const values = { time: 11 + 4 / 128, period: 8, tint: [1, 128 / 255, 0.2], contrast: 1.5 };
    const light = await draw(test, SHIELD, [], {
      fragmentShader: fs.readFileSync(EXAMPLE, "utf8"),
      values,
      width,
      height,
    });
    assertClose(
      pixels,
      light.map((value, i) => Math.min(value + [8, 9, 12, 0][i % 4], 255)),
      2,
    );
  });
});
