// The editor's edits of a preset's text, through the functions that its controls call. This needs no browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "./support.js";

const WEB = path.join(ROOT, "src/web");
const DOCUMENT = ["edits", "history", "json-text", "keys", "layer-edits", "mending", "outline", "reader", "tree"];
const MODULES = [...DOCUMENT.map((name) => `document/${name}`), "engine/engine"];
createRequire(`${WEB}/`)("esbuild").buildSync({
  stdin: { contents: MODULES.map((name) => `export * from "./editor/${name}.ts";`).join(""), resolveDir: WEB },
  bundle: true,
  format: "esm",
  mainFields: ["module"],
  outfile: path.resolve("editor.mjs"),
});
const editor = await import(pathToFileURL("editor.mjs"));
const wasm = new WebAssembly.Module(fs.readFileSync(path.join(ROOT, "build/editor/page/engine.wasm")));
const newEngine = () => new editor.Engine(wasm, () => {});
const engine = newEngine();
editor.readWith(engine);

const names = fs.readdirSync(path.join(ROOT, "presets")).filter((name) => name.endsWith(".json"));
const files = new Map(names.map((name) => [name, fs.readFileSync(path.join(ROOT, "presets", name), "utf8")]));
const projectOf = (preset) => ({ root: "a.json", files: new Map([["a.json", JSON.stringify(preset)]]) });
const layersOf = (project) => editor.outlineOf(editor.treeOf(project)).flatMap(editor.allLayers);
const slotOf = (project, id) => editor.allSlots(editor.treeOf(project)).find((slot) => slot.id === id);

/** Asserts that it bakes, and gives a few voxels. */
function bake(project, field, what, { by = engine, side = 4 } = {}) {
  const { messages, baked } = by.bake({ project, field, volumes: new Map() }, { voxels: side ** 3, side });
  assert.ok(baked, `${project.root}, ${what}: ${JSON.stringify(messages)}`);
  return baked.raw;
}

/** As a control does it. */
function set({ project, aside }, id, value) {
  const slot = slotOf(project, id);
  const mended = editor.mend(project, editor.setSlot(project, slot, value), slot, aside);
  assert.equal(typeof mended, "object", mended);
  return { ...mended, preset: JSON.parse(mended.project.files.get("a.json")) };
}

describe("every layer of every shipped preset", () => {
  const everyLayer = names.flatMap((root) => layersOf({ root, files }).map((layer) => [{ root, files }, layer]));

  it("bakes alone", () => {
    assert.ok(everyLayer.length > 2 * names.length);
    for (const [project, { shows }] of everyLayer) bake(project, shows, shows);
  });

  it("bakes as before once a layer has been added over it and removed", () => {
    for (const [project, layer] of everyLayer) {
      const added = editor.addLayer(project, layer, { noise: "value" });
      const isAdded = ({ step }) => step && editor.samePlace(step.at, added.select);
      if (editor.slotNamed(layer.field, "channels")?.isSet) continue;
      const top = layersOf(added.project).find(isAdded);
      assert.ok(top, `${project.root} lacks the layer over "${layer.id}"`);
      const removed = editor.removeLayer(added.project, top).project;
      assert.deepEqual(bake(removed, "", layer.id), bake(project, "", layer.id), `${project.root}: ${layer.id}`);
    }
  });
});

describe("random edits", () => {
  // Edits pile up into presets that are slow to bake, so each round starts again from the shipped one.
  const [ROUNDS, EDITS] = [16, 13];
  const randomFrom = (state) => (list) =>
    list[((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % list.length];

  function controlEdit(project, pick) {
    const isControl = ({ key, parent }) =>
      parent && !["outputs", "steps", "preset", "set", "params", "fields", "size", "$schema"].includes(key.name);
    const slot = pick(editor.allSlots(editor.treeOf(project)).filter(isControl));
    const { key, data, isSet } = slot;
    const ends = [key.slider?.least, key.slider?.most].filter((end) => end !== undefined);
    const values = [
      ...(isSet ? [] : [editor.startingValue(key)]),
      ...(key.choices ?? []).map(({ name }) => name).filter((name) => name !== "blue"),
      ...(typeof data === "number" ? [data + 1, data / 2, 0, -1, ...ends] : []),
      ...(typeof data === "boolean" ? [!data] : []),
    ];
    const changes = [
      ...values.map((value) => () => editor.setSlot(project, slot, value)),
      ...editor.otherForms(slot).map(
        ([, value]) =>
          () =>
            editor.replaceSlot(project, slot, value),
      ),
      ...(editor.canBeParam(slot) ? [() => editor.makeParam(project, slot, key.label)] : []),
      ...(isSet && key.group !== "param" ? [() => editor.clearSlot(project, slot)] : []),
    ];
    return [pick(changes)?.(), slot];
  }

  function layerEdit(project, pick) {
    const layers = layersOf(project);
    const key = pick(editor.KEYS.filter(editor.isAdjustment));
    const field = pick([{ noise: "worley" }, { shape: "box" }, { formula: "x * y" }]);
    const [name, ...rest] = pick([
      ["addLayer", field],
      ["replaceLayer", field],
      ["addAdjustment", { [key.name]: editor.startingValue(key) }],
      ["duplicateLayer"],
      ["nameLayer"],
      ["removeLayer"],
      ["removeLayer"],
      ["moveLayer", pick([-1, 1])],
      ["dropLayer", pick(layers), pick([true, false])],
    ]);
    return [editor[name](project, pick(layers), ...rest)?.project];
  }

  function editAndUndo(root, pick) {
    const [history, texts] = [new editor.History(), []];
    let [state, refused] = [{ project: { root, files } }, 0];
    while (texts.length < EDITS) {
      const [edited, slot] = pick([controlEdit, controlEdit, layerEdit])(state.project, pick);
      const mended = edited && editor.mend(state.project, edited, slot, slot && state.aside);
      refused += typeof mended === "string";
      if (typeof mended !== "object") continue;
      history.record(state.project);
      texts.push([...state.project.files.values()].join());
      state = mended;
      bake(state.project, "", state.project.files.get(root));
    }
    for (let { project } = state; texts.length > 0;) {
      project = history.undo(project);
      assert.equal([...project.files.values()].join(), texts.pop());
    }
    return refused;
  }

  names.forEach((root, seed) =>
    it(`leave ${root} baking, and undo brings back each text`, () => {
      const pick = randomFrom(seed);
      const refused = Array.from({ length: ROUNDS }, () => editAndUndo(root, pick)).reduce((sum, count) => sum + count);
      assert.ok(refused < (ROUNDS * EDITS) / 2, `${refused} were refused`);
    }),
  );

  it("bake the same from what the engine has kept as from nothing", () => {
    for (const [seed, root] of ["shield.json", "fire.json", "portal.json", "shield-hex.json"].entries()) {
      const [pick, keeper] = [randomFrom(seed), newEngine()];
      let project = { root, files };
      for (let count = 0; count < 40; count++) {
        const [edited, slot] = controlEdit(project, pick);
        project = (edited && editor.mend(project, edited, slot).project) ?? project;
        const [kept, fresh] = [keeper, newEngine()].map((by) => bake(project, "", root, { by, side: 24 }));
        assert.ok(Buffer.from(kept).equals(fresh), project.files.get(root));
      }
    }
  });
});

describe("every key that a field lacks", () => {
  const fields = [{ noise: "perlin" }, { noise: "worley" }, { shape: "sphere" }, { formula: "x" }];
  for (const field of fields) {
    it(`starts on a value that bakes, in each of its forms, beside ${JSON.stringify(field)}`, () => {
      const project = projectOf(field);
      const slots = editor.treeOf(project).inner.filter(({ key, isSet }) => !isSet && editor.isAdjustment(key));
      assert.ok(slots.length > 15);
      for (const slot of slots) {
        const added = set({ project }, slot.id, editor.startingValue(slot.key)).project;
        bake(added, "", slot.id);
        for (const [label, value] of editor.otherForms(slotOf(added, slot.id)))
          bake(editor.replaceSlot(added, slotOf(added, slot.id), value), "", `${slot.id} as ${label}`);
        const text = editor.clearSlot(added, slotOf(added, slot.id)).files.get("a.json");
        assert.equal(text, JSON.stringify(field));
      }
    });
  }
});

describe("an edit that other keys are in the way of", () => {
  it("keeps them, with their params, while it passes through white noise", () => {
    const preset = { params: { cells: 3 }, noise: "perlin", frequency: "$cells", octaves: 4 };
    const white = set({ project: projectOf(preset) }, "noise", "white");
    assert.deepEqual(white.preset, { params: preset.params, noise: "white" });
    assert.match(white.notes.join(), /Frequency, Octaves: put aside/);
    assert.deepEqual(set(white, "noise", "value").preset, { ...preset, noise: "value" });
  });

  it("sets the axes for hexagons, and a format with enough channels for colours", () => {
    assert.equal(set({ project: projectOf({ noise: "worley" }) }, "lattice", "hex").preset.axes, "xy");
    const colors = editor.startingValue(editor.keyNamed("colors"));
    assert.equal(
      set({ project: projectOf({ noise: "value", format: "r16" }) }, "colors", colors).preset.format,
      "rgba16",
    );
  });
});

describe("the resolved tree", () => {
  it("has what the engine bakes of an included preset, and no more", () => {
    const project = projectOf({ preset: "fire.json", vector: "normal" });
    const root = editor.treeOf({ ...project, files: new Map([...files, ...project.files]) });
    const isSet = (name) => editor.slotNamed(root, name)?.isSet === true;
    assert.deepEqual(["vector", "size", "colors", "outputs"].map(isSet), [true, true, false, false]);
  });
});

describe("an edit of JSON", () => {
  const cases = [
    ["assign", '{"a": [1.0,  2e0] /* c */}', [["a"], [1, 3]], '{"a": [1.0,  3] /* c */}'],
    ["assign", '{\n\t"a": 1 // c\n}', [["b"], 2], '{\n\t"a": 1, // c\n\t"b": 2\n}'],
    ["assign", '{\n  "a": 1,\n}', [["b"], { c: [1, 2] }], '{\n  "a": 1,\n  "b": { "c": [1, 2] },\n}'],
    ["remove", '{\n  "a": 1, // c\n  "b": 2\n}', [["b"]], '{\n  "a": 1 // c\n}'],
    ["remove", '{ "a": 1 /* , */ , "b": 2 }', [["a"]], '{ /* , */  "b": 2 }'],
  ];
  for (const [name, before, rest, after] of cases)
    it(`keeps the rest of ${JSON.stringify(before)}`, () => assert.equal(editor[name](before, ...rest), after));
});
