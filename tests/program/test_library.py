"""The presets in presets/ keep the promises of their comments, and the gallery shows them as they are."""

import itertools
import json
import re

import numpy as np
import pytest
from PIL import Image
from support import PRESETS, ROOT, SANITIZED, bake, isas, read_raw, run
from support.noise import sample, seam

NAMES = sorted(path.stem for path in PRESETS.glob("*.json"))
GALLERY = ROOT / "docs/gallery.md"


def path_of(name):
    return PRESETS / f"{name}.json"


def setting(name, key, default=None):
    """A top-level key, which may come from the preset that this one includes."""
    preset = json.loads(path_of(name).read_text())
    if key not in preset and "preset" in preset:
        return setting(preset["preset"].removesuffix(".json"), key, default)
    return preset.get(key, default)


def tiled_axes(name):
    tile = setting(name, "tile", True)
    return {True: "xyz", False: ""}.get(tile, tile)


def stored(folder, name, *flags):
    """The voxels in the preset's own format, indexed [z, y, x, channel]."""
    assert run("bake", path_of(name), "-o", folder / "stored.raw", "--strict", *flags).stderr == ""
    return read_raw(folder / "stored.raw")


def resized(size):
    return "--set", f"size={json.dumps(size)}"


@pytest.mark.parametrize("name", NAMES)
def test_the_comment_gives_a_purpose_a_knob_and_the_tiled_axes(name):
    purpose, knob, tiling = re.split(r"(?<=\.) ", json.loads(path_of(name).read_text())["comment"])
    keys = json.loads((PRESETS / "schema/preset.schema.json").read_text())["definitions"]
    knobs = {key.partition(".")[2] for key in keys} if name == "shield-mobile" else setting(name, "params").keys()
    assert set(re.findall(r"[\w-]+", knob)) & knobs
    assert tiling.startswith("Tiles on ")
    assert "".join(re.findall(r"\b[xyz]\b", tiling)) == tiled_axes(name)


@pytest.mark.parametrize("name", NAMES)
def test_it_bakes_reproducibly_without_a_warning_or_a_seam(tmp_path, name):
    voxels = stored(tmp_path, name)
    assert voxels[..., 0].std() > 0
    if not SANITIZED:  # which is slow, and meets every instruction set at the smaller size below
        assert stored(tmp_path, name, "-j", 3, "--isa", "baseline").tobytes() == voxels.tobytes()
    for axis in tiled_axes(name):
        # The wrapping step is one of many like it, and may happen to be the largest by a little.
        for channel in range(voxels.shape[3]):
            assert seam(voxels[..., channel], "xyz".index(axis)) < 1.1, (axis, channel)


@pytest.mark.parametrize("name", NAMES)
def test_it_has_a_few_params_and_both_ends_of_each_change_the_picture(tmp_path, name):
    params = setting(name, "params")
    assert 2 <= len(params) <= 5
    small = () if name == "blue-noise" else (*resized([40, 40, 16]), "--no-warn", "aliasing")

    def picture(*flags):
        run("bake", path_of(name), "-o", tmp_path / "p.raw", *small, *flags)
        return (tmp_path / "p.raw").read_bytes()

    plain = picture()
    for key, param in params.items():
        assert param["comment"]
        if isinstance(param["value"], str):
            ends = {"#ff0000"}
        else:
            assert param["min"] <= param["value"] <= param["max"]
            ends = {param["min"], param["max"]} - {param["value"]}
        for end in ends - {256}:  # the widest blue noise takes seconds
            assert picture("--set", f"params.{key}={end}") != plain, (key, end)


def test_the_same_measure_finds_the_seams_of_an_untiled_bake(tmp_path):
    fog = stored(tmp_path, "fog", "--set", "tile=false")[..., 0]
    assert min(seam(fog, axis) for axis in range(3)) > 2


@pytest.mark.parametrize("name", NAMES)
def test_threads_and_instruction_sets_change_no_bit(tmp_path, name):
    """In floats, which hide nothing, and at a size of several bricks that no vector width divides."""
    flags = (*resized([131, 35, 19]), "--no-warn", "aliasing", "--format", "rgba32f")
    ways = [("-j", 1, "--isa", isa) for isa in isas()] + [("-j", threads) for threads in (2, 7)]
    assert len({stored(tmp_path, name, *flags, *way).tobytes() for way in ways}) == 1


def test_the_mobile_shield_is_one_line_and_the_same_picture(tmp_path):
    assert len(path_of("shield-mobile").read_text().splitlines()) == 1
    halved = stored(tmp_path, "shield").reshape(64, 2, 64, 2, 64, 2).mean((1, 3, 5))
    assert np.corrcoef(halved.ravel(), stored(tmp_path, "shield-mobile").ravel())[0, 1] > 0.98


@pytest.mark.parametrize("flags", [(), ("--set", "seed=7", *resized([40, 33, 21]), "--no-warn", "aliasing")])
def test_the_smoke_puff_is_zero_at_every_border(tmp_path, flags):
    puff = bake(tmp_path, path_of("smoke-puff"), *flags)
    assert puff.max() == 1 and puff.mean() > 0.05
    for axis in range(3):
        assert not puff.take([0, -1], axis).any()


def test_fire_is_solid_in_the_bottom_row_and_gone_in_the_top_one(tmp_path):
    alpha = stored(tmp_path, "fire")[..., 3]
    assert not alpha[:, 0].any()
    assert alpha[:, -1].mean() > 250


def test_fire_rises(tmp_path):
    heat = stored(tmp_path, "fire")[..., 1].astype("f4")
    heat -= heat.mean((0, 2), keepdims=True)
    likeness = {rows: (heat[:-1, 40:200] * heat[1:, 40 + rows : 200 + rows]).mean() for rows in range(-16, 17, 2)}
    assert max(likeness, key=likeness.get) <= -6


def test_lightning_flickers(tmp_path):
    """The light in a quarter of the picture jumps from one slice to the next."""
    light = stored(tmp_path, "lightning")[..., 3].reshape(-1, 2, 128, 2, 128).mean((2, 4))
    assert (np.abs(np.diff(light, axis=0)).max(0) > 0.3 * light.mean()).all()


def test_the_explosion_grows_and_burns_out(tmp_path):
    red, _, blue, alpha = np.moveaxis(stored(tmp_path, "explosion") / 255, 3, 0)
    area, flames = alpha.mean((1, 2)), (alpha * (red - blue)).mean((1, 2))
    assert area[0] < 0.02 and area.max() > 0.3 and area[-1] < 0.01
    assert flames.argmax() < 24 and flames[48:].max() < 0.02 * flames.max()


@pytest.mark.parametrize("name", ["explosion", "shockwave", "portal", "shield-impact", "sparks", "slash", "flare"])
def test_a_sprite_is_clear_at_its_edges(tmp_path, name):
    alpha = stored(tmp_path, name)[..., 3]
    assert max(alpha[:, [0, -1]].max(), alpha[:, :, [0, -1]].max()) <= 1


@pytest.mark.parametrize("name", ["explosion", "shockwave", "shield-impact", "sparks", "slash"])
def test_an_effect_that_plays_once_ends_clear(tmp_path, name):
    assert stored(tmp_path, name)[-1, ..., 3].max() <= 2


def test_the_explosion_rises(tmp_path):
    rows = stored(tmp_path, "explosion")[[8, 48], ..., 3].sum(2)
    early, late = (rows * np.arange(128)).sum(1) / rows.sum(1)
    assert late < early - 8


@pytest.mark.skipif(SANITIZED, reason="it is slow, and smaller tests take the same paths")
def test_every_preset_bakes_its_own_outputs_without_a_warning(tmp_path):
    assert run("bake", PRESETS, "--out-dir", tmp_path, "--strict").stderr == ""
    assert {f"{name}.{extension}" for name in NAMES for extension in ("ktx2", "png")} <= {
        path.name for path in tmp_path.iterdir()
    }


def test_dissolve_removes_the_share_t(tmp_path):
    mask = stored(tmp_path, "dissolve")
    counts = np.bincount(mask.ravel(), minlength=256)
    for t in np.linspace(0, 1, 101):
        assert counts[np.arange(256) / 255 < t].sum() / mask.size == pytest.approx(t, abs=0.01)


@pytest.mark.parametrize("size", [[64, 64, 64], [64, 64, 16]])
def test_curl_has_no_divergence_beyond_the_rounding_of_halves(tmp_path, size):
    halves = stored(tmp_path, "curl", *resized(size), "--no-warn", "aliasing")
    assert halves.dtype == "<f2" and halves.shape[3] == 4
    assert np.abs(halves[..., :3]).max() == 1
    divergence = rounding = stretch = 0
    for axis, side in enumerate(size):
        after, before = (np.roll(halves[..., axis], shift, 2 - axis) for shift in (-1, 1))
        derivative = (after.astype("f8") - before) * side / 2
        divergence, stretch = divergence + derivative, stretch + np.abs(derivative)
        # Half a step of each half, and a little for the floats that they came from.
        rounding = rounding + sum(np.spacing(np.abs(h)).astype("f8") / 2 + 2e-7 for h in (after, before)) * side / 2
    assert (np.abs(divergence) <= rounding).all()
    assert stretch.mean() > 100 * rounding.mean()


# For each channel: the frequencies of its Worley octaves, and those of the Perlin noise that is screened with them.
CLOUDS = {
    "cloud-shape": (128, [((8, 32, 56), (8, 16, 32)), ((8, 16, 32), ()), ((16, 32, 64), ()), ((32, 64), ())]),
    "cloud-detail": (32, [((2, 4, 8), ()), ((4, 8, 16), ()), ((8, 16), ())]),
}
WORLEY_WEIGHTS = {3: (0.625, 0.25, 0.125), 2: (0.75, 0.25)}


def lone_octaves(folder, noise, seed, frequencies, points):
    """Each octave alone, in [-1, 1], from the point sampler. An octave's place in its list is part of its seed."""
    for index in range(len(frequencies)):
        octaves = [{"frequency": f, "amplitude": 0.5 * (i == index)} for i, f in enumerate(frequencies)]
        yield 4 * sample(folder, {"noise": noise, "seed": seed, "octaves": octaves}, points).astype("f8") - 2


@pytest.mark.parametrize("name", CLOUDS)
def test_the_clouds_follow_the_usual_recipe(tmp_path, name):
    side, recipes = CLOUDS[name]
    voxels = stored(tmp_path, name)
    assert voxels.shape == (side, side, side, 4) and voxels.dtype == "u1"
    where = np.random.default_rng(0).integers(side, size=(3, 5000))
    points = (where[::-1].T + 0.5) / side
    for channel, (field, (worley, perlin)) in enumerate(zip(setting(name, "channels"), recipes, strict=True)):
        seed = field.get("top", field)["seed"]
        distances = [(n + 1) / 2 for n in lone_octaves(tmp_path, "worley", seed, worley, points)]
        expected = sum(weight * (1 - d**2) for weight, d in zip(WORLEY_WEIGHTS[len(worley)], distances))
        if perlin:
            octaves = lone_octaves(tmp_path, "perlin", field["base"]["seed"], perlin, points)
            total = sum(n / 2**i for i, n in enumerate(octaves))
            expected = 1 - (1 - np.clip(0.5 + 0.5 * total, 0, 1)) * (1 - expected)
            plain = ("--set", "channels.0.renormalize=false", "--set", "params.contrast=1")
            red = bake(tmp_path, path_of(name), *plain, format="rgba32f")[..., 0]
            expected = ((expected - red.min()) / np.ptp(red)) ** setting(name, "params")["contrast"]["value"]
            assert np.percentile(voxels[..., 0], 1) < 64 and np.percentile(voxels[..., 0], 99) > 192

        assert np.abs(voxels[(*where, channel)] - 255 * expected).max() < 0.51, "RGBA"[channel]


def test_the_cloud_channels_are_uncorrelated(tmp_path):
    """Chance leaves about one over the root of the cell count, and cloud-detail's R has only 8 large cells."""
    channels = {}
    for name, (_, recipes) in CLOUDS.items():
        voxels = stored(tmp_path, name, *resized(48), "--no-warn", "aliasing")
        channels |= {(name, "RGBA"[i]): (voxels[..., i].ravel(), worley[0]) for i, (worley, _) in enumerate(recipes)}
    for a, b in itertools.combinations(channels, 2):
        (first, first_cells), (second, second_cells) = channels[a], channels[b]
        assert abs(np.corrcoef(first, second)[0, 1]) < max(first_cells, second_cells) ** -1.5 + 0.02, (a, b)


@pytest.mark.parametrize("name", NAMES)
def test_the_gallery_shows_it_with_its_params(name):
    _, found, rest = GALLERY.read_text(encoding="utf-8").partition(f"(images/preset-{name}.webp)")
    assert found, "give it a section in docs/gallery.md"
    listed = re.findall(r"`([\w-]+)`", rest.partition("\n\n")[0])
    assert listed == list(json.loads(path_of(name).read_text()).get("params", {})), "run `make gallery`"


def test_the_gallery_shows_every_picture_and_they_stay_small():
    shown = {GALLERY.parent / link for link in re.findall(r"\((images/.*?)\)", GALLERY.read_text(encoding="utf-8"))}
    images = GALLERY.parent / "images"
    assert shown == {*images.glob("preset-*"), *images.glob("key-*")}
    assert sum(path.stat().st_size for path in shown) < 4_000_000


def test_the_animation_loops_without_a_jump():
    with Image.open(GALLERY.parent / "images/effects.webp") as animation:
        assert animation.info["loop"] == 0
        frames = [animation.seek(frame) or np.asarray(animation.convert("L")) for frame in range(animation.n_frames)]
    assert 0 < seam(np.stack(frames), 2) < 1.1
