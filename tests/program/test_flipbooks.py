"""Outputs with motion vectors, with padding and with a size of their own."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import ROOT, bake, flipbook, isas, read_raw, run, write_json, write_raw

pytestmark = pytest.mark.usefixtures("in_folder")

NOISE = {"size": [48, 32, 16], "noise": "simplex", "frequency": 3, "octaves": 2, "axes": "xy", "amplitude": 0.6}
EXTENSIONS = ["ktx2", "ktx", "dds", "asset", "png", "exr", "raw"]


def info(path):
    return json.loads(run("info", path, "--json").stdout)[0]


def vectors(path):
    return flipbook.decoded(read_raw(Path(path)), info(path)["motion_scale"])


def motion_of(preset, *flags):
    run("bake", write_json(Path("a.json"), preset), "-o", "m.raw", "--motion", *flags)
    return vectors("m.raw")


@pytest.mark.parametrize(
    "name, depth, most",
    [("fire", 16, 0.7), ("fire", 32, 0.5), ("portal", 32, 0.6), ("explosion", 16, 0.55), ("shockwave", 16, 0.3)],
)
def test_vectors_leave_this_share_of_a_cross_fades_error(tmp_path, name, depth, most):
    """Half-way between frames, against frames that are baked there. tests/effects/ has the presets of 1.1.0."""
    preset = ROOT / f"tests/effects/{name}.json"
    truth = bake(tmp_path, preset, "--set", f"size=128x128x{8 * depth}", format="rgba8")[::4] / 255
    truth[..., :3] *= truth[..., 3:]
    run("bake", preset, "--set", f"size=128x128x{depth}", "-o", "m.raw", "--motion", "--format", "rg8")
    tile = info("m.raw")["tile"]

    def error(motion):
        halves = [flipbook.between(truth[::2], motion, i, 0.5, tile) for i in range(depth - (not tile[2]))]
        return np.sqrt(np.mean((halves - truth[1::2][: len(halves)]) ** 2))

    motion = vectors("m.raw")
    assert error(motion) < most * error(0 * motion)


def test_a_scroll_gives_its_speed_in_every_pixel_and_frame():
    """The borders and the last frame too, since the vectors wrap and loop."""
    assert np.abs(motion_of(NOISE | {"scroll": [1, -2]}) - [1 / 16, -2 / 16]).max() < 0.012
    assert np.abs(motion_of(NOISE | {"scroll": [1, -2]}, "--green", "down") - [1 / 16, 2 / 16]).max() < 0.012
    assert np.abs(motion_of(NOISE)).max() < 1e-4


def test_a_files_own_frames_are_enough():
    run("bake", write_json(Path("a.json"), NOISE | {"scroll": [1, 0]}), "-o", "a.ktx2")
    run("convert", "a.ktx2", "-o", "m.raw", "--motion", "--report", "report.json")
    assert np.abs(vectors("m.raw") - [1 / 16, 0]).mean() < 0.003
    (written,) = [
        file for file in json.loads(Path("report.json").read_text())["jobs"][0]["outputs"] if file["path"] == "m.raw"
    ]
    assert written["motion_scale"] == info("m.raw")["motion_scale"]
    run("convert", "a.ktx2", "--size", "24x16x16", "-o", "m.raw", "--motion", "--report", "report.json")
    assert np.abs(vectors("m.raw") - [1 / 16, 0]).mean() < 0.005


def test_vectors_reach_into_clear_pixels():
    disc = {"size": [64, 64, 16], "shape": "sphere", "axes": "xy", "radius": 0.15, "scroll": [1, 0]}
    motion = motion_of(disc | {"colors": [[0, "#ff000000"], [1, "#ffffff"]]})
    assert motion[0, 32, 32 + 12, 0] == pytest.approx(1 / 16, abs=0.015)


def test_vectors_are_the_same_bytes_however_they_are_baked():
    write_json(Path("a.json"), NOISE | {"size": [37, 19, 5], "axes": "xyz", "scroll": [0, 1]})
    found = set()
    for way in [("-j1", "--isa", isa) for isa in isas()] + [("-j3",)]:
        run("bake", "a.json", "-o", "m.raw", "--motion", "--format", "rg32f", *way)
        found.add(Path("m.raw").read_bytes() + Path("m.raw.json").read_bytes())
    assert len(found) == 1


@pytest.mark.parametrize("size", [1, [1, 9, 2], [17, 1, 3], [16, 16, 1]])
def test_any_size_has_vectors(size):
    assert np.isfinite(motion_of(NOISE | {"size": size, "axes": "xyz"}, "--no-warn", "aliasing")).all()


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_the_scale_and_the_padding_travel_and_are_checked(extension):
    motion = motion_of(NOISE | {"scroll": [1, 0]})
    flags = ["a.json", "-o", f"book.{extension}", "--motion", "--as", "2d", "--padding", 3]
    run("bake", *flags)
    run("bake", *flags, "--check")
    run("bake", *flags, "--check", "--set", "scroll=2,0", status=1)
    run("convert", f"book.{extension}", "-o", "back.raw", "--format", "rg8", "--as", "3d")
    assert np.abs(vectors("back.raw") - motion).max() < 1e-3


@pytest.mark.parametrize("tile", ["xyz", "xz", "z"])
def test_padding_wraps_where_it_tiles_and_else_repeats(tmp_path, tile):
    """So a bilinear sample at a frame's edge takes in that frame alone."""
    frames = bake(tmp_path, NOISE | {"size": [6, 5, 4], "frequency": 1, "axes": "xyz", "tile": tile}, format="r8")
    run("bake", "preset.json", "-o", "a.png", "--columns", 2, "--padding", 7)
    for axis, name in (2, "x"), (1, "y"):
        frames = np.pad(frames, [(7, 7) if i == axis else (0, 0) for i in range(3)], "wrap" if name in tile else "edge")
    assert np.array_equal(np.asarray(Image.open("a.png")), np.block([[frames[0], frames[1]], [frames[2], frames[3]]]))


def test_convert_keeps_a_flipbooks_padding_and_a_volume_has_none():
    write_raw(Path("a.raw"), np.arange(64, dtype="u1").reshape(4, 4, 4))
    run("convert", "a.raw", "-o", "a.ktx2", "--as", "2d", "--padding", 1, "--mips")
    run("convert", "a.ktx2", "-o", "b.ktx2")
    assert Path("a.ktx2").read_bytes() == Path("b.ktx2").read_bytes()
    assert "--padding had no effect" in run("convert", "a.raw", "-o", "c.ktx2", "--padding", 1).stderr
    write_json(Path("a.json"), NOISE | {"outputs": [{"path": "a.ktx2", "padding": 1}]})
    assert '"padding" is for a .png or a flipbook' in run("bake", "a.json", status=3).stderr


def test_an_output_with_a_size_equals_a_bake_at_that_size(tmp_path):
    sizes = {"own": NOISE["size"], "phone": [24, 24, 4], "tablet": [40, 40, 8], "watch": [24, 24, 4]}
    outputs = [
        {"path": f"{name}-{{seed}}.raw"} | ({} if name == "own" else {"size": size}) for name, size in sizes.items()
    ]
    write_json(Path("a.json"), NOISE | {"outputs": outputs})
    flags = ["a.json", "--seeds", "3..4", "--set", "frequency=2"]
    run("bake", *flags)
    run("bake", *flags, "--check")
    for name, size in sizes.items():
        expected = bake(tmp_path, NOISE | {"size": size, "seed": 4, "frequency": 2}, format="r8")
        assert np.array_equal(read_raw(Path(f"out/{name}-4.raw"))[..., 0], expected), name


def test_an_output_that_cannot_be_baked_at_its_size_writes_nothing():
    write_json(Path("a.json"), {"size": 8, "noise": "blue", "outputs": ["a.raw", {"path": "b.raw", "size": 1024}]})
    assert "blue" in run("bake", "a.json", status=3).stderr
    assert not list(Path().glob("out/*"))
