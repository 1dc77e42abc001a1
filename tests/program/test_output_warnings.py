"""The warnings that values are lost, and that a flag reached nothing."""

import numpy as np
import pytest

from support import PRESETS, read_raw, run, write_json, write_raw

pytestmark = pytest.mark.usefixtures("in_folder")

NOISE = {"size": 8, "noise": "perlin", "frequency": 2, "renormalize": True}

RANGES = [
    ([-1, 1], "r8", "a.raw", "from -1 to 1, and its format cuts them off at 0 and 1; write r16f, or"),
    ([2, 0], "r16", "a.dds", "from 0 to 2,"),
    ([-1, 1], "r32f", "a.png", "write r16f to a .ktx2"),
    ([0, 1e5], "r8", "a.raw", "write r32f"),
    ([0, 1e5], "r16f", "a.raw", "infinite beyond 65504; write r32f"),
    ([-65520, 0], "r16f", "a.raw", "infinite"),
    ([0, 1e-9], "r16f", "a.raw", "the same half float"),
    ([4096, 4097], "r16f", "a.raw", "from 4096 to 4097, and all"),
    ([0, 65519], "r16f", "a.raw", None),
    ([-1e30, 1e30], "r32f", "a.raw", None),
    ([-0.001, 1.001], "r8", "a.raw", None),
    ([-0.001, 1], "r16", "a.raw", "cuts"),
    ([0.2, 0.8], "r8", "a.raw", None),
]


@pytest.mark.parametrize("ends, format, output, words", RANGES)
def test_range_that_the_format_cannot_hold(tmp_path, ends, format, output, words):
    write_json(tmp_path / "p.json", {**NOISE, "range": ends, "format": format})
    told = run("bake", "p.json", "-o", output, "--strict", status=3 if words else 0).stderr
    assert (words in told and told.endswith("[lost-values]\n")) if words else told == ""
    assert (tmp_path / output).exists() == (not words)


@pytest.mark.parametrize(
    "preset, is_lost",
    [
        ({"size": 8, "channels": [0.5, {"noise": "perlin", "frequency": 2, "range": [1, 2]}]}, True),
        ({"size": 8, "fields": {"a": {"noise": "perlin", "frequency": 2, "range": [1, 2]}}, "use": "a"}, True),
        ({"preset": "signed.json"}, True),
        ({"size": 8, "noise": "perlin", "frequency": 2, "amplitude": 0.2, "range": [-0.1, 1.1]}, False),
        ({**NOISE, "vector": "curl"}, False),
    ],
)
def test_what_counts_is_the_values_that_reach_the_file(tmp_path, preset, is_lost):
    write_json(tmp_path / "signed.json", {**NOISE, "range": [-1, 1]})
    write_json(tmp_path / "p.json", preset)
    for command in (["bake"], ["convert", "--size", 6]):
        assert ("[lost-values]" in run(*command, "p.json", "-o", "a.raw", "--format", "rgba8").stderr) == is_lost


def test_signed_vectors_converted_to_8_bits(tmp_path):
    run("bake", write_json(tmp_path / "p.json", {**NOISE, "vector": "curl", "format": "rgba16f"}), "-o", "a.raw")
    write_raw(tmp_path / "a.raw", read_raw("a.raw"))  # as another tool would, without a label
    (told,) = run("convert", "a.raw", "-o", "b.png", "-o", "b.ktx2").stderr.splitlines()
    assert "b.png: the values run from -" in told and "--content vector" in told
    assert run("convert", "a.raw", "-o", "b.raw", "--format", "rgba8", "--no-warn", "lost-values").stderr == ""
    expected = np.floor(read_raw(tmp_path / "a.raw").astype(float).clip(0, 1) * 255 + 0.5)
    assert np.array_equal(read_raw(tmp_path / "b.raw"), expected)


@pytest.mark.parametrize(
    "values, format, is_lost",
    [([0, 1], "r8", False), ([0, 7e4], "r16f", True), ([np.nan, np.inf], "r16f", False), ([3, 3], "r16f", False)],
)
def test_float_file(tmp_path, values, format, is_lost):
    write_raw(tmp_path / "a.raw", np.array([[values]], "<f4"))
    assert ("[lost-values]" in run("convert", "a.raw", "-o", "b.dds", "--format", format).stderr) == is_lost


# A command, a flag that it has no use for, and further arguments with which it has one.
FLAGS = [
    ("bake p.json -o a.dds", "--compress zstd", "-o a.ktx2"),
    ("bake p.json -o a.raw -o a.png", "--mips", "--sidecar godot"),
    ("bake p.json -o a.raw --format rgba8", "--srgb", "-o a.dds"),
    ("bake p.json -o a.png", "--format bc4", "-o a.dds"),
    ("bake p.json -o a.dds", "--layout grid", "--as 2d"),
    ("bake p.json -o a.ktx", "--columns 2", "-o a.png"),
    ("bake p.json -o a.asset", "--sidecar godot", "-o a.png"),
    ("bake p.json", "--premultiply", "rgba.json"),
    ("bake p.json -o a.dds", "--out-dir new", None),
    ("info v.raw", "--set seed=3", "p.json"),
    ("preview v.raw", "--set seed=3", "p.json"),
    ("info v.raw", "--input-size 2x2x2", "bare.raw"),
    ("info p.json", "--input-format r8", "v.raw"),
    ("convert v.raw -o a.dds", "--input-format r16", None),
    ("info p.json", "--input-offset 4", "bare.raw --input-size 2x2x1"),
]


@pytest.fixture
def inputs(tmp_path):
    write_json(tmp_path / "p.json", NOISE)
    write_json(tmp_path / "rgba.json", {"size": 4, "channels": [0.1, 0.2, 0.3, 0.4]})
    write_raw(tmp_path / "v.raw", np.zeros((4, 4, 4), "u1"))
    (tmp_path / "bare.raw").write_bytes(bytes(8))


@pytest.mark.parametrize("command, flag, use", FLAGS)
def test_flag_that_reaches_nothing(inputs, command, flag, use):
    words = f"{command} {flag} --strict".split()
    (told,) = run(*words).stderr.splitlines()
    assert told.startswith(f"noisebake: warning: {flag.split()[0]} had no effect: ")
    assert told.endswith("[unused-flag]")
    if use is not None:
        assert run(*words, *use.split()).stderr == ""


def test_flags_that_ask_for_nothing_or_are_silenced(inputs):
    assert run(*"bake p.json -o a.raw --mips=false --compress none --sidecar none --srgb=false".split()).stderr == ""
    assert run(*"bake p.json -o a.raw --mips --no-warn unused-flag".split()).stderr == ""


def test_flag_may_be_meant_for_a_job_that_failed(inputs):
    assert "unused-flag" not in run("info", "v.raw", "missing.ktx2", "--input-size", 2, status=4).stderr


def test_no_shipped_preset_loses_values():
    assert run("bake", PRESETS, "--set", "size=16", "--check", status=1).stderr.count("[lost-values]") == 0
