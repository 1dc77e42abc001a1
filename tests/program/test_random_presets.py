"""Properties of every valid preset, on seeded random ones.

NOISEBAKE_CASES sets how many, and NOISEBAKE_FIRST_CASE the first seed. A failed case leaves its files in its folder.

A step at the seam proves nothing by itself, since a preset may have steps anywhere. So tiling is shown in two halves,
each of which holds without exception: every octave of a noise is continuous across the border, and nothing that is
built on the noises can tell where the border is. Whether a shape or a file tiles is up to the user.
"""

import copy
import json
import os
import re

import numpy as np
import pytest

from support import SANITIZED, bake, isas, read_raw, run, write_json, write_raw
from support.noise import NOISES
from support.random_presets import Generator
from support.respelling import Respeller, fields_in, is_formula, places_in, with_fields
from support.schema import words_missing_from

FIRST_CASE = int(os.environ.get("NOISEBAKE_FIRST_CASE", 0))
CASES = int(os.environ.get("NOISEBAKE_CASES", 15 if SANITIZED else 60))
ADJUSTMENTS = {"seed", "warp", "renormalize", "equalize", "invert", "levels", "power", "range"}
ADJUSTMENTS |= {"offset", "curve", "wave", "blur", "distance"}
MOVES = ["scroll", "polar", "at", "zoom", "rotate", "equirect", "scatter"]
# A preset may hold numbers that no float can, and they stop here.
LARGEST_SETTING = float(np.finfo("f4").max) / 8
FINE_SIDE = 16384
# No noise in [-1, 1] changes faster than this across a cell, even when folded and with its contrast evened.
STEEPEST = 32
# Rounding to a count that tiles adds at most one period, and simplex has the longest.
MOST_ADDED_CELLS = 2.5


@pytest.fixture(scope="module")
def instruction_sets():
    return isas()


def tiled_axes(preset):
    tile = preset.get("tile", True)
    return [axis for axis, letter in enumerate("xyz") if tile is True or letter in (tile or "")]


def bake_files(folder, preset, *flags):
    run("bake", write_json(folder / "case.json", preset), "--out-dir", folder, *flags)
    return [(folder / output["path"]).read_bytes() for output in preset["outputs"]]


def check_field_range(field, values):
    if isinstance(field, dict) and "steps" in field:
        return  # test_steps.py holds those against their nested form
    if isinstance(field, dict) and "use" in field and "range" not in field:
        return  # without adjustments it keeps the range of the named field
    field = {} if is_formula(field) else field if isinstance(field, dict) else {"range": [field, field]}
    low, high = np.clip(sorted(field.get("range", [0, 1])), -LARGEST_SETTING, LARGEST_SETTING)
    rounding = 2e-7 * max(abs(low), abs(high)) if "range" in field else 0
    assert low - rounding <= values.min() and values.max() <= high + rounding
    if field.get("renormalize") and not field.keys() & {"equalize", "levels", "power", "curve", "wave", "range"}:
        assert (values.min(), values.max()) in [(0, 1), (0.5, 0.5)]


def check_range(preset, voxels):
    assert voxels.shape[2::-1] == tuple(preset["size"])
    assert np.isfinite(voxels).all()
    if preset.get("vector") == "normal":
        assert np.abs(np.linalg.norm(voxels[..., :3], axis=-1) - 1).max() < 1e-6
    elif "vector" in preset:
        assert np.abs(voxels[..., :3]).max() in (0, 1)
    elif "colors" in preset:
        assert 0 <= voxels.min() and ("intensity" in preset or voxels.max() <= 1)
    else:
        for channel, field in enumerate(preset.get("channels", [preset])):
            check_field_range(field, voxels[..., channel].astype(float))


def octave_frequencies(noise):
    octaves = noise.get("octaves", 1)
    if isinstance(octaves, list):
        return [octave["frequency"] for octave in octaves]
    return [noise.get("frequency", 4) * noise.get("lacunarity", 2) ** index for index in range(octaves)]


def octave_is_continuous(folder, noise, index, axis, tile):
    """Bakes one octave finely along `axis`, and holds the step across the border to what its slope allows."""
    frequencies = octave_frequencies(noise)[: index + 1]
    keys = {"noise", "scale", "fold", "even-contrast", "jitter", "seed", "axes", "metric", "lattice"}
    kept = {key: noise[key] for key in noise.keys() & keys}
    # At this amplitude nothing is clamped, and a voxel is 0.5 + n / 8.
    octaves = [{"frequency": f, "amplitude": 0.25 * (i == index)} for i, f in enumerate(frequencies)]
    size = [FINE_SIDE if other == axis else 3 for other in range(3)]
    cells_per_voxel = (frequencies[-1] / np.broadcast_to(noise.get("scale", 1), 3)[axis] + MOST_ADDED_CELLS) / FINE_SIDE

    def ends(**keys):
        voxels = bake(folder, {**kept, "octaves": octaves, "size": size, "tile": tile, **keys})
        return (np.take(voxels, [0, -1], 2 - axis).swapaxes(0, 2 - axis) - 0.5) * 8

    first, last = ends(**{key: noise[key] for key in noise.keys() & {"feature"}})
    if noise.get("feature") != "cell":
        return np.abs(first - last).max() <= STEEPEST * cells_per_voxel
    # Cells have edges, but none lies within a voxel of a place whose two nearest points are far from equally near.
    margin = (ends(feature="f2-f1", fold="none")[0] + 1) / 2
    return (first == last)[margin > 2 * cells_per_voxel + 1e-5].all()


def border_is_nowhere(folder, preset, axes, random):
    """Puts a random volume in place of each noise, shape and file. Rolling those must roll the result, bit for bit."""
    preset = copy.deepcopy(preset)
    shape, numbers = preset["size"][::-1], np.random.default_rng(random.randrange(2**32))
    volumes = []
    for field in fields_in(preset):
        for step in field.get("steps", []):
            step.pop("formula", None)
    for field in list(fields_in(preset)):
        for key in [*MOVES, "cycles"] + ["tile"] * (field is not preset):  # these know where they are
            field.pop(key, None)
        for holder, key, _ in list(places_in(field)):
            holder[key] = 0.5 if is_formula(holder[key]) and key != "formula" else holder[key]
        if field.keys() & {"noise", "shape", "file", "formula"}:
            for key in (
                field.keys()
                - ADJUSTMENTS
                - {"size", "tile", "format", "colors", "vector", "outputs", "fields", "steps"}
            ):
                del field[key]
            field["file"] = f"rolled-{len(volumes)}.raw"
            volumes.append(numbers.random(shape, "f4"))
    shifts = [random.randint(1, max(1, side - 1)) * (2 - index in axes) for index, side in enumerate(shape)]

    def baked(shifts):
        for index, volume in enumerate(volumes):
            write_raw(folder / f"rolled-{index}.raw", np.roll(volume, shifts, (0, 1, 2)))
        return bake(folder, preset, format="rgba32f")

    return np.array_equal(np.roll(baked([0, 0, 0]), shifts, (0, 1, 2)), baked(shifts))


def layers_are_independent(folder, preset, blend):
    """Bakes each layer of a blend alone. A blend of those files must be the blend, bit for bit."""

    def baked(field):
        volume = {key: preset[key] for key in preset.keys() & {"size", "tile"}}
        return bake(folder, with_fields(volume | {"channels": [field]}, preset.get("fields")))

    # A seed and a tiling would reach the layers, and so would a move along an axis that does not tile.
    kept = ADJUSTMENTS | {"blend", "base", "top", "opacity", "scroll", "polar"}
    kept -= {"seed"} if len(tiled_axes(preset)) == 3 else {"seed", "offset", "scroll"}
    blend = {key: value for key, value in blend.items() if key in kept}
    layers = [key for key in ("base", "top", "opacity") if isinstance(blend.get(key), dict)]
    files = {key: {"file": write_raw(folder / f"{key}.raw", baked(blend[key])).name} for key in layers}
    return np.array_equal(baked(blend), baked(blend | files))


@pytest.mark.parametrize("case", range(FIRST_CASE, FIRST_CASE + CASES))
def test_random_preset(tmp_path, instruction_sets, case):
    random = Generator(case).start(tmp_path)
    preset = random.preset()
    print(preset)
    expected = bake_files(tmp_path, preset, "-j", 1, "--isa", "baseline")
    check_range(preset, read_raw(tmp_path / "exact.raw"))

    respeller = Respeller(random, tmp_path)
    for isa in instruction_sets:
        flags = ["-j", random.choice([2, 3, 7]), "--isa", isa]
        same = bake_files(tmp_path, respeller.preset(preset), *flags) == expected
        assert same, f"case.json differs with {flags} from the printed preset on one thread"

    blend = next(
        (field for field in fields_in(preset) if "base" in field and not re.search(r"\bv\b", repr(field))), None
    )
    assert not blend or layers_are_independent(tmp_path, preset, blend)

    axes, noises = tiled_axes(preset), [field for field in fields_in(preset) if field.get("noise") in NOISES]
    assert not axes or border_is_nowhere(tmp_path, preset, axes, random)
    for axis in axes if noises else []:
        noise = random.choice(noises)
        index = random.randrange(len(octave_frequencies(noise)))
        assert octave_is_continuous(tmp_path, noise, index, axis, preset.get("tile", True)), (noise, index, axis)

    for path in tmp_path.iterdir():  # thousands of cases would fill a disk
        path.unlink()


@pytest.mark.parametrize(
    "noise",
    [{"noise": name} for name in ("value", "perlin", "simplex", "worley")] + [{"noise": "worley", "feature": "cell"}],
)
def test_the_continuity_check_sees_a_seam(tmp_path, noise):
    assert not octave_is_continuous(tmp_path, {**noise, "octaves": 3}, 2, 1, "xz")


@pytest.mark.parametrize("keys", [{"vector": "gradient"}, {"warp": {"by": 0.6, "amount": 0.5}}])
def test_the_rolling_check_sees_a_border(tmp_path, keys):
    preset = {"size": [8, 8, 8], "tile": "xz", "noise": "value", **keys}
    assert not border_is_nowhere(tmp_path, preset, [1], Generator(0))


def test_the_generator_knows_every_key_and_choice(tmp_path):
    presets = []
    for case in range(100):
        random = Generator(case).start(tmp_path)
        presets.append(random.preset())
        presets.append(Respeller(random, tmp_path).preset(presets[-1]))
    presets += [json.loads(path.read_text()) for path in tmp_path.glob("included-*.json")]
    assert words_missing_from(presets) == set()
