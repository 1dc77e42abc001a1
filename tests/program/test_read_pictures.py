"""Reading BMP, TGA and JPEG, plain pictures, and bare voxels behind a header."""

import io

import numpy as np
import pytest
from PIL import Image

from support import blocks, foreign, pictures, run, write_json
from support.containers import random_volume, same_bits
from support.faults import each_fault
from support.reading import read, refusal, saved, with_alpha

LOSSLESS, JPEGS = pictures.lossless(), pictures.jpegs((40, 24))
VOXELS = random_volume("r8", foreign.SIZE)


@pytest.mark.parametrize("name", LOSSLESS)
def test_a_sheet_gives_its_voxels(tmp_path, name):
    content, voxels = LOSSLESS[name]
    assert same_bits(read(saved(tmp_path / name, content), "--input-size", "5x3x4"), with_alpha(voxels))


@pytest.mark.parametrize("name", JPEGS)
def test_a_jpeg_is_read_as_libjpeg_reads_it(tmp_path, name):
    """The standard leaves the rounding to the decoder. Phones put more after the end of the image."""
    expected = np.atleast_3d(Image.open(io.BytesIO(JPEGS[name])))
    voxels = read(saved(tmp_path / name, JPEGS[name] + b"\xff\xd8 a preview"), "--input-size", "20x12x4")
    assert np.abs(foreign.sheet(voxels, 2).astype(int) - with_alpha(expected[None])[0]).max() <= 3


def test_a_picture_takes_an_input_format(tmp_path):
    content, voxels = LOSSLESS["rgb.bmp"]
    flags = saved(tmp_path / "no extension", content), "--input-size", "5x3x4", "--input-format"
    assert same_bits(read(*flags, "r8"), voxels[..., :1])
    assert same_bits(read(*flags, "rg16"), voxels[..., :2].astype("<u2") * 257)
    assert "cannot be r16f" in refusal(*flags, "r16f")


@pytest.mark.parametrize("extension", ["bmp", "TGA", "jpg"])
def test_a_sequence_takes_the_format_that_holds_all_its_pictures(tmp_path, extension):
    paths = [tmp_path / f"frame{number:04}.{extension}" for number in (1, 2, 3)]
    for path, mode, colour in zip(paths, ("L", "RGB", "L"), (10, (200, 100, 50), 90)):
        Image.new(mode, (5, 3), colour).save(path)
    expected = np.stack([Image.open(path).convert("RGBA") for path in paths])
    assert same_bits(read(tmp_path / f"frame{{z}}.{extension}"), expected)
    Image.new("L", (5, 2)).save(paths[2])
    assert paths[2].name in refusal(tmp_path / f"frame{{z}}.{extension}")


@pytest.mark.parametrize("extension", ["png", "bmp", "tga", "jpg"])
def test_a_plain_picture_is_one_slice(tmp_path, extension):
    path = tmp_path / f"v.{extension}"
    Image.new("L", (30, 20), 77).save(path)
    assert same_bits(read(path, "--strict"), np.full((1, 20, 30, 1), 77, "u1"))


def test_a_strip_too_long_for_a_slice_is_told_its_size(tmp_path):
    Image.new("1", (130 * 130, 130)).save(tmp_path / "v.png")
    assert "--input-grid 130x1" in refusal(tmp_path / "v.png")


@pytest.mark.parametrize("name", ["v.exr", "v"])
def test_a_damaged_exr_is_named(tmp_path, name):
    assert "the EXR is damaged" in refusal(saved(tmp_path / name, b"v/1\1\2\0\0\0channels\0"))


@pytest.mark.parametrize("header", [b"\0" * 7, b"BIN\0" + bytes(16), b"DDS " + bytes(124), b"{" + b" " * 300])
@pytest.mark.parametrize("name", ["v.raw", "v.vol", "v.dds"])
def test_an_offset_skips_any_header(tmp_path, name, header):
    path = saved(tmp_path / name, header + VOXELS.tobytes())
    assert same_bits(read(path, "--input-size", "5x3x4", "--input-offset", len(header)), VOXELS)


def test_an_offset_must_fit_the_file(tmp_path):
    path = saved(tmp_path / "v.vol", bytes(8) + VOXELS.tobytes())
    for offset in (7, 9, 2**32 - 1):
        message = refusal(path, "--input-size", "5x3x4", "--input-format", "r8", "--input-offset", offset)
        assert f"takes 60 bytes after a header of {offset}, but the file has 68" in message


def test_each_field_has_its_own_offset(tmp_path):
    saved(tmp_path / "a.vol", bytes(3) + VOXELS.tobytes())
    saved(tmp_path / "b.vol", bytes(9) + VOXELS[::-1].tobytes())
    channels = [{"file": "a.vol", "input": {"size": [5, 3, 4], "offset": 3}}, {"file": "b.vol"}]
    preset = write_json(tmp_path / "p.json", {"size": [5, 3, 4], "channels": channels})
    voxels = read(preset, "--input-size", "5x3x4", "--input-offset", 9)
    assert same_bits(voxels, np.concatenate([VOXELS, VOXELS[::-1]], -1))


@pytest.mark.parametrize("name", ["runs8.bmp", "palette.tga", "progressive.jpg", "bc7-3d.dds"])
def test_any_allocation_may_fail(tmp_path, name):
    files = {key: content for key, (content, _) in LOSSLESS.items()} | JPEGS | blocks.files("bc7", foreign.SIZE)
    arguments = ["info", str(saved(tmp_path / name, files[name])), "-j1"]
    printed = run(*arguments).stdout
    for result in each_fault(arguments, "FAIL_ALLOCATION"):
        assert result.stdout == printed if result.returncode == 0 else result.returncode == 4, result.stderr
        assert result.returncode == 0 or "memory" in result.stderr and "Sanitizer" not in result.stderr
