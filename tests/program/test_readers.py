"""Other tools' files, files as people save them, and files that are broken or lie."""

import json
import struct
import zlib

import numpy as np
import pytest
import zstandard
from PIL import Image

from support import SAMPLES, foreign, needs_samples, run
from support.containers import convert, png_chunks, random_volume, read_levels, same_bits
from support.reading import read, refusal, saved, with_alpha

FOREIGN = foreign.files()
VOXELS = random_volume("r8", foreign.SIZE)
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 2097152\n"


@needs_samples
def test_each_sample_is_read_to_its_figures_or_refused_by_name():
    expected = json.loads((SAMPLES / "expected.json").read_text())["files"]
    readable = {name: figures for name, figures in expected.items() if figures["status"] == "ok"}
    found = json.loads(run("info", "--json", *readable, cwd=SAMPLES).stdout)
    for (name, figures), info in zip(readable.items(), found, strict=True):
        assert info["size"] == [figures["width"], figures["height"], figures["depth"]], name
        assert info["mip_levels"] == figures["levels"], name
        for key in ("min", "max", "mean"):
            assert [channel[key] for channel in info["channels"]] == pytest.approx(figures[key], abs=1e-7), name
    for name in (name for name, figures in expected.items() if figures["status"] == "array_or_cube"):
        assert "an array of 2 3D textures" in run("info", SAMPLES / name, status=3).stderr


@pytest.mark.parametrize("name", FOREIGN)
def test_other_tools_layouts_give_their_voxels(tmp_path, name):
    content, voxels = FOREIGN[name]
    path = saved(tmp_path / name, content)
    assert same_bits(read(path, "--input-size", "5x3x4"), with_alpha(voxels))
    if name.endswith(".png") and "16" not in name:
        mode = {1: "L", 3: "RGB", 4: "RGBA"}[voxels.shape[3]]
        assert np.array_equal(np.atleast_3d(Image.open(path).convert(mode)), foreign.sheet(voxels, 2))


def test_a_sheet_from_another_tool_needs_a_size_that_fits(tmp_path):
    content, voxels = FOREIGN["rgb8.png"]
    path = saved(tmp_path / "v.png", content)
    for size in ("4x3x4", "5x3x5", "5x3x2", "20x3x1"):
        assert "is not a sheet of" in refusal(path, "--input-size", size)
    assert same_bits(read(path, "--input-size", "5x3x3"), with_alpha(voxels[:3]))
    assert same_bits(read(path, "--input-size", "5x3x4", "--input-format", "r8"), voxels[..., :1])
    assert "cannot be r16f" in refusal(path, "--input-size", "5x3x4", "--input-format", "r16f")


def test_our_png_survives_an_optimiser_and_an_editor(tmp_path):
    grey = VOXELS.astype("<u2") * 257
    convert(tmp_path, grey, "v.png", "--format", "rgba16")
    label, pixels = foreign.chunk(b"tEXt", png_chunks(tmp_path / "v.png")[b"tEXt"]), foreign.sheet(VOXELS, 4)
    reduced = saved(tmp_path / "reduced.png", foreign.png(pixels, 8, 0, after=label))
    assert same_bits(read(reduced), with_alpha(grey.repeat(3, axis=3)))
    resized = saved(tmp_path / "resized.png", foreign.png(pixels.repeat(2, axis=1), 8, 0, before=label))
    assert "no longer has the size" in refusal(resized)
    assert same_bits(read(resized, "--input-size", "10x3x4"), VOXELS.repeat(2, axis=2))


def test_an_editors_metadata_may_be_any_size(tmp_path):
    metadata = foreign.chunk(b"iTXt", b"XML:com.adobe.xmp" + bytes(9 << 20))
    path = saved(tmp_path / "v.png", foreign.png(foreign.sheet(VOXELS, 4), 8, 0, before=metadata))
    assert same_bits(read(path, "--input-size", "5x3x4"), VOXELS)


def test_a_sequence_of_images_from_another_tool(tmp_path):
    for z, image in enumerate(VOXELS):
        Image.fromarray(image[..., 0]).save(tmp_path / f"frame{z + 1:04}.png")
    assert same_bits(read(tmp_path / "frame{z}.png"), VOXELS)
    Image.fromarray(VOXELS[0, :2, :, 0]).save(tmp_path / "frame0003.png")
    assert "frame0003.png" in refusal(tmp_path / "frame{z}.png")


def test_a_sequence_takes_the_format_that_holds_all_its_images(tmp_path):
    grey, colour = VOXELS[0, ..., 0], np.concatenate(list(VOXELS[:3]), -1)
    Image.new("1", grey.shape[::-1]).save(tmp_path / "frame0.png")
    Image.fromarray(grey.astype("u2") * 201).save(tmp_path / "frame1.png")
    Image.fromarray(colour).save(tmp_path / "frame2.png")
    expected = np.full((3, *grey.shape, 4), 65535, "u2")
    expected[0, ..., :3] = 0
    expected[1, ..., :3] = grey[..., None].astype("u2") * 201
    expected[2, ..., :3] = colour.astype("u2") * 257
    assert same_bits(read(tmp_path / "frame{z}.png"), expected)
    assert same_bits(read(tmp_path / "frame{z}.png", "--input-format", "r16"), expected[..., :1])


def test_a_lost_frame_does_not_cut_a_sequence_short(tmp_path):
    for number, image in zip([1, 2, 5, 6], VOXELS):
        Image.fromarray(image[..., 0]).save(tmp_path / f"frame{number:04}.png")
    assert "number 3 is missing, though 5 is there" in run("info", tmp_path / "frame{z}.png", status=4).stderr
    assert same_bits(read(tmp_path / "frame{z}.png", "--input-size", "5x3x2"), VOXELS[:2])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_description_as_windows_saves_it(tmp_path, encoding):
    text = '{\r\n  "comment": "fumée",\r\n  "Size": [5, 3, 4.0],\r\n  "format": "R8"\r\n}\r\n'
    saved(tmp_path / "v.bytes.json", text.encode(encoding))
    assert same_bits(read(saved(tmp_path / "v.bytes", VOXELS.tobytes())), VOXELS)


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_an_asset_as_git_checks_it_out_on_windows(tmp_path, mark):
    convert(tmp_path, VOXELS, "v.asset", "--mips")
    content = mark + (tmp_path / "v.asset").read_bytes().replace(b"\n", b"\r\n")
    assert same_bits(read(saved(tmp_path / "v.asset", content)), VOXELS)


@pytest.mark.parametrize("start", [b"DDS ", b'{"a": 1', b"\xff\xfe{\0"])
@pytest.mark.parametrize("name", ["v.raw", "v.bin"])
def test_bare_voxels_may_look_like_anything(tmp_path, name, start):
    content = start.ljust(60)
    path = saved(tmp_path / name, content)
    assert read(path, "--input-size", "5x3x2", "--input-format", "rg8").tobytes() == content


def test_a_file_is_known_by_its_content(tmp_path):
    convert(tmp_path, VOXELS, "v.ktx2")
    for name in ("v", "v.png", "v.json", "v.raw"):
        assert same_bits(read(saved(tmp_path / name, (tmp_path / "v.ktx2").read_bytes())), VOXELS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["p.json", "p.txt", "p"])
def test_a_preset_is_left_to_its_reader(tmp_path, name, encoding):
    path = saved(tmp_path / name, '\r\n// fog\r\n{"size": 3, "shape": "box"}'.encode(encoding))
    assert read(path, "--input-size", "5x3x4", "--input-format", "r8").shape == (3, 3, 3, 1)


@pytest.mark.parametrize("name", ["v.ktx2", "v.png", "v.raw", "v.asset", "v"])
def test_a_git_lfs_pointer_is_named(tmp_path, name):
    saved(tmp_path / f"{name}.json", json.dumps({"size": [len(LFS_POINTER), 1, 1], "format": "r8"}).encode())
    assert "Git LFS pointer" in refusal(saved(tmp_path / name, LFS_POINTER))


@pytest.mark.parametrize(
    "description, message",
    [
        (None, "--input-size"),
        ('{"size": [5, 3, 5], "format": "r8"}', "takes 75 bytes, but the file has 60"),
        ('{"size": [5, 3, 2], "format": "r8"}', "takes 30 bytes, but the file has 60"),
        ('{"size": [2048, 2048, 2048], "format": "rgba32f"}', "but the file has 60"),
        ('{"size": [5, 3, 1e999], "format": "r8"}', "three whole numbers"),
        ('{"size": [5, 3, 0], "format": "r8"}', "depth is 0"),
        ('{"size": [5, 3, 4]}', '"format" must name'),
        ('{"size": [5, 3, 4], "format": "r8"} x', "v.raw.json: not a JSON object"),
        ('{"size": [5, 3, 4], "format": "r8",}', "trailing commas"),
    ],
)
def test_a_wrong_description_is_refused(tmp_path, description, message):
    if description:
        saved(tmp_path / "v.raw.json", description.encode())
    assert message in refusal(saved(tmp_path / "v.raw", VOXELS.tobytes()))


HUGE, ONE, BYTES = (4096, 4096, 16), (1, 1, 1), bytes(64)
HUGE_BYTES, MIB = 1 << 28, 1 << 20
JUNK = np.random.default_rng(1).bytes(300_000)
ASSET = (
    "%YAML 1.1\n--- !u!117 &1\nTexture3D:\n  serializedVersion: 3\n  m_Format: {}\n  m_Width: {}\n  m_Height: {}\n"
    "  m_Depth: {}\n  m_MipCount: 1\n  image data: {}\n  _typelessdata: {}\n  m_StreamData:\n    path: \n"
)
REFUSED = {
    "empty.ktx2": (b"", "the file is empty"),
    "page.png": (b"<html>Not found</html>", "does not start as a .png file does"),
    "photo.gif": (b"GIF89a\1\0\1\0", "not a KTX2, KTX, PNG, EXR, DDS or Unity volume"),
    "page.tga": (b"<html>Not found on this server</html>", "this is no TGA"),
    # What is not supported, by name.
    "basis.ktx2": (foreign.ktx2(0, ONE, BYTES, scheme=1), "Basis"),
    "astc.ktx2": (foreign.ktx2(157, ONE, BYTES), "block compression (ASTC)"),
    "integer.ktx2": (foreign.ktx2(13, ONE, BYTES), "an integer format"),
    "array.ktx2": (foreign.ktx2(9, (4, 2, 2), BYTES, layers=4), "an array of 4 3D textures"),
    "cube.ktx2": (foreign.ktx2(9, ONE, BYTES, faces=6), "cube map"),
    "big-endian.ktx": (foreign.ktx(0x1401, 0x1903, 0x8229, ONE, BYTES, order=">"), "little-endian"),
    "bc6h.ktx": (foreign.ktx(0, 0, 0x8E8F, ONE, BYTES), "block compression (BC6H"),
    "integer.ktx": (foreign.ktx(0x1401, 0x8D94, 0x8232, ONE, BYTES), "an integer format"),
    "cube.ktx": (foreign.ktx(0x1401, 0x1903, 0x8229, ONE, BYTES, faces=6), "cube map"),
    "cube.dds": (foreign.dds(ONE, BYTES, code=114, caps2=0xFE00), "cube map"),
    "array.dds": (foreign.dds((2, 2, 2), BYTES, dx10=[61, 4, 0, 8, 0]), "an array of 8 3D textures"),
    "uint.dds": (foreign.dds(ONE, BYTES, dx10=[62, 4, 0, 1, 0]), "integer"),
    "565.dds": (foreign.dds(ONE, BYTES, 0x40, 0, 16, (0xF800, 0x7E0, 0x1F, 0)), "packed bits"),
    "bc6h.asset": (ASSET.format(106, *ONE, 16, "00" * 16).encode(), "block compression (BC6H)"),
    "crunched.asset": (foreign.asset(29, ONE, BYTES, version=2), "block compression (Crunch)"),
    "streamed.asset": (ASSET.format(5, *ONE, 0, "").encode(), "streamed"),
    "cube.asset": (foreign.asset(5, ONE, BYTES, "Cubemap"), "cube map"),
    "binary.asset": (BYTES, "Force Text"),
    # Headers that claim more than the file holds.
    "huge.ktx2": (foreign.ktx2(9, HUGE, BYTES), "level 0 has 64 bytes"),
    "wide.ktx2": (foreign.ktx2(9, (2**32 - 1,) * 3, BYTES), "over the limit"),
    "far.ktx2": (foreign.ktx2(9, ONE, b"")[:80] + struct.pack("<3Q", 2**64 - 1, 1, 1), "cut short"),
    "huge.ktx": (foreign.ktx(0x1401, 0x1903, 0x8229, HUGE, b"")[:-4] + struct.pack("<I", HUGE_BYTES), "cut short"),
    "huge.dds": (foreign.dds(HUGE, BYTES, code=114), "cut short"),
    "huge.asset": (ASSET.format(5, *HUGE, HUGE_BYTES, "00").encode(), "cut short"),
    "long.asset": (ASSET.format(5, *ONE, 1, "0000").encode(), "does not have the length"),
    "letters.asset": (ASSET.format(5, *ONE, 1, "0g").encode(), "hex digits"),
    # The same behind compression: too little data to be true, and enough data that is not.
    "tiny-zstd.ktx2": (foreign.ktx2(9, HUGE, zstandard.compress(BYTES), 2, HUGE_BYTES), "can unpack to"),
    "short-zstd.ktx2": (foreign.ktx2(9, HUGE, zstandard.compress(JUNK), 2, HUGE_BYTES), "fewer voxels"),
    "short-zlib.ktx2": (foreign.ktx2(9, HUGE, zlib.compress(JUNK), 3, HUGE_BYTES), "fewer voxels"),
    "junk-zstd.ktx2": (foreign.ktx2(9, HUGE, JUNK, 2, HUGE_BYTES), "damaged"),
    "bomb-zstd.ktx2": (foreign.ktx2(9, ONE, zstandard.compress(bytes(20 * MIB)), 2, 1), "more voxels"),
    "bomb-zlib.ktx2": (foreign.ktx2(9, ONE, zlib.compress(bytes(MIB)), 3, 1), "more voxels"),
    "unended-zlib.ktx2": (foreign.ktx2(9, ONE, zlib.compress(b"a")[:-1], 3, 1), "cut short"),
    "tiny.png": (foreign.png_of_stream(65536, 4096, 8, 0, zlib.compress(BYTES)), "can unpack to"),
    "short.png": (foreign.png_of_stream(65536, 4096, 8, 0, zlib.compress(bytes(len(JUNK)), 0)), "damaged"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_is_refused_with_a_reason_and_little_memory(tmp_path, name):
    content, reason = REFUSED[name]
    flags = ["--input-size", "4096x4096x16"] if name.endswith(".png") else []
    assert reason in refusal(saved(tmp_path / name, content), *flags)


def test_a_png_of_one_pixel_cannot_unpack_to_more(tmp_path):
    bomb = zlib.compress(bytes(20 * MIB), 1)
    text = foreign.chunk(b"zTXt", b"Comment\0\0" + bomb)
    path = saved(tmp_path / "v.png", foreign.png_of_stream(1, 1, 8, 0, bomb, before=text))
    assert "damaged" in refusal(path, "--input-size", 1)


@pytest.mark.parametrize("file", ["v.ktx2", "v.png"])
def test_a_large_volume_in_a_small_file_is_read(tmp_path, file):
    voxels = np.zeros((20, 512, 512, 1), "u1")
    voxels[:, 7, 9, 0] = range(20)
    convert(tmp_path, voxels, file, "--compress=zstd", "--layout=grid")
    assert (tmp_path / file).stat().st_size < voxels.size / 50
    assert same_bits(read(tmp_path / file), voxels)


@pytest.mark.parametrize("dtype", ["<f2", "<f4"])
@pytest.mark.parametrize("value", [np.nan, -np.inf])
def test_what_is_not_finite_passes_only_to_floats(tmp_path, dtype, value):
    voxels = np.full((4, 3, 5, 2), 65504, dtype)
    voxels[3, 1, 4, 1] = value
    convert(tmp_path, voxels, "v.ktx2")
    assert same_bits(read_levels(tmp_path / "v.ktx2")[0], voxels)
    assert "voxel (4, 1, 3) is NaN or infinity" in convert(tmp_path, voxels, "v.png", status=3).stderr
