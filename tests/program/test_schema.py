"""The JSON Schema agrees with the parser, and the library and the docs' examples pass both."""

import json
import re
import shutil
import subprocess
import sys

import jsonschema
import numpy as np
import pytest
from PIL import Image
from support import BUILD, PRESETS, ROOT, run
from support.presets import baked, errors, save
from support.respelling import can_be_param
from support.schema import KEYS, LANGUAGE, SCHEMA

VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
NOISE = {"noise": "value"}


def test_the_schema_is_current():
    generated = subprocess.run([BUILD / "keys"], capture_output=True, check=True).stdout
    assert json.loads(generated) == LANGUAGE, "run `make schema`"
    subprocess.run([sys.executable, ROOT / "mk/language.py", "--check"], check=True)
    jsonschema.Draft7Validator.check_schema(SCHEMA)


def test_every_key_and_choice_is_described_and_documented():
    page = (ROOT / "docs/preset-keys.md").read_text()
    for name, definition in KEYS.items():
        assert definition["description"]
        assert re.search(rf"`\$?{name.split('.')[1]}`", page), name
        for choice in definition.get("oneOf", []):
            assert choice["description"]
            assert name.startswith("output.") or re.search(rf'[`" ]{choice["const"]}[`" ]', page), choice


def test_the_fuzzer_has_every_key():
    entries = (ROOT / "tests/fuzz/preset.dict").read_text()
    assert [name for name in KEYS if not re.search(rf'\\"\$?{name.split(".")[1]}\\":', entries)] == []


# A preset in which a key of each owner may stand, with the given keys there.
HOLDERS = {
    "any": lambda keys: {"noise": "value", "octaves": 2, **keys},
    "volume": lambda keys: {"noise": "value", **keys},
    "noise": lambda keys: {"noise": "value", "octaves": 2, **keys},
    "worley": lambda keys: {"noise": "worley", "axes": "xy", **keys},
    "solid": lambda keys: {"shape": "sphere", **keys},
    "ramp": lambda keys: {"shape": "ramp", **keys},
    "file": lambda keys: {"file": "input.ktx2", **keys},
    "wave": lambda keys: {"noise": "value", "wave": keys},
    "scatter": lambda keys: {"formula": "x * y", "scatter": keys},
    "distance": lambda keys: {"noise": "value", "distance": keys},
    "step": lambda keys: {"noise": "value", "steps": [{"invert": True, **keys}]},
    "octave": lambda keys: {"noise": "value", "octaves": [{"frequency": 2}, {"frequency": 3, **keys}]},
    "shape": lambda keys: {"shape": "sphere", **keys},
    "blend": lambda keys: {"blend": "multiply", "base": NOISE, "top": NOISE, **keys},
    "use": lambda keys: {"fields": {"one": NOISE, "other": 0.5}, "use": "one", **keys},
    "channels": lambda keys: {"channels": [0.5], **keys},
    "warp": lambda keys: {"noise": "value", "warp": {"by": NOISE, "amount": 0.1, **keys}},
    "input": lambda keys: {
        "file": "headed.raw" if keys.get("offset") else "bare.raw",
        "input": {"size": [4, 2, 2], "format": "r16", **keys},
    },
    "output": lambda keys: {"channels": [NOISE] * 4, "outputs": [{"path": "a.ktx2", **keys}]},
}
# What some keys need beside them.
BESIDE = {
    "volume.strength": {"vector": "normal"},
    "volume.green": {"vector": "normal"},
    "volume.alpha": {"vector": "normal"},
    "volume.intensity": {"colors": [[0, "#000"], [1, "#fff"]]},
    "volume.content": {"vector": "normal"},
    "output.layout": {"path": "a.png"},
    "output.columns": {"path": "a.png", "layout": "grid"},
    "output.sidecar": {"path": "a.png"},
    "output.padding": {"path": "a.png"},
    "output.green": {"motion": True},
}


def holding(name, *value):
    """A small preset in which the key `name` has this value, or is not set."""
    owner, key = name.split(".")
    if name == "input.grid":
        return {"size": 6, "file": "sheet.png", "input": dict(zip([key], value))}
    return {"size": 6} | HOLDERS[owner](BESIDE.get(name, {}) | dict(zip([key], value)))


def written(folder, preset):
    """All the files that a preset writes, which the schema must accept."""
    VALIDATOR.validate(preset)
    save(folder, {"p.json": preset})
    shutil.rmtree(folder / "out", ignore_errors=True)
    run("bake", "p.json", cwd=folder)
    return {path.name: path.read_bytes() for path in (folder / "out").iterdir()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("keys")
    save(path, {"input.ktx2": baked(path, {"size": 3, "channels": [NOISE, 0]})})
    save(path, {"bare.raw": bytes(range(0, 256, 8)), "headed.raw": bytes(range(35))})
    Image.fromarray(np.arange(32, dtype="u1").reshape(4, 8)).save(path / "sheet.png")
    return path


@pytest.mark.parametrize("name", [name for name in KEYS if "default" in KEYS[name]])
def test_each_default_is_the_parsers(folder, name):
    key = name.split(".")[1]
    left_out = {other: value for other, value in holding(name).items() if other != key or name == "scatter.size"}
    assert written(folder, holding(name, KEYS[name]["default"])) == written(folder, left_out)


# For each key that "$name" can stand in, a value that changes what is written.
VALUES = {
    "volume": {"size": [5, 4, 3], "tile": "x", "format": "r16", "colors": [[0, "#f00"], [0.7, "#00f8"]]}
    | {"vector": "curl", "strength": 0.4, "green": "down", "content": "data", "alpha": 0.5, "intensity": 2},
    "channels": {"channels": [0.25, 0.75]},
    "use": {"use": "other"},
    "file": {"channel": "g", "scale": "fit"},
    "input": {"size": [2, 4, 2], "format": "rg8", "offset": 3, "grid": [2, 1]},
    "noise": {"noise": "perlin", "frequency": 3, "scale": [1, 2, 1], "amplitude": 0.5, "octaves": 3, "lacunarity": 3}
    | {"gain": 0.2, "fold": "ridged", "even-contrast": True, "axes": "xz"},
    "octave": {"frequency": 5, "amplitude": 0.2},
    "worley": {"feature": "edge", "jitter": 0.5, "metric": "manhattan", "lattice": "hex"},
    "blend": {"blend": "divide", "base": 0.5, "top": 0.5, "opacity": 0.5},
    "shape": {"shape": "box"},
    "solid": {"center": [0.4, 0.5, 0.5], "radius": [0.5, 0.4, 0.3], "axes": "xy"},
    "ramp": {"axes": "z"},
    "any": {"seed": 7, "tile": False, "offset": [0.5, 0, 0.1], "scroll": [0, -1], "polar": True, "renormalize": True}
    | {"equalize": True, "invert": True, "levels": [0.2, 0.7], "power": 2, "curve": [[0, 1], [0.5, 0.2], [1, 0]]}
    | {"range": [0.1, 0.6], "at": [0.2, 0.3], "zoom": 2, "rotate": [10, 20], "equirect": True, "blur": [0.2, 0.1]},
    "scatter": {"count": [2, 3], "size": [0.5, 2], "rotate": 40, "value": [0.2, 0.5], "blend": "add", "axes": "xz"},
    "distance": {"range": 0.1, "axes": "x"},
    "step": {"enabled": False},
    "warp": {"by": 0.9, "amount": [0.3, 0, 0]},
    "wave": {"form": "saw", "count": 3, "cycles": 1},
    "output": {"format": "rgba16", "as": "array", "premultiply": True, "mips": True, "compress": "zstd", "srgb": True}
    | {"flip-y": True, "layout": "grid", "columns": 1, "sidecar": "godot", "size": [3, 4, 5], "padding": 2}
    | {"motion": True, "green": "down"},
}
VALUE_OF = {f"{owner}.{key}": value for owner in VALUES for key, value in VALUES[owner].items()}


def test_the_table_has_every_key_that_can_take_a_param():
    paths = {"file.file", "any.preset", "volume.outputs", "output.path"}
    objects = {"volume.fields", "any.params", "any.set", "any.warp", "any.wave", "any.steps", "file.input"}
    objects |= {"any.scatter", "any.distance", "formula.formula"}
    others = {"any.schema", "any.comment", "any.name", "volume.version", "param.value", "param.min", "param.max"}
    assert KEYS.keys() - VALUE_OF.keys() == paths | objects | others


def name_the_items(value, params):
    if isinstance(value, list):
        return [name_the_items(item, params) for item in value]
    params[f"p{len(params)}"] = value
    return f"$p{len(params) - 1}"


@pytest.mark.parametrize("name", VALUE_OF)
def test_a_param_can_stand_for_the_value_and_for_each_item_in_it(folder, name):
    value = VALUE_OF[name]
    expected = written(folder, holding(name, value))
    assert expected != written(folder, holding(name))
    if can_be_param(value):
        assert written(folder, holding(name, "$whole") | {"params": {"whole": value}}) == expected
    if isinstance(value, list):
        params = {}
        assert written(folder, holding(name, name_the_items(value, params)) | {"params": params}) == expected


@pytest.mark.parametrize(
    "preset",
    [
        {},
        {**NOISE, "octavs": 3},
        {**NOISE, "jitter": 1},
        {**NOISE, "opacity": 1},
        {**NOISE, "shape": "box"},
        {**NOISE, "gain": -1},
        {**NOISE, "gain": None},
        {**NOISE, "frequency": 0},
        {**NOISE, "scale": "fit"},
        {**NOISE, "size": [8]},
        {**NOISE, "tile": "w"},
        {**NOISE, "version": 2},
        {**NOISE, "octaves": 25},
        {**NOISE, "octaves": [{"frequency": 2}], "gain": 0.5},
        {**NOISE, "octaves": [{"frequency": 2, "gain": 0.5}]},
        {**NOISE, "warp": {"by": NOISE}},
        {**NOISE, "warp": {"by": {**NOISE, "size": 8}, "amount": 1}},
        {**NOISE, "colors": [[0, "#000"], [1, "red"]]},
        {**NOISE, "colors": [[0, "#000"], [1, "#fff"]], "vector": "curl"},
        {**NOISE, "vector": "curl", "strength": 0.1},
        {**NOISE, "green": "down"},
        {**NOISE, "outputs": ["../a.png"]},
        {**NOISE, "outputs": [{"path": "C:\\a.png"}]},
        {**NOISE, "outputs": [{"path": "a.png", "mip": True}]},
        {**NOISE, "steps": {"invert": True}},
        {**NOISE, "steps": [{"seed": 1}]},
        {**NOISE, "steps": [{"noise": "value"}]},
        {**NOISE, "steps": [{"top": 1}]},
        {**NOISE, "steps": [{"blend": "add", "base": 1, "top": 1}]},
        {**NOISE, "enabled": False},
        {"noise": "perlim"},
        {"shape": "ramp", "radius": 1},
        {"shape": "ramp", "axes": "xy"},
        {"file": "a.raw", "input": {"width": 8}},
        {"blend": "add", "base": 1},
        {"blend": "add", "base": 1, "top": "a.json"},
        {"blend": "add", "base": 1, "top": {"channels": [1]}},
        {"blend": "add", "base": 1, "top": 1, "opacity": 2},
        {"channels": [1], "invert": True},
        {"channels": [1], "vector": "curl"},
        {"channels": [{}]},
        {"preset": "part.json", "noise": "value"},
        {"preset": "part.json", "octavs": 3},
        {"preset": "part.json", "gain": "much"},
    ],
    ids=json.dumps,
)
def test_both_refuse(tmp_path, preset):
    save(tmp_path, {"part.json": NOISE})
    assert errors(tmp_path, preset)
    assert not VALIDATOR.is_valid(preset)


@pytest.mark.parametrize(
    "preset",
    [
        {**NOISE, "$schema": "x", "comment": ["a", "b"], "size": "4x4x2", "tile": False, "vector": "gradient"},
        {"blend": "negative-multiply", "base": 2, "top": {"shape": "box", "axes": "xz"}, "opacity": NOISE},
        {"preset": "part.json", "warp": None, "gain": None, "scale": [1, 2, 1], "octaves": [{"frequency": 2}]},
        {"channels": [0.5, {"preset": "part.json", "seed": 2**32 - 1}], "seed": 1},
    ],
    ids=json.dumps,
)
def test_both_accept(tmp_path, preset):
    save(tmp_path, {"part.json": NOISE})
    baked(tmp_path, {"size": 4, **preset})
    VALIDATOR.validate(preset)


def test_the_library_passes_the_schema_and_bakes_without_a_warning(tmp_path):
    paths = sorted(PRESETS.glob("*.json"))
    assert paths
    for path in paths:
        VALIDATOR.validate(json.loads(path.read_text()))
    assert run("bake", PRESETS, "--out-dir", tmp_path, "--strict").stderr == ""


def examples():
    """Each ```json block that has a key which only a preset has at its top. Others show reports and the like."""
    kinds = {name for choice in SCHEMA["anyOf"] for name in choice["required"]}
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]:
        text = page.read_text()
        for block in re.finditer(r"^ *```json\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
            if re.search(rf'"({"|".join(kinds)})"\s*:', block[1]) and is_preset(block[1], kinds):
                yield pytest.param(block[1], id=f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}")


def is_preset(text, kinds):
    try:
        content = json.loads(text)
    except ValueError:
        return True  # so that a broken example fails
    return isinstance(content, dict) and bool(kinds & content.keys())


@pytest.mark.parametrize("text", examples())
def test_example_passes_the_schema_and_bakes(tmp_path, text):
    """An example stands in presets/, beside the library, and may read what the library bakes into out/."""
    VALIDATOR.validate(json.loads(text))
    shutil.copytree(PRESETS, tmp_path / "presets")
    for name in re.findall(r'"\.\./out/([\w-]+)\.\w+"', text):
        run("bake", f"presets/{name}.json", cwd=tmp_path)
    save(tmp_path, {"presets/example.json": text})
    run("bake", "presets/example.json", "--strict", cwd=tmp_path)
