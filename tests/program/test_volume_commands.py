"""combine, convert and info, against NumPy."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import FORMATS, bake, read_raw, run, write_json, write_raw

MODES = {
    "normal": lambda a, b: b,
    "multiply": lambda a, b: a * b,
    "screen": lambda a, b: 1 - (1 - a) * (1 - b),
    "overlay": lambda a, b: np.where(a < 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)),
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a - b,
    "darken": np.minimum,
    "lighten": np.maximum,
    "difference": lambda a, b: abs(a - b),
}

pytestmark = pytest.mark.usefixtures("in_folder")


def random_volume(name, shape, dtype="<f4"):
    """Writes NAME.raw with this [z, y, x, channel] shape, and returns its values as doubles."""
    values = np.random.default_rng(list(name.encode())).random(shape)
    scale = np.iinfo(dtype).max if np.dtype(dtype).kind == "u" else 1
    write_raw(Path(f"{name}.raw"), (values * scale).astype(dtype))
    return read_raw(f"{name}.raw").astype(float) / scale


def combine(*flags, inputs=("a.raw", "b.raw")):
    run("combine", *inputs, "-o", "c.raw", *flags)
    return read_raw("c.raw")


def resample(voxels, size, scales):
    """`voxels` repeated and scaled to `size`. Both are given as x, y, z."""
    for axis, count, scale in zip((2, 1, 0), size, scales):
        length = voxels.shape[axis]
        weights = np.zeros((count, length))
        for i in range(count):
            low, high, centre = i / scale, (i + 1) / scale, (i + 0.5) / scale - 0.5
            for j in range(int(low) - 1, int(high) + 2):
                share = 1 - abs(j - centre) if scale >= 1 else (min(high, j + 1) - max(low, j)) * scale
                weights[i, j % length] += max(share, 0)
        voxels = np.moveaxis(np.tensordot(weights, voxels, (1, axis)), 0, axis)
    return voxels


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("opacity", [None, 0.3])
@pytest.mark.parametrize("base_type", ["<u2", "<f4"])
def test_combine_modes_clamp_unless_both_layers_are_floats(mode, opacity, base_type):
    a, b = random_volume("a", (3, 5, 7, 1), base_type), random_volume("b", (3, 5, 7, 1)) * 3 - 1
    write_raw(Path("b.raw"), b.astype("<f4"))
    result = combine("--mode", mode, *(["--opacity", opacity] if opacity else []))
    opacity = opacity or (0.5 if mode == "normal" else 1)
    limits = (-np.inf, np.inf) if base_type == "<f4" and mode not in ("screen", "overlay") else (0, 1)
    np.testing.assert_allclose(result, np.clip(a + opacity * (MODES[mode](a, b.clip(*limits)) - a), *limits), atol=1e-6)


@pytest.mark.parametrize(
    "flags, size, base_scale, top_scale",
    [
        ("", (8, 6, 4), (1, 1, 1), (1, 1, 1)),
        ("--size 19x3x5", (19, 3, 5), (1, 1, 1), (1, 1, 1)),
        ("--top-scale 2", (8, 12, 4), (1, 1, 1), (2, 2, 2)),
        ("--base-scale 0.5,1.5,0.75 --top-scale 1,0.5,1", (4, 6, 3), (0.5, 1.5, 0.75), (1, 0.5, 1)),
        ("--top-scale fit", (8, 4, 4), (1, 1, 1), (2, 4 / 6, 2)),
        ("--top-scale fit --base-scale fit", (8, 6, 4), (1, 1.5, 1), (2, 1, 2)),
    ],
)
def test_combine_scales_and_repeats(flags, size, base_scale, top_scale):
    a, b = random_volume("a", (4, 4, 8, 1)), random_volume("b", (2, 6, 4, 1))
    expected = resample(a, size, base_scale) * resample(b, size, top_scale)
    np.testing.assert_allclose(combine("--mode", "multiply", *flags.split()), expected, atol=1e-6)


@pytest.mark.parametrize("base, top", [(4, 4), (4, 1), (1, 2)])
def test_combine_works_channel_by_channel(base, top):
    a, b = random_volume("a", (2, 3, 4, base)), random_volume("b", (2, 3, 4, top))
    np.testing.assert_allclose(combine("--mode", "multiply"), a * b, atol=1e-6)


@pytest.mark.parametrize(
    "flags, has_seam",
    [("", False), ("--size 32x4x4 --base-scale 2,1,1", False), ("--size 24x4x4 --base-scale fit", False)]
    + [("--size 32x4x4", True), ("--size 12x4x4", True)],
)
def test_combine_tells_of_a_seam_only_where_it_repeats_or_cuts_an_untiled_file(flags, has_seam):
    write_raw(Path("a.raw"), np.tile(np.arange(0, 256, 16, dtype="u1"), (4, 4, 1)))
    write_raw(Path("b.raw"), np.full((4, 4, 4), 255, "u1"))
    told = run(*f"combine a.raw b.raw --mode multiply -o c.raw --strict {flags}".split(), status=3 * has_seam).stderr
    assert ("a.raw: error: there is a seam along x" in told) == has_seam
    assert '"tile"' not in told, "there is no preset in which to change it"


def test_combine_refuses_channels_that_do_not_match():
    random_volume("a", (2, 2, 2, 2)), random_volume("b", (2, 2, 2, 4))
    assert "a.raw has 2 channels" in run(*"combine a.raw b.raw --mode add -o c.raw".split(), status=3).stderr


@pytest.mark.parametrize("rough, precise", [("u1", "u1"), ("u1", "<f2"), ("<f2", "<u2"), ("<u2", "<f4")])
def test_combine_takes_the_more_precise_format(rough, precise):
    random_volume("a", (2, 2, 2, 1), rough), random_volume("b", (2, 2, 2, 1), precise)
    assert combine("--mode", "darken").dtype == precise
    assert combine("--mode", "darken", inputs=("b.raw", "a.raw")).dtype == precise


def test_combine_of_files_or_presets_equals_the_blended_preset(tmp_path):
    layers = {"a": {"noise": "simplex", "renormalize": True}, "b": {"noise": "worley", "seed": 5}}
    for name, layer in layers.items():
        run("bake", write_json(Path(f"{name}.json"), {"size": 16, **layer}), "-o", f"{name}.ktx2", "--format", "r32f")
    blended = bake(tmp_path, {"size": 16, "blend": "overlay", "base": layers["a"], "top": layers["b"]})
    for inputs in (("a.ktx2", "b.ktx2"), ("a.json", "b.ktx2"), ("a.json", "b.json")):
        assert np.array_equal(combine("--mode", "overlay", "--format", "r32f", inputs=inputs)[..., 0], blended)


def test_combine_reads_a_vector_preset_as_its_file_holds_it():
    run("bake", write_json(Path("a.json"), {"size": 8, "noise": "perlin", "vector": "curl"}), "-o", "a.raw")
    random_volume("b", (8, 8, 8, 4), "u1")
    from_file, from_preset = (combine("--mode", "normal", inputs=(name, "b.raw")) for name in ("a.raw", "a.json"))
    assert abs(from_file.astype(int) - from_preset).max() <= 1


@pytest.mark.parametrize("format", FORMATS)
def test_convert_keeps_every_bit(format):
    channels, dtype = FORMATS[format]
    noise = np.random.default_rng(1).bytes(3 * 5 * 7 * channels * np.dtype(dtype).itemsize)
    write_raw(Path("a.raw"), np.frombuffer(noise, dtype).reshape(3, 5, 7, channels))
    run("convert", "a.raw", "-o", "b.ktx2")
    Path("b.ktx2").rename("known-by-content")
    run("convert", "known-by-content", "-o", "c.raw")
    assert Path("c.raw").read_bytes() == noise


def test_nan_passes_only_through_convert_to_floats():
    write_raw(Path("a.raw"), np.array([np.nan, np.inf, -2, 3], "<f4").reshape(1, 2, 2))
    run("convert", "a.raw", "-o", "b.raw", "--format", "r16f")
    np.testing.assert_array_equal(read_raw("b.raw").ravel(), [np.nan, np.inf, -2, 3])
    write_json(Path("a.json"), {"size": 2, "file": "a.raw", "format": "r32f"})
    for line in (
        "convert a.raw --format r8",
        "convert a.raw -o x.png",
        "combine a.raw a.raw --mode add",
        "convert a.json",
    ):
        assert "NaN" in run(*line.split(), "-o", "x.raw", status=3).stderr
    assert "NaN" in run("info", "a.json", status=3).stderr
    assert not list(Path().glob("x.*"))


def test_convert_keeps_an_srgb_tag():
    random_volume("a", (2, 2, 2, 4), "u1")
    run("convert", "a.raw", "-o", "a.ktx2", "--srgb")
    for flags, vk_format in (([], 43), (["--srgb=false"], 37), (["--format", "rgba16"], 91)):
        run("convert", "a.ktx2", "-o", "b.ktx2", "-o", "b.raw", *flags)
        assert Path("b.ktx2").read_bytes()[12] == vk_format


def test_convert_resamples_without_clamping():
    a = random_volume("a", (4, 6, 8, 2)) * 8 - 4
    write_raw(Path("a.raw"), a.astype("<f4"))
    run("convert", "a.raw", "--size", "3x9x4", "-o", "b.raw")
    np.testing.assert_allclose(read_raw("b.raw"), resample(a, (3, 9, 4), (3 / 8, 9 / 6, 1)), atol=1e-5)


def test_input_flags_describe_a_bare_file():
    a = random_volume("a", (2, 3, 4, 1), "<u2")
    Path("a.raw.json").unlink()
    write_json(Path("a.json"), {"size": [4, 3, 2], "file": "a.raw"})
    for command in (["convert", "a.raw"], ["bake", "a.json"]):
        run(*command, "--input-size", "4x3x2", "--input-format", "r16", "--format", "r32f", "-o", "b.raw")
        np.testing.assert_allclose(read_raw("b.raw"), a, atol=1e-7)


def info(*arguments, **options):
    return json.loads(run("info", "--json", *arguments, **options).stdout)


def expected_statistics(values):
    counts = {"nan": np.isnan(values).sum(), "infinite": np.isinf(values).sum()}
    values = np.where(np.isfinite(values), values, np.nan)
    seams = []
    for axis in (2, 1, 0):
        others = tuple({0, 1, 2} - {axis})
        steps = np.sqrt(np.nanmean((values - np.roll(values, 1, axis)) ** 2, others))
        seams.append(steps[0] / steps[1:].max() if len(steps) > 1 else 0)
    moments = {name: getattr(np, f"nan{name}")(values) for name in ("min", "max", "mean", "std")}
    return {**moments, "seam": seams, **counts}


def assert_statistics(path, values):
    (result,) = info(path)
    assert result["size"] == list(values.shape[2::-1]) and len(result["channels"]) == values.shape[3]
    for index, channel in enumerate(result["channels"]):
        expected = expected_statistics(values[..., index])
        assert channel == {key: pytest.approx(value, rel=1e-6) for key, value in expected.items()}


@pytest.mark.parametrize("shape", [(5, 21, 37, 1), (70, 3, 4, 4), (1, 9, 8, 2), (33, 1, 1, 1), (1, 1, 1, 1)])
@pytest.mark.parametrize("dtype", ["u1", "<f4"])
def test_info_statistics(shape, dtype):
    assert_statistics("a.raw", random_volume("a", shape, dtype))


def test_info_of_a_small_spread_around_a_large_mean():
    values = (1e6 + random_volume("a", (40, 8, 8, 1))).astype("<f4")
    assert_statistics(write_raw(Path("a.raw"), values), values.astype(float))


def test_info_counts_nan_and_infinity_and_leaves_them_out():
    values = random_volume("a", (4, 5, 6, 2))
    values[0, 0, 0, 0] = values[3, 2, 1, 0] = np.nan
    values[1, 1, 1] = np.inf, -np.inf
    assert_statistics(write_raw(Path("a.raw"), values.astype("<f4")), values)
    assert "2 NaN and 1 infinite" in run("info", "a.raw").stdout

    write_raw(Path("a.raw"), np.full((2, 2, 2), np.nan, "<f2"))
    nothing = dict.fromkeys(("min", "max", "mean", "std"))
    assert info("a.raw")[0]["channels"] == [{**nothing, "seam": [0, 0, 0], "nan": 8, "infinite": 0}]


def test_info_shows_which_axes_tile():
    write_json(Path("a.json"), {"size": 64, "noise": "perlin", "frequency": 3.3, "tile": "xz"})
    x, y, z = info("a.json")[0]["channels"][0]["seam"]
    assert x < 1.1 and y > 2 and z < 1.1


@pytest.mark.parametrize(
    "keys", [{}, {"format": "rgba16"}, {"vector": "curl"}, {"vector": "curl", "format": "rgba16f"}, {"format": "rg32f"}]
)
def test_info_of_a_preset_equals_that_of_its_file_on_any_threads(keys):
    write_json(Path("a.json"), {"size": [37, 21, 40], "noise": "simplex", **keys})
    run("bake", "a.json", "-o", "a.ktx2")
    (preset,), (file,) = info("a.json", "-j1", "--isa", "baseline"), info("a.ktx2", "-j5")
    assert {**preset, "path": "a.ktx2"} == file


def test_info_goes_on_after_a_bad_input():
    random_volume("a", (2, 2, 2, 1))
    assert [entry["path"] for entry in info("missing", "a.raw", status=4)] == ["a.raw"]
    assert info("missing", status=4) == []
