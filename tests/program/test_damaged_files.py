"""Every reader, on files that are cut at every byte and headers that have each bit flipped."""

import struct
import subprocess

import pytest

from support import BUILD, blocks, foreign, pictures
from support.containers import convert, random_volume
from support.reading import refusal, saved

OTHERS = {name: content for name, (content, _) in (foreign.files() | pictures.lossless()).items()}
OTHERS = {name: content for name, content in OTHERS.items() if not name.endswith(".png") or name == "rgb8.png"}
OTHERS |= blocks.files("bc1", (8, 4, 3)) | pictures.jpegs()
TGA_FOOTER_BYTES = 26


def survivors(path, *size):
    """The width, height, depth and levels of the whole file, and of each cut and each flip that is not refused."""
    content = path.read_bytes()
    header_bytes = content.index(b"_typelessdata") + 15 if path.suffix == ".asset" else 300
    command = [BUILD / "tests" / "damage", path.name, str(header_bytes), *size]
    found = {"whole": {}, "cut": {}, "flip": {}}
    for line in subprocess.run(command, cwd=path.parent, stdout=subprocess.PIPE, check=True).stdout.splitlines():
        change, *numbers = line.decode().split()
        found[change][int(numbers[0])] = tuple(map(int, numbers[1:]))
    return found["whole"][len(content)], found["cut"], found["flip"]


@pytest.mark.parametrize("name", OTHERS)
def test_other_tools_files_are_refused_or_keep_their_size(tmp_path, name):
    content, is_picture = OTHERS[name], name.endswith((".png", ".bmp", ".tga", ".jpg", ".jpeg"))
    whole, cuts, flips = survivors(saved(tmp_path / name, content), *["5x3x4"] * is_picture)
    # A TGA is complete without its footer.
    assert list(cuts) == [len(content) - TGA_FOOTER_BYTES] * content.endswith(b"XFILE.\0")
    assert {bit: found for bit, found in flips.items() if found != whole} == {}


@pytest.mark.parametrize("extension", ["ktx2", "ktx", "dds", "asset"])
@pytest.mark.parametrize("kind", ["3d", "array", "2d"])
@pytest.mark.parametrize("mips", [[], ["--mips"]])
def test_our_files_are_refused_or_keep_their_size(tmp_path, extension, kind, mips):
    convert(tmp_path, random_volume("r8", (8, 6, 4)), f"v.{extension}", "--as", kind, *mips)
    whole, cuts, flips = survivors(tmp_path / f"v.{extension}")
    # A DDS may lack whole levels, except an array.
    assert [found[:3] for found in cuts.values()] == [whole[:3]] * (whole[3] - 1) * (
        extension == "dds" and kind != "array"
    )
    # A flipbook that has lost its label is an ordinary 2D texture, with all its frames in it.
    allowed = [whole, (16, 12, 1, whole[3])] if kind == "2d" else [whole]
    assert {bit: found for bit, found in flips.items() if found not in allowed} == {}


@pytest.mark.parametrize("extension", ["exr", "vf", "fga"])
def test_files_of_floats_are_refused_when_they_are_cut(tmp_path, extension):
    convert(tmp_path, random_volume("rgba32f", (4, 3, 2)), f"v.{extension}")
    path = tmp_path / f"v.{extension}"
    whole, cuts, flips = survivors(path)
    # Text has no end mark, so only the last number can be cut unseen.
    last_number = path.read_bytes()[:-2].rindex(b",") + 1 if extension == "fga" else path.stat().st_size
    assert whole == (4, 3, 2, 1) and all(length > last_number for length in cuts)
    assert {found[0] * found[1] * found[2] for found in flips.values()} <= {24}


def test_a_dds_that_contradicts_itself_says_how(tmp_path):
    path = saved(tmp_path / "v.dds", foreign.dds((8, 6, 4), bytes(192), dx10=[61, 0, 0, 1, 0]))
    assert "a volume of depth 4, but its resourceDimension is 0" in refusal(path)
    saved(path, foreign.dds((8, 6, 2), bytes(192), dx10=[61, 4, 0, 1, 0]))
    assert "8x6x2 in r8 with 1 mip level ends at byte 244, but there are 340" in refusal(path)


def test_a_small_picture_cannot_claim_to_be_large(tmp_path):
    jpeg = bytearray(OTHERS["grey.jpg"])
    struct.pack_into(">2H", jpeg, jpeg.index(b"\xff\xc0") + 5, 16384, 16384)
    assert "can unpack to" in refusal(saved(tmp_path / "v.jpg", jpeg))
    runs = pictures.bmp((16384, 16384), 8, b"\0\1", compression=1, palette=bytes(4))
    assert "can unpack to" in refusal(saved(tmp_path / "v.bmp", runs))
    assert "cut short" in refusal(saved(tmp_path / "v.tga", pictures.tga((16384, 16384), 24, bytes(64))))


def test_a_huffman_table_with_too_many_symbols_is_refused(tmp_path):
    table = b"\xff\xc4" + struct.pack(">H", 2 + 17 + 16 * 255) + b"\0" + b"\xff" * 16 + bytes(16 * 255)
    assert "Huffman" in refusal(saved(tmp_path / "v.jpg", b"\xff\xd8" + table + OTHERS["grey.jpg"][2:]))


def test_a_jpeg_without_huffman_tables_is_not_read_as_grey(tmp_path):
    comments = OTHERS["grey.jpg"].replace(b"\xff\xc4", b"\xff\xfe")
    assert "without Huffman tables" in refusal(saved(tmp_path / "v.jpg", comments))
