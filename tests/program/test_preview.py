"""The files that `noisebake preview` writes. tests/browser/ opens the page."""

import json
import resource

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import PRESETS, SANITIZED, bake, run, write_json, write_raw
from support.preview import page_data, page_voxels

NOISE = {"size": [37, 21, 9], "noise": "perlin", "frequency": 2, "renormalize": True}
FIRE = [[0, "#00000000"], [0.4, "#a01000c0"], [0.7, "#ff8000"], [1, "#ffffe0"]]


def preview(folder, preset, name, *flags):
    run("preview", write_json(folder / "noise.json", preset), "-o", folder / name, *flags)
    return folder / name


def frames(path):
    """Indexed [frame, y, x, colour]."""
    return np.stack([np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(Image.open(path))])


def grey(voxels):
    return np.repeat(voxels[..., None], 3, axis=-1)


@pytest.mark.parametrize("preset", [NOISE, {"size": [5, 1, 6], "channels": [0.25]}, {"size": 1, "channels": [1]}])
def test_gif_has_each_slice_exactly_and_loops(tmp_path, preset):
    path = preview(tmp_path, preset, "a.GIF")
    assert np.array_equal(frames(path), grey(bake(tmp_path, preset, format="r8")))
    assert Image.open(path).info["loop"] == 0


def test_gif_of_the_shield(tmp_path):
    run("preview", PRESETS / "shield.json", "-o", tmp_path / "a.gif")
    assert np.array_equal(frames(tmp_path / "a.gif"), grey(bake(tmp_path, PRESETS / "shield.json", format="r8")))
    assert Image.open(tmp_path / "a.gif").info["duration"] == 30


def test_gif_keeps_256_colours_exactly(tmp_path):
    random = np.random.default_rng(1)
    voxels = random.integers(0, 256, (256, 4), np.uint8)[random.integers(0, 256, (4, 30, 30))]
    voxels[..., 3] = 255
    run("convert", write_raw(tmp_path / "a.raw", voxels), "--content", "color", "-o", tmp_path / "a.ktx2")
    run("preview", tmp_path / "a.ktx2", "-o", tmp_path / "a.gif")
    assert np.array_equal(frames(tmp_path / "a.gif"), voxels[..., :3])


def test_gif_of_several_masks_shows_the_first(tmp_path):
    preset = {"size": 8, "channels": [{"noise": "value", "seed": seed} for seed in range(4)]}
    assert np.array_equal(
        frames(preview(tmp_path, preset, "a.gif")), grey(bake(tmp_path, preset, format="rgba8")[..., 0])
    )


def test_gif_of_a_normal_map_is_lit_from_the_top_left(tmp_path):
    preset = {"size": [32, 32, 1], "shape": "sphere", "tile": False, "vector": "normal", "strength": 0.5}
    lit = frames(preview(tmp_path, preset, "a.gif"))[0, ..., 0].astype(int)
    assert lit[10, 10] > lit[10, 21] + 20 and lit[10, 21] > lit[21, 21] + 20


def test_gif_of_a_ramp_lies_over_black(tmp_path):
    preset = {**NOISE, "size": 32, "colors": FIRE}
    voxels = bake(tmp_path, preset, format="rgba8").astype(float)
    error = frames(preview(tmp_path, preset, "a.gif")) - voxels[..., :3] * voxels[..., 3:] / 255
    assert np.abs(error).max() < 4 and np.abs(error).mean() < 1


@pytest.mark.parametrize("options", [{}, {"as": "2d"}, {"srgb": True}, {"premultiply": True}])
def test_alpha_is_opacity_if_an_output_is_a_picture(tmp_path, options):
    preset = {"size": 4, "channels": [1, 1, 1, 0.2], "outputs": [{"path": "a.ktx2", **options}]}
    assert (frames(preview(tmp_path, preset, "a.gif")) == (51 if options else 255)).all()


def test_gif_palette_beats_pillows_median_cut(tmp_path):
    preset = {"size": 32, "content": "color", "channels": [{"noise": "perlin", "seed": seed} for seed in range(3)]}
    voxels = bake(tmp_path, preset, format="rgba8")[..., :3].reshape(-1, 32, 3)
    theirs = np.asarray(Image.fromarray(voxels).quantize(256).convert("RGB"))
    ours = frames(preview(tmp_path, preset, "a.gif")).reshape(voxels.shape)
    assert np.mean((ours - voxels.astype(float)) ** 2) < np.mean((theirs - voxels.astype(float)) ** 2)


def test_gif_plays_inputs_side_by_side_and_in_step(tmp_path):
    short = np.arange(24, dtype=np.uint8).reshape(3, 2, 4)
    shown = frames(preview(tmp_path, NOISE, "a.gif", write_raw(tmp_path / "short.raw", short)))
    assert np.array_equal(shown[:, :, :37], grey(bake(tmp_path, NOISE, format="r8")))
    assert np.array_equal(shown[:, :2, -4:], grey(short.repeat(3, axis=0)))


def find(sheet, tile):
    """The one place of a grey tile on a sheet, as (y, x)."""
    height, width = tile.shape
    windows = np.lib.stride_tricks.sliding_window_view(sheet, tile.shape)
    likely = np.all([windows[..., y, x] == tile[y, x] for y in (0, height - 1) for x in (0, width - 1)], axis=0)
    (place,) = [(y, x) for y, x in np.argwhere(likely) if np.array_equal(windows[y, x], tile)]
    return place


def test_contact_sheet_has_the_middle_slice_of_each_seed_with_its_label(tmp_path):
    def cells(first, last):
        path = preview(tmp_path, NOISE, "a.png", "--seeds", f"{first}..{last}", "--set", "frequency=3")
        sheet = np.asarray(Image.open(path).convert("L"))
        for seed in range(first, last + 1):
            tile = bake(tmp_path, {**NOISE, "frequency": 3, "seed": seed}, format="r8")[4].repeat(3, 0).repeat(3, 1)
            y, x = find(sheet, tile)
            yield (y, x), sheet[y + 63 : y + 93, x : x + 111].tobytes()

    places, labels = zip(*cells(8, 12))
    assert list(places) == sorted(places) and len({x for _, x in places}) == 3
    assert len(set(labels)) == 5
    assert [label for _, label in cells(11, 12)] == list(labels[3:])


def test_contact_sheet_of_several_presets_and_the_last_seeds(tmp_path):
    other = write_json(tmp_path / ("é|{z}@" * 30 + ".json"), {"size": [1100, 40, 2], "noise": "value"})
    sheet = Image.open(preview(tmp_path, NOISE, "a.png", other, "--seeds", "4294967294..4294967295"))
    tile = bake(tmp_path, {**NOISE, "seed": 2**32 - 1}, format="r8")[4].repeat(3, 0).repeat(3, 1)
    assert find(np.asarray(sheet.convert("L")), tile)[1] > 367


def test_default_names(tmp_path):
    write_json(tmp_path / "presets" / "fog.json", NOISE)
    assert run("preview", "presets/fog.json", cwd=tmp_path).stdout == "out/fog.html\n"
    assert run("preview", "presets/fog.json", "--seeds=1..2", "-q", cwd=tmp_path).stdout == ""
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["fog-seeds.png", "fog.html"]


def test_page_of_seeds(tmp_path):
    entries = page_data(preview(tmp_path, NOISE, "a.html", "--seeds", "3..4"))["entries"]
    assert [entry["name"] for entry in entries] == ["noise (seed 3)", "noise (seed 4)"]
    assert np.array_equal(page_voxels(entries[1]["volume"])[..., 0], bake(tmp_path, {**NOISE, "seed": 4}, format="r8"))


@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 1, 2), (1, 1, 3), (1, 3, 1024), (1, 7, 439)])
def test_page_holds_any_number_of_bytes(tmp_path, shape):
    voxels = np.random.default_rng(3).integers(0, 256, shape, np.uint8)
    run("preview", write_raw(tmp_path / "a.raw", voxels), "-o", tmp_path / "a.html")
    assert np.array_equal(page_voxels(page_data(tmp_path / "a.html")["entries"][0]["volume"])[..., 0], voxels)


def test_page_shrinks_by_averaging_and_sums_up_the_whole(tmp_path):
    voxels = np.random.default_rng(2).uniform(-0.2, 1.1, (7, 5, 4100, 2)).astype("<f4")
    run("preview", write_raw(tmp_path / "a.raw", voxels), "-o", tmp_path / "a.html")
    volume = page_data(tmp_path / "a.html")["entries"][0]["volume"]
    assert (volume["size"], volume["fullSize"]) == ([1367, 2, 3], [4100, 5, 7])

    expected = voxels.astype(float)
    for axis, side in enumerate([3, 2, 1367]):
        owners = np.arange(voxels.shape[axis]) * side // voxels.shape[axis]
        expected = np.stack([expected.compress(owners == i, axis).mean(axis) for i in range(side)], axis)
    assert np.allclose(page_voxels(volume), expected, atol=1e-6)

    for summary, values in zip(volume["channels"], voxels.reshape(-1, 2).T.astype(float), strict=True):
        figures = [values.min(), values.mean(), values.max(), np.mean(values <= 0), np.mean(values >= 1)]
        assert [summary[key] for key in ("min", "mean", "max", "low", "high")] == pytest.approx(figures)
        assert summary["histogram"] == list(np.bincount((values.clip(0, 1) * 255 + 0.5).astype(int)))


@pytest.mark.skipif(SANITIZED, reason="sanitizers need more address space")
def test_a_large_volume_is_never_held_whole(tmp_path):
    preset = write_json(tmp_path / "a.json", {"size": [256, 256, 1024], "noise": "value", "format": "r32f"})
    limit = (160 << 20,) * 2
    run("preview", preset, "-j1", cwd=tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit))
    assert page_data(tmp_path / "out/a.html")["entries"][0]["volume"]["size"] == [86, 86, 342]


@pytest.mark.skipif(SANITIZED, reason="sanitizers need more address space")
def test_gif_with_too_little_memory_is_an_error(tmp_path):
    volume = write_raw(tmp_path / "a.raw", np.random.default_rng(4).integers(0, 256, (4, 600, 600), np.uint8))

    def status(mebibytes):
        limit = (mebibytes << 20,) * 2
        options = {"status": None, "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, limit)}
        return run("preview", volume, "-j1", "-o", tmp_path / "a.gif", **options).returncode

    assert status(64) == 4
    assert next(code for code in map(status, range(66, 200, 2)) if code != 4) == 0


@pytest.mark.parametrize("name, flags", [("a.html", []), ("a.gif", []), ("a.png", ["--seeds", "1..2"])])
def test_same_bytes_from_any_folder_and_thread_count(tmp_path, name, flags):
    loud = {**NOISE, "renormalize": False, "amplitude": 9, "colors": FIRE}
    one, two = (preview(tmp_path / str(threads), loud, name, "-j", threads, *flags) for threads in (1, 3))
    assert one.read_bytes() == two.read_bytes()


@pytest.mark.parametrize("output", ["a.html", "a.gif", "a.png"])
def test_flags_for_build_systems(tmp_path, output):
    write_json(tmp_path / "base.json", NOISE)
    write_json(tmp_path / "a.json", {"preset": "base.json"})

    def call(*flags, status=0):
        return run("preview", "a.json", "--seeds", "1..2", "-o", output, *flags, cwd=tmp_path, status=status)

    assert output in call("--check", status=1).stderr and not (tmp_path / output).exists()
    jobs = json.loads(call("--depfile", "a.d", "--report", "-").stdout)["jobs"]
    assert [job["input"] for job in jobs] == ["a.json", "a.json", output]
    assert (jobs[1]["size"], jobs[1]["channels"][0]["max"]) == (NOISE["size"], 1)
    assert jobs[2]["outputs"] == [{"path": output, "bytes": (tmp_path / output).stat().st_size, "written": True}]
    assert (tmp_path / "a.d").read_text().replace("\\\n", "").split()[:3] == [f"{output}:", "a.json", "base.json"]

    written = (tmp_path / output).stat()
    assert call("--check").stdout == call("--if-changed").stdout == ""
    for change in ("invert=true", "size=2", "size=40"):
        assert output in call("--check", "--set", change, status=1).stderr
    assert (tmp_path / output).stat().st_ino == written.st_ino


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        ("good.json -o a.jpg", 2, ".html"),
        ("good.json -o a.html -o a.gif", 2, "one file"),
        ("good.json -o a.png", 2, "--seeds"),
        ("good.json -o {z}.png --seeds 1..2", 2, "one file"),
        ("good.json --seeds 4", 2, "1..16"),
        ("good.json --seeds 5..4", 2, "1..16"),
        ("good.json --seeds 1..2x", 2, "1..16"),
        ("good.json --seeds 0..4294967295", 2, "limit of 256"),
        ("good.json --seeds 1..99999999999999999999999", 2, "at most 4294967295"),
        ("good.json good.json --seeds 1..200", 2, "limit of 256"),
        ("good.json --set seed --watch", 2, "seed"),
        ("good.json --check --watch", 2, "--watch"),
        ("nan.raw --seeds 1..2", 2, "needs a preset"),
        ("nan.raw", 3, "nan.raw"),
        ("good.json bad.json", 3, "octaves"),
        ("good.json --set renormalize=false --set amplitude=9 --strict", 3, "[clipping]"),
        ("missing.json", 4, "missing.json"),
        ("good.json -o good.json/a.gif", 4, "good.json"),
        ("good.json -o good.json/a.html --watch", 4, "good.json"),
    ],
)
def test_refusals_write_nothing(tmp_path, arguments, status, message):
    write_json(tmp_path / "good.json", NOISE)
    write_json(tmp_path / "bad.json", {**NOISE, "octavs": 2})
    write_raw(tmp_path / "nan.raw", np.full((2, 2, 2), np.nan, "<f4"))
    before = set(tmp_path.iterdir())
    assert message in run("preview", *arguments.split(), cwd=tmp_path, status=status).stderr
    assert set(tmp_path.iterdir()) == before


def test_an_error_of_all_seeds_is_printed_once(tmp_path):
    preset = write_json(tmp_path / "bad.json", {**NOISE, "octavs": 2})
    assert len(run("preview", preset, "--seeds", "1..9", cwd=tmp_path, status=3).stderr.splitlines()) == 1
