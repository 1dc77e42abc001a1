"""What a volume holds: the description travels through every file and command, and each step follows it."""

import json

import numpy as np
import pytest
from PIL import Image

from support import SANITIZED, PRESETS, baker, blocks, foreign, light, read_raw, run, write_json, write_raw
from support.containers import read_asset, read_ktx2, read_levels, read_pictures, read_png
from support.preview import page_data, page_voxels

pytestmark = pytest.mark.usefixtures("in_folder")

NOISE = {"size": [16, 8, 4], "tile": "xz", "noise": "perlin", "frequency": 2}
RAMP = [[0, "#0040ff00"], [0.5, "#ff200080"], [1, "#ffffc0"]]
CONTENTS = {
    "data": NOISE,
    "color": NOISE | {"colors": RAMP},
    "normal": NOISE | {"vector": "normal", "strength": 0.3},
    "vector": NOISE | {"vector": "curl"},
}
EXTENSIONS = ["ktx2", "ktx", "dds", "asset", "png", "raw"]


def described(*paths):
    return json.loads(run("info", *paths, "--json").stdout)


def meaning(voxels, content, is_texture):
    """What a shader gets from stored samples: linear light, or signed components."""
    values = light.unit(voxels)
    if content == "color" and (voxels.dtype == "u1" or not is_texture):
        values[..., :3] = light.decode(values[..., :3])
    if content in ("normal", "vector") and voxels.dtype.kind == "u":
        values[..., :3] = values[..., :3] * 2 - 1
    return values


def as_floats(folder, path, content):
    run("convert", path, "-o", "floats.ktx2", "--as", "3d", "--format", "r32f" if content == "data" else "rgba32f")
    return read_levels(folder / "floats.ktx2")[0]


@pytest.mark.parametrize("bits", ["8", "16f"])
@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("content", CONTENTS)
def test_the_description_and_the_values_travel(tmp_path, content, extension, bits):
    name, channels = f"v.{extension}", "r" if content == "data" else "rgba"
    write_json(tmp_path / "p.json", CONTENTS[content])
    run("bake", "p.json", "-o", "typed.raw", "--format", channels + "32f")
    run("bake", "p.json", "-o", name, "--format", channels + bits)
    expected = meaning(read_raw(tmp_path / "typed.raw"), content, is_texture=False)
    flipped = expected[:, ::-1] * ([1, -1, 1, 1] if content == "vector" else 1)
    step = 0.005 if bits == "8" else 0.001

    others = [f"c.{other}" for other in EXTENSIONS]
    run("convert", name, *(word for other in others for word in ("-o", other)))
    run("combine", name, name, "--mode", "lighten", "-o", "combined.ktx2")
    run("convert", name, "--flip-y", "-o", "flipped.dds")
    run("convert", "flipped.dds", "--flip-y", "-o", "back.ktx")
    paths = [name, *others, "combined.ktx2", "back.ktx", "flipped.dds"]
    for path, about in zip(paths, described(*paths), strict=True):
        is_flipped = path == "flipped.dds"
        assert (about["content"], about["tile"], about["flip_y"]) == (content, [True, False, True], is_flipped), path
        assert np.abs(as_floats(tmp_path, path, content) - (flipped if is_flipped else expected)).max() < step, path

    run("preview", name, "-o", "page.html")
    volume = page_data(tmp_path / "page.html")["entries"][0]["volume"]
    assert volume["content"] == content
    shown = meaning(page_voxels(volume), content, is_texture=volume["linear"])
    assert np.abs(shown - expected[..., : shown.shape[3]]).max() < step


@pytest.mark.skipif(SANITIZED, reason="a library with a sanitizer cannot be loaded into Python")
def test_the_library_says_the_content_and_keeps_a_colour_as_typed():
    for number, preset in enumerate(CONTENTS.values()):
        with baker.preset(preset) as handle:
            assert baker.library().nb_preset_content(handle) == number
    with baker.preset(NOISE | {"colors": [[0, "#808080"], [1, "#808080"]]}) as handle:
        assert baker.bake(handle, format="rgba32f")[0, 0, 0, 0] == pytest.approx(128 / 255)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_premultiplied_colour_is_never_multiplied_twice(tmp_path, extension):
    write_json(tmp_path / "p.json", CONTENTS["color"])
    run("bake", "p.json", "-o", f"v.{extension}", "-o", "once.ktx2", "--premultiply")
    run("convert", f"v.{extension}", "-o", "again.ktx2", "--premultiply")
    assert described(f"v.{extension}")[0]["premultiplied"]
    assert (tmp_path / "again.ktx2").read_bytes() == (tmp_path / "once.ktx2").read_bytes()


def test_a_plain_tiling_volume_has_no_label(tmp_path):
    run("bake", write_json(tmp_path / "p.json", NOISE | {"tile": True}), "-o", "v.ktx2", "-o", "v.raw")
    assert "noisebake" not in read_ktx2(tmp_path / "v.ktx2")[0]["keys"]
    assert json.loads((tmp_path / "v.raw.json").read_text()) == {"size": [16, 8, 4], "format": "r8"}


def test_srgb_and_the_content_key_overrule_the_form(tmp_path):
    write_json(tmp_path / "color.json", CONTENTS["color"])
    write_json(tmp_path / "channels.json", {"size": 4, "channels": [0.5, 0.25, 1], "content": "color"})
    run("bake", "color.json", "-o", "a.ktx2", "--srgb=false")
    run("convert", "a.ktx2", "-o", "b.ktx2", "--srgb")
    run("bake", "channels.json", "-o", "c.ktx2")
    assert [read_ktx2(tmp_path / f"{name}.ktx2")[0]["format"] for name in "abc"] == [37, 43, 43]
    assert (read_levels(tmp_path / "a.ktx2")[0] == read_levels(tmp_path / "b.ktx2")[0]).all()


SHIPPED = sorted(path.stem for path in PRESETS.glob("*.json") if "schema" not in path.name)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_presets_asset_shows_what_its_png_shows(tmp_path, name):
    flags = ["--set", "size=16x16x4", "--as", "2d", "--layout", "grid", "--format", "rgba8", "--sidecar", "unity"]
    run("bake", PRESETS / f"{name}.json", "-o", "v.asset", "-o", "v.png", *flags)
    header, (level,) = read_asset(tmp_path / "v.asset")
    in_unity, from_png = level[0, ::-1].astype(int), read_png(tmp_path / "v.png").astype(int)
    content = described("v.png")[0]["content"]
    if content == "vector":  # its y points the other way where the rows do
        in_unity[..., 1] = 255 - in_unity[..., 1]
    assert (in_unity[..., : from_png.shape[2]] == from_png).all()
    is_srgb = str(int(content == "color"))
    assert header["m_ColorSpace"] == is_srgb and f"sRGBTexture: {is_srgb}" in (tmp_path / "v.png.meta").read_text()
    assert header["m_IsReadable"] == "0"


@pytest.mark.parametrize("flags", [[], ["--flip-y"]])
def test_a_normal_map_keeps_its_green_in_an_asset(tmp_path, flags):
    hill = {"size": [8, 8, 1], "shape": "sphere", "axes": "xy", "vector": "normal", "strength": 0.5}
    run("bake", write_json(tmp_path / "hill.json", hill), "-o", "h.asset", *flags)
    header, (level,) = read_asset(tmp_path / "h.asset")
    assert header["class"] == "Texture2D" and list(level[0, :, 3, 1]) == [67, 34, 37, 75, 180, 218, 221, 188]


def mean_light(voxels, is_premultiplied):
    values = meaning(voxels, "color", is_texture=True)
    return (values[..., :3] * (1 if is_premultiplied else values[..., 3:])).mean(axis=(0, 1, 2))


@pytest.mark.parametrize("premultiply", [False, True])
@pytest.mark.parametrize("flags", ["--as 3d", "--as array", "--as 2d", "--as 3d --format rgba16f"])
def test_mips_and_resizing_keep_a_colours_light(tmp_path, flags, premultiply):
    flags = [*flags.split(), f"--premultiply={str(premultiply).lower()}"]
    ramp = [[0.3, "#00f0"], [0.5, "#400"], [0.7, "#ffd"]]
    write_json(tmp_path / "p.json", {"size": [48, 40, 8], "noise": "value", "frequency": 12, "colors": ramp})
    run("bake", "p.json", "-o", "v.ktx2", "--mips", *flags)
    first, *smaller = read_levels(tmp_path / "v.ktx2")
    assert smaller[-1].shape[1:3] == (1, 1)
    for size in "12x10x4", "7x9x3", "96x50x8":
        run("convert", "p.json", "--size", size, "-o", "resized.ktx2", *flags)
        smaller += read_levels(tmp_path / "resized.ktx2")
    for level in smaller:
        assert mean_light(level, premultiply) == pytest.approx(mean_light(first, premultiply), rel=0.02)


@pytest.mark.parametrize("name, tolerance", [("rgba8", 0.007), ("rgba32f", 1e-6)])
def test_mips_and_resizing_keep_normals_at_unit_length(tmp_path, name, tolerance):
    write_json(tmp_path / "p.json", {"size": [32, 32, 2], "noise": "perlin", "frequency": 6, "vector": "normal"})
    run("bake", "p.json", "-o", "v.ktx2", "--mips", "--format", name)
    levels = read_levels(tmp_path / "v.ktx2")
    for size in "5x7x1", "50x64x3":
        run("convert", "v.ktx2", "--size", size, "-o", "resized.ktx2")
        levels += read_levels(tmp_path / "resized.ktx2")
    for level in levels:
        assert np.linalg.norm(meaning(level, "normal", True)[..., :3], axis=3) == pytest.approx(1, abs=tolerance)


def test_black_and_white_average_to_half_the_light(tmp_path):
    voxels = np.full((1, 4, 4, 4), 255, "u1")
    voxels[0, ..., :3] = (np.indices((4, 4)).sum(axis=0) % 2 * 255)[..., None]
    run("convert", write_raw(tmp_path / "checker.raw", voxels), "--srgb", "--mips", "-o", "v.ktx2")
    assert (read_levels(tmp_path / "v.ktx2")[1] == [188, 188, 188, 255]).all()
    edge = {"size": [2, 1, 1], "tile": False, "shape": "ramp", "axes": "x", "colors": [[0, "#fff0"], [1, "#fff"]]}
    run("bake", write_json(tmp_path / "edge.json", edge), "--mips", "--premultiply", "-o", "v.ktx2")
    assert (read_levels(tmp_path / "v.ktx2")[1] == [188, 188, 188, 128]).all()


def test_premultiplying_comes_before_resizing(tmp_path):
    voxels = np.zeros((1, 2, 12, 4), "u1")
    voxels[:, :, 3:9] = 255
    run("convert", write_raw(tmp_path / "v.raw", voxels), "--size", "6x1x1", "--premultiply", "-o", "small.raw")
    assert read_raw(tmp_path / "small.raw")[0, 0].tolist() == [[value] * 4 for value in (0, 128, 255, 255, 128, 0)]


@pytest.mark.parametrize("source", ["p.json", *(f"v.{extension}" for extension in EXTENSIONS), "unsaid.raw"])
def test_stretching_repeats_the_border_of_what_does_not_tile(tmp_path, source):
    write_json(tmp_path / "p.json", {"size": [4, 1, 1], "shape": "ramp", "axes": "x", "tile": False})
    run("bake", "p.json", *(word for extension in EXTENSIONS for word in ("-o", f"v.{extension}")))
    write_raw(tmp_path / "unsaid.raw", read_raw(tmp_path / "v.raw"))
    run("convert", source, "--size", "16x1x1", "-o", "long.raw")
    expected = np.interp((np.arange(16) + 0.5) / 4 - 0.5, range(4), [0, 85, 170, 255])
    assert np.abs(read_raw(tmp_path / "long.raw").ravel() - expected).max() <= 0.5


def test_stretching_wraps_where_a_file_that_does_not_say_has_no_seam(tmp_path):
    wave = np.sin(np.arange(8) * np.pi / 4, dtype="<f4")
    run("convert", write_raw(tmp_path / "v.raw", wave.reshape(1, 1, 8)), "--size", "16x1x1", "-o", "long.raw")
    expected = np.interp((np.arange(16) + 0.5) / 2 - 0.5, range(8), wave, period=8)
    assert read_raw(tmp_path / "long.raw").ravel() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "mode, blend", [("darken", np.minimum), ("add", np.add), ("subtract", np.subtract), ("multiply", np.multiply)]
)
def test_two_float_layers_are_blended_without_clamping(tmp_path, mode, blend):
    base, top = np.random.default_rng(1).uniform(-3, 3, (2, 4, 4, 4)).astype("<f4")
    layers = write_raw(tmp_path / "a.raw", base), write_raw(tmp_path / "b.raw", top)
    run("combine", *layers, "--mode", mode, "-o", "v.raw", "--strict")
    assert read_raw(tmp_path / "v.raw")[..., 0] == pytest.approx(blend(base, top), abs=1e-6)


@pytest.mark.parametrize("target", ["ktx2", "ktx", "dds"])
@pytest.mark.parametrize("codec", blocks.CODECS)
def test_convert_copies_blocks_and_keeps_the_kind(tmp_path, codec, target):
    size = (8, 12, 3)
    (tmp_path / "in.ktx2").write_bytes(blocks.files(codec, size)[f"{codec}-array.ktx2"])
    run("convert", "in.ktx2", "-o", f"v.{target}")
    data = blocks.random_blocks(codec, size).tobytes()
    assert (tmp_path / f"v.{target}").read_bytes().endswith(data)
    (about,) = described(f"v.{target}")
    assert (about["block_format"], about["as"]) == (codec, "array")
    run("convert", f"v.{target}", "-o", "v.raw")
    assert np.abs(read_raw(tmp_path / "v.raw") - blocks.decode(codec, size, data).astype(int)).max() <= 1


def test_convert_keeps_a_flipbook_with_its_mips_unless_a_flag_says_otherwise(tmp_path):
    write_json(tmp_path / "p.json", CONTENTS["color"])
    run("bake", "p.json", "-o", "v.ktx2", "-o", "v.dds", "--as", "2d", "--columns", 4, "--mips", "--format", "bc7")
    run("convert", "v.ktx2", "-o", "same.dds")
    assert (tmp_path / "same.dds").read_bytes() == (tmp_path / "v.dds").read_bytes()
    run("convert", "v.ktx2", "-o", "plain.dds", "--as", "3d", "--mips=false", "--format", "rgba8")
    assert [level.shape for level in read_pictures(tmp_path / "plain.dds")] == [(4, 8, 16, 4)]


def test_an_asset_from_another_tool_is_copied_as_it_is_stored(tmp_path):
    voxels = np.arange(32, dtype="u1").reshape(2, 4, 4, 1)
    (tmp_path / "theirs.asset").write_bytes(foreign.asset(5, (4, 4, 2), voxels.tobytes()))
    run("convert", "theirs.asset", "-o", "v.asset", "-o", "v.raw")
    assert (read_levels(tmp_path / "v.asset")[0] == voxels).all() and (read_raw(tmp_path / "v.raw") == voxels).all()


def warnings_of(*arguments):
    return run(*arguments).stderr


def test_a_logo_whose_shape_is_in_alpha_is_pointed_to_channel(tmp_path):
    logo = np.full((16, 16, 4), 255, "u1")
    logo[..., 3] = np.pad(np.full((8, 8), 255), 4)
    Image.fromarray(logo).save(tmp_path / "logo.png")
    write_json(tmp_path / "p.json", {"size": [16, 16, 1], "file": "logo.png"})
    told = warnings_of("bake", "p.json")
    assert '"channel"' in told and "[flat]" in told
    run("bake", "p.json", "--set", "channel=a", "--strict")


def test_a_range_that_runs_past_the_colours_is_warned_of(tmp_path):
    write_json(tmp_path / "p.json", CONTENTS["color"])
    run("bake", "p.json", "--strict")
    assert '"range"' in warnings_of("bake", "p.json", "--set", "range=[0,8]")


def test_grey_beside_alpha_is_no_mistake(tmp_path):
    grey, other = {"noise": "perlin", "seed": 1}, {"noise": "perlin", "seed": 2}
    run("bake", write_json(tmp_path / "p.json", {"size": 16, "channels": [grey, grey, grey, other]}), "--strict")
    write_json(tmp_path / "p.json", {"size": 16, "channels": [grey, grey, other, other]})
    assert "[same-channels]" in warnings_of("bake", "p.json")


def test_combine_advises_no_key_of_a_preset(tmp_path):
    signed = np.random.default_rng(1).uniform(-1, 2, (8, 8, 8)).astype("<f4")
    layers = write_raw(tmp_path / "a.raw", signed), write_raw(tmp_path / "b.raw", np.full((8, 8, 8), 200, "u1"))
    told = warnings_of("combine", *layers, "--mode", "screen", "-o", "v.raw")
    assert "[clipping]" in told and "renormalize" not in told
