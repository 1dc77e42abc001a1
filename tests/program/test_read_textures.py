"""Reading block compression, arrays, flipbooks and premultiplied colour."""

import json

import numpy as np
import pytest

from support import SAMPLES, blocks, foreign, needs_samples, run, write_json
from support.containers import READERS, convert, random_volume, same_bits
from support.reading import read, refusal, saved

VOXELS = random_volume("rgba8", (8, 4, 6))


def difference(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(int) - b).max()


@pytest.mark.parametrize("codec", blocks.CODECS)
def test_random_blocks_are_decoded_as_pillow_does(tmp_path, codec):
    """That is 130 blocks for each of the 64 partitions of each BC7 mode, and more than the reader buffers at once."""
    size = (509, 258, 8)
    data = blocks.random_blocks(codec, size).tobytes()
    voxels = read(saved(tmp_path / "v.ktx2", foreign.ktx2(blocks.CODECS[codec][3][0], size, data)))
    assert difference(voxels, blocks.decode(codec, size, data)) <= (0 if codec == "bc7" else 1)


@pytest.mark.parametrize("codec", blocks.CODECS)
def test_each_container_holds_blocks_as_a_volume_and_as_an_array(tmp_path, codec):
    size = (7, 5, 3)
    first, *others = (read(saved(tmp_path / name, content)) for name, content in blocks.files(codec, size).items())
    assert difference(first, blocks.decode(codec, size, blocks.random_blocks(codec, size).tobytes())) <= 1
    assert all(same_bits(first, other) for other in others)


def test_bc1_without_alpha_is_black_where_it_would_be_transparent(tmp_path):
    block = b"\0\0\xff\xff" + b"\xff" * 4
    assert (read(saved(tmp_path / "v.ktx2", foreign.ktx2(131, (4, 4, 1), block))) == [0, 0, 0, 255]).all()
    assert (read(saved(tmp_path / "v.ktx2", foreign.ktx2(133, (4, 4, 1), block))) == 0).all()


def test_signed_blocks_are_floats(tmp_path):
    indices = sum(i % 8 << 3 * i for i in range(16)).to_bytes(6, "little")
    red, green = np.int8([127, -128]).tobytes() + indices, np.int8([-50, 100]).tobytes() + indices
    expected = np.array([[127, -127, *np.linspace(127, -127, 8)[1:7]], [-50, 100, -20, 10, 40, 70, -127, 127]]).T / 127
    both = read(saved(tmp_path / "v.dds", foreign.dds((4, 2, 1), red + green, dx10=[84, 4, 0, 1, 0])))
    assert both.reshape(8, 2) == pytest.approx(expected, abs=1e-7)
    assert same_bits(read(saved(tmp_path / "v.ktx2", foreign.ktx2(140, (4, 2, 1), red))), both[..., :1])


@needs_samples
def test_the_compressed_samples_are_read_as_pillow_reads_them(tmp_path):
    expected = json.loads((SAMPLES / "expected.json").read_text())["files"]
    compressed = {name: figures for name, figures in expected.items() if figures["status"] == "block_compressed"}
    assert compressed
    for name, figures in compressed.items():
        codec, size = figures["format"][:3].lower(), (figures["width"], figures["height"], figures["depth"])
        content = (SAMPLES / name).read_bytes()
        data = content[-blocks.random_blocks(codec, size).size :]
        assert difference(read(saved(tmp_path / "v", content)), blocks.decode(codec, size, data)) <= 1, name


@pytest.mark.parametrize("extension", [*READERS, ".raw", ".png"])
@pytest.mark.parametrize(
    "kind", ["array", "2d --layout grid", "2d --layout column", "2d --layout strip", "2d --columns 2"]
)
@pytest.mark.parametrize("flip", [[], ["--flip-y"]])
def test_our_arrays_and_flipbooks_come_back_as_volumes(tmp_path, extension, kind, flip):
    flags = ["--mips", "--compress=zstd", "--as", *kind.split(), *flip]
    convert(tmp_path, VOXELS, f"v{extension}", *flags)
    expected = VOXELS[:, ::-1] if flip and extension != ".asset" else VOXELS
    assert same_bits(read(tmp_path / f"v{extension}"), expected)
    convert(tmp_path, VOXELS, f"v{extension}", "--check", *flags)


@pytest.mark.parametrize("extension", READERS)
def test_a_compressed_flipbook_that_was_turned_over_comes_back_in_order(tmp_path, extension):
    for name, kind in (("volume", "3d"), ("flipbook", "2d")):
        convert(tmp_path, VOXELS, f"{name}{extension}", "--format=bc7", "--flip-y", "--as", kind)
    assert same_bits(read(tmp_path / f"flipbook{extension}"), read(tmp_path / f"volume{extension}"))


def test_a_flipbook_asset_keeps_its_label_with_windows_line_ends(tmp_path):
    convert(tmp_path, VOXELS, "v.asset", "--as=2d", "--flip-y")
    path = saved(tmp_path / "v.asset", (tmp_path / "v.asset").read_bytes().replace(b"\n", b"\r\n"))
    assert same_bits(read(path), VOXELS)


@pytest.mark.parametrize("value", ["1.0.0", "", 3, {"size": 2}])
def test_a_raw_description_may_use_the_labels_key_for_something_else(tmp_path, value):
    write_json(tmp_path / "v.raw.json", {"size": [8, 24, 1], "format": "rgba8", "noisebake": value})
    assert read(saved(tmp_path / "v.raw", VOXELS.tobytes())).shape == (1, 24, 8, 4)


@pytest.mark.parametrize("name", ["v.ktx2", "v.ktx", "v.asset", "v.raw.json"])
def test_check_finds_a_wrong_label(tmp_path, name):
    output, flags = name.removesuffix(".json"), ["--as=2d", "--layout=column"]
    convert(tmp_path, VOXELS, output, *flags)
    saved(tmp_path / name, (tmp_path / name).read_bytes().replace(b"size=8x4x6", b"size=8x8x3"))
    assert "3 frames" in convert(tmp_path, VOXELS, output, *flags, "--check", status=1).stderr


def test_a_resized_flipbook_needs_its_size(tmp_path):
    convert(tmp_path, VOXELS, "v.ktx2", "--as", "2d", "--layout", "column")
    path = saved(tmp_path / "v.ktx2", (tmp_path / "v.ktx2").read_bytes().replace(b"size=8x4x6", b"size=4x2x6"))
    assert "says that it is a flipbook of 4x2x6" in refusal(path)
    assert same_bits(read(path, "--input-size", "8x4x6"), VOXELS)


def test_a_2d_texture_is_cut_only_by_a_size_that_is_meant_for_it(tmp_path):
    path = saved(tmp_path / "v.ktx2", foreign.ktx2(37, (16, 12, 0), foreign.sheet(VOXELS, 2).tobytes()))
    assert same_bits(read(path, "--input-size", "8x4x6"), VOXELS)
    preset = write_json(tmp_path / "p.json", {"size": [16, 12, 1], "file": "v.ktx2"})
    assert same_bits(read(preset, "--input-size", "8x4x6")[0, ..., 0], foreign.sheet(VOXELS, 2)[..., 0])
    write_json(preset, {"size": [8, 4, 6], "file": "v.ktx2", "input": {"size": [8, 4, 6]}})
    assert same_bits(read(preset)[..., 0], VOXELS[..., 0])


def test_a_compressed_flipbook_may_have_frames_that_share_blocks(tmp_path):
    data = blocks.random_blocks("bc7", (15, 6, 1)).tobytes()
    voxels = read(saved(tmp_path / "v.ktx2", foreign.ktx2(145, (15, 6, 0), data)), "--input-size", "5x3x6")
    assert same_bits(foreign.sheet(voxels, 3), blocks.decode("bc7", (15, 6, 1), data)[0])


@pytest.mark.parametrize("name", ["v.ktx2", "v.dds"])
def test_premultiplied_colour_stays_so_and_is_not_multiplied_twice(tmp_path, name):
    convert(tmp_path, VOXELS, name, "--premultiply")
    once = read(tmp_path / name)
    assert difference(once[..., :3], np.rint(VOXELS[..., :3] * (VOXELS[..., 3:] / 255))) <= 1
    for flags in ([], ["--premultiply"]):
        run("convert", name, "-o", "again.ktx2", *flags, cwd=tmp_path)
        assert "premultiplied" in run("info", "again.ktx2", cwd=tmp_path).stdout
        assert same_bits(read(tmp_path / "again.ktx2"), once)


@pytest.mark.parametrize(
    "layers, is_marked",
    [("marked.dds marked.dds", True), ("marked.dds mask.dds", True), ("mask.dds marked.dds", True)]
    + [("marked.dds plain.dds", False), ("plain.dds marked.dds", False), ("mask.dds mask.dds", False)],
)
def test_a_blend_of_premultiplied_colour_stays_so(tmp_path, layers, is_marked):
    convert(tmp_path, VOXELS, "marked.dds", "--premultiply")
    convert(tmp_path, VOXELS, "plain.dds")
    convert(tmp_path, VOXELS[..., :1], "mask.dds")
    blend = ["combine", *layers.split(), "--mode", "multiply", "-o"]
    run(*blend, "once.ktx2", cwd=tmp_path)
    assert ("premultiplied" in run("info", "once.ktx2", cwd=tmp_path).stdout) == is_marked
    if is_marked:
        run(*blend, "again.ktx2", "--premultiply", cwd=tmp_path)
        assert same_bits(read(tmp_path / "again.ktx2"), read(tmp_path / "once.ktx2"))


@pytest.mark.parametrize("extension", [*READERS, ".raw", ".png"])
def test_check_fails_a_copy_without_its_inputs_premultiplied_mark(tmp_path, extension):
    convert(tmp_path, VOXELS, "marked.ktx2", "--premultiply")
    convert(tmp_path, read(tmp_path / "marked.ktx2"), f"v{extension}")
    check = ["convert", "marked.ktx2", "-o", f"v{extension}", "--check"]
    assert "premultiplied" in run(*check, cwd=tmp_path, status=1).stderr
