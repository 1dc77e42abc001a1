"""The BC4, BC5 and BC7 that we write, as Pillow decodes it."""

import json
import re
import struct

import numpy as np
import pytest
from PIL import Image

from support import PRESETS, bake, blocks, isas, read_raw, run, write_json
from support.containers import (
    TEXTURES,
    box_filter,
    convert,
    random_volume,
    read_dds,
    read_ktx,
    read_ktx2,
    read_levels,
    same_bits,
)
from support.foreign import sheet

CHANNELS = {"bc4": 1, "bc5": 2, "bc7": 4}
# The PSNR that bc7enc_rdo reaches at its best on four slices of the presets where it too stays under 40 or 38 dB.
BEST_KNOWN = {
    "blue-noise": 29.43,
    "dissolve": 39.73,
    "shield": 37.40,
    "shield-mobile": 34.44,
    "cloud-detail": 34.94,
    "cloud-shape": 29.97,
}


def decode(level, name):
    """Whole blocks, indexed [z, y, x, channel]."""
    depth, rows, columns, _ = level.shape
    return blocks.decode(name, (4 * columns, 4 * rows, depth), level.tobytes())


def round_trip(folder, voxels, name):
    convert(folder, voxels, "v.ktx2", "--format", name)
    return decode(read_levels(folder / "v.ktx2")[0], name)


def holders(size):
    """The files that take blocks at this width and height."""
    return TEXTURES if size[0] % 4 == size[1] % 4 == 0 else "v.ktx2 v.ktx"


def psnr(a, b):
    return 10 * np.log10(255**2 / max(np.mean((a.astype("f8") - b) ** 2), 1e-9))


def slopes(size, channels):
    """Floats that change gently along x and y, and much from one slice to the next."""
    z, y, x, channel = np.ogrid[: size[2], : size[1], : size[0], :channels]
    return ((z * 37 % 100 + 2 * x + 3 * y + 20 * channel) / 255).astype("f4")


@pytest.mark.parametrize("path", sorted(PRESETS.glob("*.json")), ids=lambda path: path.stem)
def test_quality_on_the_shipped_presets(tmp_path, path):
    side = re.search(r'"size": (\d+)', path.read_text())
    setting = f"size={side[1]},{side[1]},4" if side else "size.2=4"
    run("bake", path, "--set", setting, "-o", tmp_path / "v.raw", *["--format=rgba8"] * (path.stem == "curl"))
    voxels = read_raw(tmp_path / "v.raw")
    for name in {1: ["bc4"], 2: ["bc5"], 4: ["bc7", *["bc5"] * path.stem.endswith("normals")]}[voxels.shape[3]]:
        part = np.ascontiguousarray(voxels[..., : CHANNELS[name]])
        least = BEST_KNOWN[path.stem] - 0.5 if path.stem in BEST_KNOWN else 38 if name == "bc7" else 40
        assert psnr(round_trip(tmp_path, part, name), part) >= least, name


@pytest.mark.parametrize("size", [(1, 1, 1), (13, 6, 5), (3, 17, 40), (12, 20, 5)])
@pytest.mark.parametrize("kind", ["3d", "array"])
@pytest.mark.parametrize("name", CHANNELS)
def test_every_container_holds_every_level_at_any_size(tmp_path, name, kind, size):
    voxels, flags = slopes(size, CHANNELS[name]), ["--format", name, "--as", kind, "--mips", "--sidecar=unity"]
    convert(tmp_path, voxels, holders(size), *flags, "--compress=zstd", "--flip-y=false")
    convert(tmp_path, voxels, holders(size), *flags, "--compress=zstd", "--flip-y=false", "--check")
    chains = [read_levels(tmp_path / file) for file in holders(size).split()]
    assert len(chains[0]) == max(size if kind == "3d" else size[:2]).bit_length()
    for first, *others in zip(*chains, strict=True):
        assert all(same_bits(first, other) for other in others)
        assert np.abs(decode(first, name)[:, : voxels.shape[1], : voxels.shape[2]] - 255 * voxels).max() < 4
        voxels = box_filter(voxels) if kind == "3d" else np.concatenate([box_filter(one[None]) for one in voxels])


@pytest.mark.parametrize("flip", [["--flip-y=false"], ["--flip-y"]])
@pytest.mark.parametrize("size, columns", [((8, 8, 6), 3), ((6, 10, 10), 2), ((5, 3, 7), 1), ((4, 4, 3), 1)])
@pytest.mark.parametrize("name", CHANNELS)
def test_a_flipbook_is_its_whole_picture_compressed(tmp_path, name, size, columns, flip):
    voxels, flags = random_volume(blocks.PLAIN[name], size), ["--as=2d", f"--columns={columns}", "--mips", *flip]
    convert(tmp_path, voxels, "plain.dds", *flags)
    files = holders((size[0] * columns, size[1] * size[2] // columns))
    convert(tmp_path, voxels, files, "--format", name, *flags)
    convert(tmp_path, voxels, files, "--format", name, *flags, "--check")
    chains = [read_levels(tmp_path / file) for file in files.split()]
    for picture, *levels in zip(read_levels(tmp_path / "plain.dds"), *chains, strict=True):
        convert(tmp_path, picture, "one.ktx2", "--format", name)
        assert all(same_bits(level, read_levels(tmp_path / "one.ktx2")[0]) for level in levels)


@pytest.mark.parametrize("name", CHANNELS)
def test_a_black_frame_stays_black_beside_a_white_one_in_the_same_block(tmp_path, name):
    shades = np.array([0, 255, 0, 255, 0, 255], "u1").reshape(6, 1, 1, 1)
    convert(tmp_path, np.tile(shades, (1, 8, 8, 1)), "v.dds", "--format", name, "--as=2d", "--columns=3", "--mips")
    levels = read_levels(tmp_path / "v.dds")
    assert len(levels) == 5
    for side, level in zip((8, 4, 2, 1), levels):
        picture = decode(level, name)[0, : 2 * side, : 3 * side]
        assert (picture[..., : 3 if name == "bc7" else 1] == sheet(np.tile(shades, (1, side, side, 1)), 3)).all()
        assert name != "bc7" or (picture[..., 3] == 255).all()


@pytest.mark.parametrize("name", CHANNELS)
def test_each_block_depends_on_its_own_voxels_alone(tmp_path, name):
    """The slice is large enough to be compressed in several parts, and each block meets every lane of a vector."""
    tile = np.zeros((1, 12, 68, CHANNELS[name]), "u1")
    tile[:, :4, :36] = random_volume(blocks.PLAIN[name], (36, 4, 1)) >> np.arange(36, dtype="u1")[:, None] // 4 % 8
    convert(tmp_path, tile, "tile.dds", "--format", name)
    repeats = (2, 100, 16 // CHANNELS[name], 1)
    convert(tmp_path, np.tile(tile, repeats), "v.dds", "--format", name)
    assert same_bits(read_levels(tmp_path / "v.dds")[0], np.tile(read_levels(tmp_path / "tile.dds")[0], repeats))


@pytest.mark.parametrize("size", [(1, 64, 16384), (16383, 70, 1), (70, 16383, 1)])
def test_the_thinnest_volumes(tmp_path, size):
    """Their blocks are mostly padding, or their slices are compressed in several parts and end in part of a block."""
    z, y, x = np.ogrid[: size[2], : size[1], : size[0]]
    voxels = ((x // 4 + 3 * (y // 4) + 7 * z) % 256).astype("u1")[..., None]
    assert np.array_equal(round_trip(tmp_path, voxels, "bc4")[:, : size[1], : size[0]], voxels)


@pytest.mark.parametrize("name", CHANNELS)
def test_blocks_are_equal_on_every_instruction_set(tmp_path, name):
    channels = [{"noise": "perlin", "frequency": 3 + i, "levels": [0.3, 0.7]} for i in range(CHANNELS[name])]
    preset = write_json(tmp_path / "p.json", {"size": [68, 44, 6], "channels": channels})
    files = set()
    for threads, isa in enumerate(isas(), 1):
        run("bake", preset, "-o", tmp_path / "v.dds", "--format", name, "--mips", "--isa", isa, "-j", threads)
        files.add((tmp_path / "v.dds").read_bytes())
    assert len(files) == 1


@pytest.mark.parametrize(
    "size, advice", [((30, 8, 2), "a width of 28 or 32\n"), ((2, 9, 2), "a width of 4, and a height of 8 or 12\n")]
)
def test_a_side_that_is_no_multiple_of_4(tmp_path, size, advice):
    voxels = random_volume("r8", size)
    for name in ("v.dds", "v.asset"):
        assert advice in convert(tmp_path, voxels, name, "--format=bc4", status=3).stderr
        assert not (tmp_path / name).exists()
    assert convert(tmp_path, voxels, "v.ktx v.ktx2", "--format=bc4").stderr.count("[block-size]") == 2


def test_bc4_is_exact_where_a_ramp_can_be(tmp_path):
    flat = np.arange(256).repeat(16).reshape(256, 4, 4, 1)
    seven = np.resize(10 + 30 * np.arange(8), (1, 4, 4, 1))
    five = np.resize([0, 255, *range(100, 160, 10)], (1, 4, 4, 1))
    voxels = np.concatenate([flat, seven, five]).astype("u1")
    assert same_bits(round_trip(tmp_path, voxels, "bc4"), voxels)


@pytest.mark.parametrize("alpha", [0, 255])
def test_bc7_keeps_a_block_opaque_or_transparent(tmp_path, alpha):
    voxels = random_volume("rgba8", (32, 32, 8)) >> np.arange(8, dtype="u1").reshape(8, 1, 1, 1)
    voxels[..., 3] = alpha
    assert (round_trip(tmp_path, voxels, "bc7")[..., 3] == alpha).all()


def test_every_mode_of_bc7_is_used_and_decodes_near_its_voxels(tmp_path):
    preset = {"size": [64, 64, 4], "channels": [{"noise": "perlin", "frequency": 5, "seed": i} for i in range(4)]}
    voxels = bake(tmp_path, preset, format="rgba8").copy()
    voxels[2:, ..., 3] = 255
    voxels[3, :32, :, 1:3] = voxels[3, :32, :, :1]
    errors = round_trip(tmp_path, voxels, "bc7").astype(int) - voxels
    first_bytes = read_levels(tmp_path / "v.ktx2")[0][..., 0]
    assert set((first_bytes & -first_bytes).flat) == {1 << mode for mode in range(8)}
    assert np.abs(errors).max() < 48


@pytest.mark.parametrize("name", CHANNELS)
def test_our_reader_agrees_with_pillow(tmp_path, name):
    voxels = random_volume(blocks.PLAIN[name], (32, 32, 8)) >> np.arange(8, dtype="u1").reshape(8, 1, 1, 1)
    convert(tmp_path, voxels, "v.dds", "--format", name, "--as=2d", "--columns=2")
    run("convert", tmp_path / "v.dds", "-o", tmp_path / "back.raw")
    # Pillow 9 decodes the blocks of BC4, but does not know its header.
    if name == "bc4":
        theirs = decode(read_levels(tmp_path / "v.dds")[0], name)[0]
    else:
        theirs = np.asarray(Image.open(tmp_path / "v.dds"))[..., : CHANNELS[name]]
    assert np.abs(sheet(read_raw(tmp_path / "back.raw"), 2).astype(int) - theirs).max() <= 1


@pytest.mark.parametrize("flags, mode", [([], "L"), (["--srgb"], "RGBA")])
def test_a_png_beside_bc7_becomes_rgba_only_for_srgb(tmp_path, flags, mode):
    write_json(tmp_path / "p.json", {"size": 16, "noise": "value", "outputs": ["v.dds", "v.png"]})
    run("bake", "p.json", "--format=bc7", "--strict", *flags, cwd=tmp_path)
    image = Image.open(tmp_path / "out" / "v.png")
    assert (image.mode, "srgb" in image.info) == (mode, bool(flags))


@pytest.mark.parametrize("name, expected", [("bc5", ["rg8", "bc5"]), ("r16", ["r16", None])])
def test_the_report_names_the_block_format(tmp_path, name, expected):
    write_json(tmp_path / "p.json", {"size": 4, "noise": "value"})
    run("bake", "p.json", "-o", "v.dds", "--format", name, "--report", "report.json", cwd=tmp_path)
    (job,) = json.loads((tmp_path / "report.json").read_text())["jobs"]
    assert [job["format"], job.get("block_format")] == expected


def test_bc5_holds_the_x_and_y_of_a_normal_map(tmp_path):
    preset = {"size": [64, 64, 2], "noise": "perlin", "frequency": 2, "vector": "normal", "strength": 0.4}
    for flags in ([], ["--flip-y"]):
        normals = bake(tmp_path, preset, *flags, format="rgba8")
        run("bake", tmp_path / "preset.json", "-o", tmp_path / "v.dds", "--format=bc5", "--mips", *flags)
        assert normals[..., :2].std() > 15
        assert psnr(decode(read_levels(tmp_path / "v.dds")[0], "bc5"), normals[..., :2]) > 45


@pytest.mark.parametrize(
    "name, srgb, code, model, samples",
    [
        ("bc4", False, 139, 131, [(0, 63, 0)]),
        ("bc5", False, 141, 132, [(0, 63, 0), (64, 63, 1)]),
        ("bc7", False, 145, 134, [(0, 127, 0)]),
        ("bc7", True, 146, 134, [(0, 127, 0)]),
    ],
)
def test_headers_follow_their_specifications(tmp_path, name, srgb, code, model, samples):
    convert(tmp_path, random_volume("r8", (8, 12, 3)), TEXTURES, "--format", name, "--mips", *["--srgb"] * srgb)
    block_bytes = 8 if name == "bc4" else 16
    header, _ = read_ktx2(tmp_path / "v.ktx2")
    assert (header["format"], header["type_size"], header["width"], header["height"]) == (code, 1, 8, 12)
    size = 24 + 16 * len(samples)
    expected = struct.pack("<2I2H16B", size + 4, 0, 2, size, model, 1, 1 + srgb, 0, 3, 3, 0, 0, block_bytes, *[0] * 7)
    assert header["descriptor"] == expected + b"".join(
        struct.pack("<H2B3I", *one, 0, 0, 2**32 - 1) for one in samples
    )
    end = header["keys_at"] + header["keys_size"]
    for offset, length, _ in reversed(header["index"]):
        assert offset == end + -end % block_bytes
        end = offset + length
    assert end == (tmp_path / "v.ktx2").stat().st_size

    header, _ = read_ktx(tmp_path / "v.ktx")
    assert (header["type"], header["type_size"], header["gl_format"]) == (0, 1, 0)
    assert header["base_format"] == {"bc4": 0x1903, "bc5": 0x8227, "bc7": 0x1908}[name]
    header, _ = read_dds(tmp_path / "v.dds")
    assert (header["flags"] & 0x80008, header["pitch"]) == (0x80000, 2 * 3 * block_bytes)


def test_check_finds_a_changed_block_and_another_format(tmp_path):
    voxels = random_volume("r8", (12, 8, 4)).copy()
    convert(tmp_path, voxels, TEXTURES, "--format=bc4", "--flip-y=false")
    assert "bc4), not (" in convert(tmp_path, voxels, "v.dds", "--check", status=1).stderr
    voxels[2, 6, 5] ^= 128
    message = convert(tmp_path, voxels, TEXTURES, "--format=bc4", "--flip-y=false", "--check", status=1).stderr
    assert message.count("differs, first in the block that starts at voxel (4, 4, 2) of level 0") == 4


def test_the_flag_reaches_only_the_outputs_that_hold_blocks(tmp_path):
    outputs = ["v.ktx2", "v.raw", {"path": "v.dds", "format": "bc7"}]
    preset = write_json(tmp_path / "p.json", {"size": 4, "noise": "value", "format": "r16", "outputs": outputs})
    for flags, formats in [
        ([], (70, "r16", 98)),
        (["--format=bc4"], (139, "r16", 80)),
        (["--format=r8"], (9, "r8", 61)),
    ]:
        run("bake", preset, *flags, "--out-dir", tmp_path)
        raw = json.loads((tmp_path / "v.raw.json").read_text())
        found = read_ktx2(tmp_path / "v.ktx2")[0], raw, read_dds(tmp_path / "v.dds")[0]
        assert tuple(header["format"] for header in found) == formats


@pytest.mark.parametrize(
    "keys, output, message",
    [
        ({"noise": "value"}, {"path": "v.png", "format": "bc4"}, ".png cannot hold the format bc4; use .ktx2"),
        ({"noise": "value"}, {"path": "v.raw", "format": "bc7"}, ".raw cannot hold the format bc7"),
        ({"noise": "value"}, {"path": "v.dds", "format": "bc4", "srgb": True}, "bc7 and rgba8, not bc4"),
        ({"channels": [0, 1]}, {"path": "v.dds", "format": "bc4"}, "the volume's 2; use bc5"),
        ({"noise": "value", "vector": "curl"}, {"path": "v.dds", "format": "bc5"}, "the volume's 3; use bc7"),
        ({"noise": "value", "format": "bc4"}, "v.dds", "block compression belongs to an output"),
    ],
)
def test_an_impossible_output_is_refused(tmp_path, keys, output, message):
    preset = write_json(tmp_path / "p.json", {"size": 4, **keys, "outputs": [output]})
    assert message in run("bake", preset, cwd=tmp_path, status=3).stderr
    assert list(tmp_path.iterdir()) == [preset]
