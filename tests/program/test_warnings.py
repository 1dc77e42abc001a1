"""Each warning about fields comes when it should, with its place and its advice, and not otherwise."""

import re

import numpy as np
import pytest

from support import SANITIZED, bake, run, write_json, write_raw
from support.random_presets import Generator
from support.respelling import fields_in

NOISE = {"noise": "value"}
LOUD = {"noise": "value", "amplitude": 3}
OPEN = {"noise": "simplex", "tile": False}
SLOW = {"noise": "simplex", "frequency": 2}

CASES = [
    (NOISE, None, None),
    (LOUD, "clipping", '"renormalize"'),
    ({**NOISE, "amplitude": 1.02}, None, None),
    ({**LOUD, "renormalize": True}, None, None),
    ({**LOUD, "equalize": True}, None, None),
    ({**NOISE, "levels": [0.4, 0.6]}, None, None),
    ({"shape": "sphere"}, None, None),
    ({"blend": "add", "base": NOISE, "top": 0.6}, None, None),
    ({"blend": "subtract", "base": NOISE, "top": 0.6}, None, None),
    ({"blend": "screen", "base": NOISE, "top": LOUD, "renormalize": True}, "clipping", "top: "),
    ({**NOISE, "warp": {"by": LOUD, "amount": 0.1}}, "clipping", "warp.by: "),
    ({**NOISE, "frequency": 16}, None, None),
    ({**NOISE, "frequency": 16.1}, "aliasing", '"size"'),
    ({**NOISE, "frequency": 4, "scale": [1, 0.2, 1]}, "aliasing", '"size"'),
    ({**NOISE, "frequency": 2, "octaves": 8, "renormalize": True}, None, None),
    ({**NOISE, "frequency": 4, "octaves": 8, "renormalize": True}, "aliasing", "5 octaves"),
    (
        {**NOISE, "octaves": [{"frequency": 4, "amplitude": 0.5}, {"frequency": 40, "amplitude": 0.5}]},
        "aliasing",
        "those",
    ),
    ({**NOISE, "size": [32, 32, 1]}, None, None),
    ({"shape": "ramp"}, "seam", "along y: a ramp does not wrap"),
    ({"shape": "ramp", "tile": "xz"}, None, None),
    ({"file": "16x12x1.raw"}, "seam", "along y: the file must tile"),
    ({"file": "16x12x1.raw", "tile": "xz"}, None, None),
    ({"file": "16x12x1.raw", "scale": "fit"}, None, None),
    ({"file": "16x12x1.raw", "scale": [0.5, 1.3333, 7]}, None, None),
    ({"file": "16x12x1.raw", "scale": [4, 1, 1], "tile": "x"}, "seam", "along x: the file must tile"),
    ({"file": "ramp.raw", "scale": "fit"}, "seam", "along x: the file must tile"),
    ({"shape": "sphere", "center": [0.2, 0.5, 0.5]}, "seam", "along x: the border cuts the sphere"),
    ({"shape": "sphere", "center": [0.2, 0.5, 0.5], "tile": "yz"}, None, None),
    ({"shape": "sphere", "radius": 0.9}, None, None),
    ({"shape": "box", "center": [0.5, 0.5, 1], "radius": 0.1, "size": 128}, "seam", "along z: the border cuts the box"),
    ({"blend": "screen", "base": NOISE, "top": {"shape": "ramp", "axes": "z"}}, "seam", "top: there is a seam along z"),
    ({"blend": "screen", "base": {**NOISE, "tile": "xz"}, "top": 0.2}, "seam", "base: there is a seam along y"),
    ({"blend": "multiply", "base": {**NOISE, "tile": False}, "top": {"shape": "sphere"}}, None, None),
    ({"channels": [NOISE, {"shape": "ramp"}]}, "seam", "channels.1: "),
    ({"noise": "simplex", "warp": {"by": {"shape": "ramp", "axes": "z"}, "amount": [0, 0.5, 0]}}, None, None),
    ({"noise": "simplex", "warp": {"by": {"shape": "ramp", "axes": "z"}, "amount": [0, 0.3, 0]}}, "seam", "warp.by: "),
    ({"shape": "ramp", "wave": {"count": 3}}, None, None),
    ({"shape": "ramp", "wave": {"count": 2.5}}, "seam", "along y"),
    ({**NOISE, "scroll": [1, -2]}, None, None),
    ({**NOISE, "scroll": [0.5, 0]}, "seam", 'along z: only a whole number in "scroll"'),
    ({**NOISE, "scroll": [0.5, 0], "tile": "xy"}, None, None),
    ({**NOISE, "scroll": [0, -1], "tile": "xz"}, "seam", "along z: it scrolls along an axis on which it does not tile"),
    ({**NOISE, "wave": {"cycles": 1.5}}, "seam", 'along z: only a whole number of "cycles"'),
    ({**OPEN, "warp": {"by": SLOW, "amount": 0.3}}, "smear", '"tile": true'),
    ({**OPEN, "warp": {"by": SLOW, "amount": 0.02}}, None, None),
    ({**OPEN, "tile": True, "warp": {"by": SLOW, "amount": 0.3}}, None, None),
    ({"shape": "sphere", "tile": False, "warp": {"by": SLOW, "amount": 0.3}}, None, None),
    (
        {
            "tile": False,
            "blend": "multiply",
            "base": {**OPEN, "warp": {"by": SLOW, "amount": 0.3}},
            "top": {"shape": "sphere"},
        },
        None,
        None,
    ),
    ({"noise": "simplex", "levels": [0, 0.1], "invert": True}, "flat", 'this "levels"'),
    ({"noise": "simplex", "amplitude": 0.001, "scroll": [1, -1]}, "flat", 'this "noise"'),
    ({**NOISE, "amplitude": 0.01}, "flat", 'raise "amplitude"'),
    ({**NOISE, "amplitude": 0.01, "renormalize": True}, None, None),
    ({**NOISE, "range": [0, 0.001]}, None, None),
    ({"blend": "multiply", "base": NOISE, "top": {**NOISE, "seed": 1, "power": 4000}}, "flat", "top: the result"),
    ({"blend": "add", "base": NOISE, "top": 1}, "flat", 'this "blend"'),
    ({"blend": "screen", "base": NOISE, "top": {**NOISE, "amplitude": 0.001}}, None, None),
    ({"shape": "sphere", "radius": 0.01}, "flat", '"radius"'),
    ({"shape": "sphere", "radius": 0.07, "size": 160}, None, None),
    ({**NOISE, "scale": [1, 1, 8]}, "snapped", "0.5 cells along z into 1"),
    ({**NOISE, "scale": [1, 1, 8], "tile": "xy"}, None, None),
    ({**NOISE, "frequency": 1.5}, None, None),
    ({**NOISE, "frequency": 1}, "flat", '"frequency"'),
    ({**NOISE, "frequency": 1, "renormalize": True}, "flat", '"frequency"'),
    ({**NOISE, "amplitude": 0}, "flat", '"amplitude"'),
    ({"noise": "perlin", "frequency": 1}, None, None),
    ({"channels": [NOISE, 0.5, NOISE]}, "same-channels", "R and B"),
    ({"channels": [NOISE, {**NOISE, "seed": 1}, 0, 0]}, None, None),
]


@pytest.mark.parametrize("keys, name, advice", CASES, ids=[str(case[0]) for case in CASES])
def test_warning(tmp_path, keys, name, advice):
    y, x = np.mgrid[:12, :16] + 0.5
    write_raw(
        tmp_path / "16x12x1.raw", (128 + 60 * np.cos(np.pi * x / 8) + 60 * np.cos(np.pi * y / 6))[None].astype("u1")
    )
    write_raw(tmp_path / "ramp.raw", (15 * x)[None].astype("u1"))
    command = ["bake", write_json(tmp_path / "p.json", {"size": 32, **keys}), "-o", tmp_path / "p.raw"]
    messages = run(*command).stderr
    if name is None:
        assert messages == ""
        return
    assert re.fullmatch(rf".*p\.json:\d+:\d+: warning: .* \[{name}\]\n", messages) and advice in messages

    (tmp_path / "p.raw").unlink()
    run(*command, "--strict", status=3)
    assert not (tmp_path / "p.raw").exists()
    assert run(*command, "--strict", "--no-warn", name).stderr == ""


@pytest.mark.parametrize("amplitude", [0.018, 0.021, 0.024, 0.027, 0.03])
def test_flat_follows_the_true_deviation_on_any_threads(tmp_path, amplitude):
    preset = write_json(tmp_path / "p.json", {"size": [70, 33, 40], **NOISE, "amplitude": amplitude})
    deviation = bake(tmp_path, preset).std()
    (said,) = {run("bake", preset, "-o", tmp_path / "p.raw", "-j", threads).stderr for threads in (1, 2, 5)}
    assert ("[flat]" in said) == (deviation < 0.005)
    assert not said or float(re.search(r"deviation of (0\.\d+)", said)[1]) == pytest.approx(deviation, abs=1e-4)


@pytest.mark.parametrize("tile", [True, False])
def test_a_file_of_few_voxels_to_a_cell_has_a_seam_only_if_it_does_not_tile(tmp_path, tile):
    presets = []
    for noise in ("value", "perlin", "simplex", "worley"):
        for size, frequency in [(8, 2), (24, 6), (32, 8), (40, 8)] if tile else [(32, 3.5), (40, 4.5)]:
            source = {"size": size, "noise": noise, "frequency": frequency, "tile": tile}
            path = tmp_path / "sources" / f"{noise}-{size}.raw"
            run("bake", write_json(path.with_suffix(".json"), source), "-o", path)
            presets += [{"size": 2 * size, "file": str(path), "scale": scale} for scale in (1, "fit")]
    assert [bool(lines) for lines in seam_warnings(tmp_path, presets)] == [not tile] * len(presets)


class Tiling(Generator):
    """Random presets that tile, among them some whose form does not show it."""

    def shape(self, depth):
        if self.random() < 0.5:
            return {"shape": self.choice(["sphere", "box"]), "radius": self.uniform(0.2, 1)}
        wave = {"form": self.choice(["sine", "triangle"]), "count": self.randint(1, 3)}
        return {"blend": "add", "base": 0, "top": {"shape": "ramp", "axes": self.choice("xyz"), "wave": wave}}

    def file(self, depth):
        return self.noise(depth)

    def tile(self):
        return True

    def formula(self, depth):
        return {"formula": f"0.5 + 0.5 * sin(2 * pi * ({self.randint(-2, 2)} * x + y - {self.randint(0, 2)} * t))"}

    def text(self):
        return self.formula(0)["formula"]

    def step(self, depth):
        return super().step(depth, reads_so_far=False)

    def adjustments(self, *arguments):
        keys = super().adjustments(*arguments)
        for key in "polar", "at", "zoom", "rotate", "equirect":
            keys.pop(key, None)
        keys |= self.some(0.05, at=lambda: ["x - 2 * y", "y + t"], rotate=lambda: 180)
        if "scroll" in keys:
            keys["scroll"] = [round(widths) for widths in keys["scroll"]]
        if "cycles" in keys.get("wave", {}):
            keys["wave"]["cycles"] = round(keys["wave"]["cycles"])
        return keys

    def size(self):
        return [self.choice([17, 24, 32, 33]) for _ in "xyz"]


def seam_warnings(folder, presets):
    """For each preset, its warnings about seams. One command bakes them all."""
    for index, preset in enumerate(presets):
        write_json(folder / f"{index}.json", {**preset, "outputs": [{"path": f"{index}.raw"}]})
    lines = run("bake", folder, "--out-dir", folder / "out", "-q").stderr.splitlines()
    return [[line for line in lines if f"/{index}.json:" in line and "[seam]" in line] for index in range(len(presets))]


CHUNKS = range(0, 100 if SANITIZED else 500, 100)


@pytest.mark.parametrize("first", CHUNKS)
def test_a_preset_that_tiles_has_no_seam(tmp_path, first):
    presets = [Tiling(case).start(tmp_path).preset() for case in range(first, first + 100)]
    assert sum(any("shape" in field for field in fields_in(preset)) for preset in presets) > 10
    assert [lines for lines in seam_warnings(tmp_path, presets) if lines] == []


def breaker(generator, axis):
    """A field that does not wrap on this axis alone."""
    if generator.random() < 0.5:
        center = [generator.choice([0.1, 0.25, 0.8, 1]) if name == axis else 0.5 for name in "xyz"]
        return {"shape": generator.choice(["sphere", "box"]), "center": center}
    noise = generator.choice(["value", "perlin", "simplex", "worley"])
    return {
        "noise": noise,
        "frequency": generator.uniform(1.5, 3),
        "renormalize": True,
        "tile": "xyz".replace(axis, ""),
    }


def broken(folder, case):
    """A random preset that tiles but for its top layer, and the axis on which that does not."""
    generator = Tiling(case).start(folder)
    axis = generator.choice("xyz")
    base = {"blend": "add", "base": 0, "top": generator.field_object(1), "range": [0.3, 0.5]}
    top = breaker(generator, axis) | {"seed": case}
    mode = generator.choice(["multiply", "screen", "add", "difference"])
    return {"size": generator.size(), "fields": generator.named, "blend": mode, "base": base, "top": top}, axis


def test_a_masked_layer_is_not_blamed_for_a_steep_place_in_another(tmp_path):
    presets = [broken(tmp_path, case)[0] for case in range(100 if SANITIZED else 200)]
    for preset in presets:
        preset["top"] = {"blend": "multiply", "base": preset["top"], "top": {"shape": "sphere", "radius": 0.4}}
    assert [lines for lines in seam_warnings(tmp_path, presets) if lines] == []


@pytest.mark.parametrize("first", CHUNKS)
def test_a_cut_shape_or_an_untiled_noise_always_has_one(tmp_path, first):
    presets, axes = zip(*(broken(tmp_path, case) for case in range(first, first + 100)))
    for preset, axis, lines in zip(presets, axes, seam_warnings(tmp_path, presets)):
        assert any(f" top: there is a seam along {axis}:" in line for line in lines), preset
        assert all(f"along {axis}:" in line for line in lines), preset
