"""Flipbooks, arrays and premultiplied colour, as readers that share nothing with the program see them."""

import struct

import numpy as np
import pytest
import yaml
from PIL import Image

from support import FORMATS, bake, read_raw, run, write_json
from support.containers import (
    TEXTURES,
    box_filter,
    convert,
    random_volume,
    read_asset,
    read_dds,
    read_ktx,
    read_ktx2,
    read_pictures,
    same_bits,
)
from support.foreign import sheet


def shrink_slices(voxels):
    return np.concatenate([box_filter(picture[None]) for picture in voxels])


@pytest.mark.parametrize(
    "flags, columns", [([], 2), (["--layout=strip"], 6), (["--layout=column"], 1), (["--columns=3"], 3)]
)
@pytest.mark.parametrize("name", ["r8", "rgba8"])
def test_a_flipbooks_frames_are_the_slices_in_every_container(tmp_path, name, flags, columns):
    voxels = random_volume(name, (7, 5, 6))
    convert(tmp_path, voxels, f"v.png v.raw {TEXTURES}", "--as=2d", *flags)
    convert(tmp_path, voxels, "zstd.ktx2", "--as=2d", "--compress=zstd", *flags)
    expected = sheet(voxels, columns)[None]
    assert np.array_equal(np.atleast_3d(Image.open(tmp_path / "v.png")), expected[0])
    assert same_bits(read_raw(tmp_path / "v.raw"), expected)
    for file in [*TEXTURES.split(), "zstd.ktx2"]:
        assert same_bits(read_pictures(tmp_path / file)[0], expected), file


@pytest.mark.parametrize("name", FORMATS)
def test_a_unity_texture_2d_names_every_format(tmp_path, name):
    voxels = random_volume(name, (3, 2, 1))
    convert(tmp_path, voxels, "v.asset", "--as=2d")
    assert same_bits(read_pictures(tmp_path / "v.asset")[0], voxels)


@pytest.mark.parametrize("size, count", [((16, 16), 5), ((24, 8), 4), ((12, 20), 3), ((7, 8), 1)])
def test_a_black_frame_stays_black_beside_a_white_one(tmp_path, size, count):
    shades = np.array([0, 255, 0, 255, 0, 255], "u1").reshape(6, 1, 1, 1)
    convert(tmp_path, shades * np.ones((6, *size[::-1], 1), "u1"), TEXTURES, "--as=2d", "--columns=3", "--mips")
    for file in TEXTURES.split():
        levels = read_pictures(tmp_path / file)
        assert levels[-1].shape == (1, 1, 1, 1)
        for above, image in zip(levels[count - 1 :], levels[count:]):
            assert np.abs(image - box_filter(above)).max() <= 1
        for level, image in enumerate(levels[:count]):
            assert np.array_equal(image[0], sheet(shades * np.ones((6, size[1] >> level, size[0] >> level, 1)), 3))


def test_frames_that_mix_early_get_a_warning(tmp_path):
    def warns(side, depth=4):
        return (
            "[few-mips]" in convert(tmp_path, np.zeros((depth, side, side), "u1"), "v.dds", "--as=2d", "--mips").stderr
        )

    assert [warns(32), warns(24), warns(50), warns(7), warns(50, depth=1)] == [False, False, True, True, False]


@pytest.mark.parametrize(
    "kind, size", [("array", (7, 5, 9)), ("array", (8, 4, 1)), ("2d", (8, 4, 6)), ("2d", (7, 5, 1))]
)
def test_each_slice_has_mips_of_its_own(tmp_path, kind, size):
    voxels = np.random.default_rng(2).random((*size[::-1], 2), "f4")
    convert(tmp_path, voxels, TEXTURES, "--as", kind, "--mips", *["--layout=strip"] * (kind == "2d"))
    chains = [read_pictures(tmp_path / file) for file in TEXTURES.split()]
    sheet_size = (size[0] * size[2], size[1]) if kind == "2d" else size[:2]
    assert len(chains[0]) == max(sheet_size).bit_length()
    for first, *others in zip(*chains, strict=True):
        assert all(same_bits(first, other) for other in others)
        if kind == "2d" and voxels.shape[2] == 1:
            voxels = sheet(voxels, len(voxels))[None]  # frames of one pixel can only shrink together
        np.testing.assert_allclose(first, sheet(voxels, len(voxels))[None] if kind == "2d" else voxels, atol=3e-7)
        voxels = shrink_slices(voxels)


@pytest.mark.parametrize(
    "kind, ktx, orientations, dds, unity",
    [
        ("3d", (4, 0), (b"rdi\0", b"S=r,T=d,R=i\0"), (4, 1, 0x1008, 0x200000), ("Texture3D", 117)),
        ("2d", (0, 0), (b"rd\0", b"S=r,T=d\0"), (3, 1, 0x1000, 0), ("Texture2D", 28)),
        ("array", (0, 4), (b"rd\0", b"S=r,T=d\0"), (3, 4, 0x1000, 0), ("Texture2DArray", 187)),
    ],
)
def test_headers_tell_the_kind(tmp_path, kind, ktx, orientations, dds, unity):
    voxels = random_volume("r8", (6, 5, 4))
    convert(tmp_path, voxels, TEXTURES, "--as", kind, "--sidecar=unity")
    convert(tmp_path, voxels, "up.ktx2 up.ktx", "--as", kind, "--flip-y")
    for extension, read, orientation in zip(("ktx2", "ktx"), (read_ktx2, read_ktx), orientations):
        header, _ = read(tmp_path / f"v.{extension}")
        assert (header["depth"], header["layers"]) == ktx and list(header["keys"]) == sorted(header["keys"])
        assert header["keys"]["KTXorientation"] == orientation
        assert header["keys"].get("noisebake") == (b"size=6x5x4\0" if kind == "2d" else None)
        assert read(tmp_path / f"up.{extension}")[0]["keys"]["KTXorientation"] == orientation.replace(b"d", b"u")

    header, _ = read_dds(tmp_path / "v.dds")
    assert (header["dimension"], header["array_size"], header["caps"], header["caps2"]) == dds
    assert bool(header["flags"] & 0x800000) == (kind == "3d")
    assert header["reserved"] == (struct.pack("<4s3I", b"nbfb", 6, 5, 4) if kind == "2d" else b"").ljust(44, b"\0")

    assert f"--- !u!{unity[1]} &{unity[1]}00000\n{unity[0]}:\n" in (tmp_path / "v.asset").read_text()
    meta = yaml.safe_load((tmp_path / "v.asset.meta").read_text())
    assert meta["NativeFormatImporter"]["mainObjectFileID"] == unity[1] * 100000


def test_flip_y_turns_a_whole_flipbook_over(tmp_path):
    voxels = random_volume("r8", (4, 6, 6))
    convert(tmp_path, voxels, f"v.png {TEXTURES}", "--as=2d", "--columns=2", "--mips")
    convert(tmp_path, voxels, "up.png up.ktx2 up.ktx up.dds up.asset", "--as=2d", "--columns=2", "--mips", "--flip-y")
    assert np.array_equal(Image.open(tmp_path / "up.png"), sheet(voxels, 2)[::-1, :, 0])
    assert (tmp_path / "up.asset").read_text().replace("Name: up", "Name: v") == (tmp_path / "v.asset").read_text()
    for extension in ("ktx2", "ktx", "dds"):
        pairs = zip(
            read_pictures(tmp_path / f"v.{extension}"), read_pictures(tmp_path / f"up.{extension}"), strict=True
        )
        assert all(np.array_equal(flipped, upright[:, ::-1]) for upright, flipped in pairs)


def test_a_flipbook_repeats_only_where_it_has_one_frame(tmp_path):
    bake(tmp_path, {"size": 4, "noise": "value"}, "-o", tmp_path / "v.asset", "--as=2d", "--layout=strip")
    settings = read_asset(tmp_path / "v.asset")[0]["m_TextureSettings"]
    assert (settings["m_WrapU"], settings["m_WrapV"]) == ("1", "0")


def test_a_flipbook_over_the_largest_texture_is_refused(tmp_path):
    preset = write_json(tmp_path / "p.json", {"size": [512, 4, 64], "noise": "value"})
    assert "32768x4" in run("bake", preset, "-o", tmp_path / "v.dds", "--as=2d", "--layout=strip", status=3).stderr


def test_a_flag_ends_a_presets_flipbook(tmp_path):
    outputs = [{"path": "v.dds", "as": "2d", "columns": 4}]
    preset = write_json(tmp_path / "p.json", {"size": 4, "noise": "value", "outputs": outputs})
    run("bake", preset, "--as=array", cwd=tmp_path)
    assert read_pictures(tmp_path / "out" / "v.dds")[0].shape == (4, 4, 4, 1)


def test_sidecars_follow_the_kind_and_keep_their_ids(tmp_path):
    ids = set()
    for kind, shape, importer in [("3d", 8, "3d_texture"), ("2d", 1, "texture"), ("array", 4, "2d_array_texture")]:
        for engine in ("unity", "godot"):
            convert(tmp_path, random_volume("r8", (4, 4, 6)), "v.png", "--as", kind, "--columns=3", "--sidecar", engine)
        meta, lines = (
            yaml.safe_load((tmp_path / "v.png.meta").read_text()),
            (tmp_path / "v.png.import").read_text().split(),
        )
        assert meta["TextureImporter"]["textureShape"] == shape and f'importer="{importer}"' in lines
        assert kind == "2d" or {"slices/horizontal=3", "slices/vertical=2"} <= set(lines)
        ids |= {meta["guid"], *(line for line in lines if line.startswith("uid="))}
    assert len(ids) == 2


def test_godot_cuts_a_png_to_8_bits(tmp_path):
    def warns(name, engine):
        return "[precision]" in convert(tmp_path, random_volume(name, (2, 2, 2)), "v.png", "--sidecar", engine).stderr

    assert [warns("r16", "godot"), warns("r8", "godot"), warns("r16", "unity")] == [True, False, False]


@pytest.mark.parametrize(
    "size, flags, warns",
    [
        ([128, 2, 130], ["--layout=strip", "--sidecar=godot"], False),
        ([128, 2, 130], ["--layout=strip", "--sidecar=godot", "--as=2d"], True),
        ([128, 2, 130], ["--layout=strip", "--sidecar=unity"], True),
        ([1024, 1024, 257], ["--sidecar=godot"], True),
    ],
)
def test_godot_limits_all_the_pixels_and_not_a_side(tmp_path, size, flags, warns):
    preset = write_json(tmp_path / "p.json", {"size": size, "channels": [0.5]})
    result = run("bake", preset, "-o", tmp_path / "v.png", "--strict", *flags, status=None)
    assert ("[large-image]" in result.stderr, result.returncode != 0) == (warns, warns)


def test_premultiplying_comes_before_the_mips_and_is_recorded(tmp_path):
    voxels = np.random.default_rng(3).random((4, 6, 8, 4), "f4") * 2
    expected = voxels.copy()
    expected[..., :3] *= voxels[..., 3:]
    convert(tmp_path, voxels, TEXTURES, "--premultiply", "--mips")
    for file in TEXTURES.split():
        levels = read_pictures(tmp_path / file)
        assert same_bits(levels[0], expected)
        np.testing.assert_allclose(levels[1], box_filter(expected), atol=1e-6)
    convert(tmp_path, voxels, "straight.ktx2 straight.dds")
    assert [read_ktx2(tmp_path / f"{name}.ktx2")[0]["descriptor"][15] for name in ("v", "straight")] == [1, 0]
    assert [read_dds(tmp_path / f"{name}.dds")[0]["alpha_mode"] for name in ("v", "straight")] == [2, 0]


@pytest.mark.parametrize("srgb", [False, True])
def test_8_bits_are_premultiplied_as_a_gpu_blends_them(tmp_path, srgb):
    voxels = np.random.default_rng(4).random((3, 160, 160, 4), "f4") * 1.2 - 0.1
    convert(tmp_path, voxels, "v.dds", "--premultiply", "--format=rgba8", *["--srgb"] * srgb)
    color, alpha = np.split(voxels.astype("f8").clip(0, 1), [3], axis=3)
    product = color * alpha
    if srgb:
        light = np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4) * alpha
        product = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    assert np.abs(read_pictures(tmp_path / "v.dds")[0] - 255 * np.concatenate([product, alpha], axis=3)).max() < 0.51


def test_without_alpha_premultiplying_changes_nothing(tmp_path):
    voxels = random_volume("rg8", (3, 3, 3))
    convert(tmp_path, voxels, "v.dds", "--premultiply")
    header, (level,) = read_dds(tmp_path / "v.dds")
    assert same_bits(level, voxels) and header["alpha_mode"] == 0
