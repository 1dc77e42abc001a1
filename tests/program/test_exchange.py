"""OpenEXR, vector fields, sheets cut by a grid, and the odd files that other tools write."""

import struct
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image

from support import ROOT, bake, foreign, light, read_raw, run, write_json, write_raw
from support.containers import random_volume
from support.reading import read, refusal, saved, with_alpha

pytestmark = pytest.mark.usefixtures("in_folder")

CASES = ROOT / "tests/cases"
CURL = {"size": [6, 5, 4], "noise": "simplex", "frequency": 1, "vector": "curl"}


def copied(name):
    return saved(Path(name).resolve(), (CASES / name).read_bytes())


def write_exr(path, pixels, names, compression="zip", tile=0, corner=0):
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], len(names), "half" if pixels.dtype == "f2" else "float")
    spec.channelnames, spec.tile_width, spec.tile_height, spec.x, spec.y = list(names), tile, tile, corner, corner
    spec.attribute("compression", compression)
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(pixels.astype("f4")) and file.close()
    return path


def read_exr(path):
    file = oiio.ImageInput.open(str(path))
    return file.read_image(oiio.FLOAT), file.spec().channelnames


def waves(channels, dtype):
    y, x, channel = np.mgrid[:70, :45, :channels]
    return (3 * np.sin(0.1 * x + channel) * np.cos(0.07 * y)).astype(dtype)


@pytest.mark.parametrize(
    "name", ["flow.vf", "distances.exr", "snorm.dds", "padded-rows.dds", "no-format-flags.dds", "rgb-2d.ktx"]
)
def test_the_cases(name):
    voxels = read(copied(name), *["--input-size", 4] * name.endswith("exr"))
    assert np.array_equal(voxels, read_raw(CASES / f"{name.partition('.')[0]}.expected.raw"))


def test_files_that_are_refused_are_told_why():
    assert "WebP is not supported; save it as a PNG" in refusal(copied("strip.webp"))
    Image.new("L", (4, 4)).save("a.tif")
    assert "TIFF is not supported; save it as a PNG" in refusal(Path("a.tif").resolve())
    assert "line ends" in refusal(copied("crlf-damaged.bmp"))
    assert "DWA" in refusal(write_exr(Path("a.exr").resolve(), waves(3, "f2"), "RGB", "dwaa"))


@pytest.mark.parametrize("tile", [0, 16])
@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("compression", ["none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a"])
def test_we_read_an_exr_as_openimageio_does(tmp_path, compression, dtype, tile):
    path = write_exr(tmp_path / "a.exr", waves(4, dtype), "RGBA", compression, tile, corner=-7)
    if compression.startswith("b44") and dtype == "f4":
        assert "B44" in refusal(path)
    else:
        assert np.array_equal(read(path)[0], read_exr(path)[0])


@pytest.mark.parametrize("compression", ["none", "rle", "zip", "piz", "pxr24"])
@pytest.mark.parametrize("types", ["hhhhf", "hhhf", "fhh"])
def test_an_exr_may_mix_halves_and_floats(tmp_path, compression, types):
    image = oiio.ImageBuf(waves(len(types), "f2").astype("f4"))
    image.specmod().channelnames = tuple("RGBAZ"[: len(types)])
    image.set_write_format(tuple({"h": oiio.TypeHalf, "f": oiio.TypeFloat}[letter] for letter in types))
    image.specmod().attribute("compression", compression)
    assert image.write(str(tmp_path / "a.exr"))
    assert np.array_equal(read(tmp_path / "a.exr"), with_alpha(waves(len(types), "f2")[None, ..., :4]))


@pytest.mark.parametrize(
    "names, ours",
    [
        ("Y", [0]),
        ("Z", [0]),
        ("RG", [0, 1]),
        ("RGB", [0, 1, 2]),
        ("YA", [0, 0, 0, 1]),
        ("RGBZ", [0, 1, 2]),
        ("RGBAZ", [0, 1, 2, 3]),
        (["depth.Z", "main.R", "main.G"], [1, 2]),
    ],
)
@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_an_exrs_channels_are_found_by_name(tmp_path, names, ours, dtype):
    pixels = waves(len(names), dtype)
    assert np.array_equal(read(write_exr(tmp_path / "a.exr", pixels, list(names))), with_alpha(pixels[None, ..., ours]))


@pytest.mark.parametrize("name", ["r16f", "rg16f", "rgba16f", "r32f", "rg32f", "rgba32f"])
def test_openimageio_reads_our_sheets_and_sequences(name):
    voxels = np.nan_to_num(random_volume(name, (9, 21, 4)))
    flags = [write_raw(Path("a.raw"), voxels), "-o", "sheet.exr", "-o", "frame{z}.exr"]
    run("convert", *flags)
    run("convert", *flags, "--check")
    pixels, names = read_exr("sheet.exr")
    assert np.array_equal(pixels, foreign.sheet(voxels, 4))
    assert "".join(names) == {1: "Y", 2: "RG", 4: "RGBA"}[voxels.shape[3]]
    assert np.array_equal(read_exr("frame002.exr")[0], voxels[2])
    for path in "sheet.exr", "frame{z}.exr":
        assert np.array_equal(read(Path(path)), voxels)


def test_a_colour_in_an_exr_is_linear_and_premultiplied():
    write_json(
        Path("a.json"),
        {"size": [4, 4, 1], "formula": "x", "colors": [[0, "#80402080"], [1, "#80402080"]], "tile": False},
    )
    run("bake", "a.json", "-o", "a.exr")
    expected = [*light.decode(np.array([128, 64, 32]) / 255) * 128 / 255, 128 / 255]
    assert read_exr("a.exr")[0][0, 0] == pytest.approx(expected, rel=2e-3)
    assert "(linear light), premultiplied" in run("info", "a.exr").stdout


def test_vector_fields_hold_the_signed_vectors_with_x_fastest(tmp_path):
    vectors = bake(tmp_path, CURL, format="rgba32f")
    flags = ["preset.json", "-o", "a.vf", "-o", "a.fga"]
    run("bake", *flags)
    run("bake", *flags, "--check")
    assert run("bake", *flags, "--check", "--set", "seed=1", status=1).stderr.count("differs") == 2
    assert Path("a.vf").read_bytes() == b"VF_V" + struct.pack("<3H", 6, 5, 4) + vectors[..., :3].tobytes()
    numbers = np.array(Path("a.fga").read_text().split(",")[:-1], "f4")
    assert list(numbers[:3]) == [6, 5, 4] and (numbers[3:6] < numbers[6:9]).all()
    assert np.array_equal(numbers[9:], vectors[..., :3].ravel())
    for name in "a.vf", "a.fga":
        assert np.array_equal(read(Path(name)), vectors)
        assert "content vector" in run("info", name).stdout


def test_a_scalar_field_and_what_unreal_refuses(tmp_path):
    values = bake(tmp_path, {"size": [6, 5, 4], "noise": "value", "frequency": 1})
    run("bake", "preset.json", "-o", "a.vf")
    assert Path("a.vf").read_bytes() == b"VF_F" + struct.pack("<3H", 6, 5, 4) + values.tobytes()
    assert np.array_equal(read(Path("a.vf"))[..., 0], values)
    assert "holds vectors" in run("bake", "preset.json", "-o", "a.fga", status=3).stderr
    write_json(Path("a.json"), CURL | {"size": [129, 2, 2]})
    assert "over 128" in run("bake", "a.json", "-o", "a.fga", status=3).stderr


def test_an_fga_as_other_tools_save_it(tmp_path):
    text = b"\xef\xbb\xbf2.0,1.0,1.0, -1,-1,-1, 1,1,1,\r\n1.5E+00, -2, .25,\r\n4,5,6"
    assert read(saved(tmp_path / "a.fga", text)).ravel().tolist() == [1.5, -2, 0.25, 1, 4, 5, 6, 1]
    assert "number 14 is not a finite number" in refusal(saved(tmp_path / "a.fga", text.replace(b"5,6", b"x,6")))


def small_float(bits, mantissa_bits):
    exponent, mantissa = bits >> mantissa_bits, (bits & (1 << mantissa_bits) - 1) / 2**mantissa_bits
    return np.where(exponent == 0, mantissa * 2.0**-14, (1 + mantissa) * 2.0 ** (exponent - 15))


WORDS = np.random.default_rng(1).integers(0, 2**32, (4, 3, 5)) & ~(1 << 6 | 1 << 17 | 1 << 27)
PACKED = {
    (123, 67, 73, 0x8C3D): np.stack([(WORDS >> shift & 511) * 2.0 ** ((WORDS >> 27) - 24) for shift in (0, 9, 18)], -1),
    (122, 26, 74, 0x8C3A): np.stack(
        [small_float(WORDS & 2047, 6), small_float(WORDS >> 11 & 2047, 6), small_float(WORDS >> 22, 5)], -1
    ),
    (38, 31, 12, 0x8F97): np.maximum(WORDS.astype("<u4")[..., None].view("i1") / np.float32(127), -1),
    (78, 37, 26, 0x8F99): np.maximum(WORDS.astype("<u4")[..., None].view("<i2") / np.float32(32767), -1),
}


@pytest.mark.parametrize("codes", PACKED)
def test_signed_and_packed_formats_become_floats(tmp_path, codes):
    vulkan, dxgi, unity, gl = codes
    data = WORDS.astype("<u4").tobytes()
    files = {
        "a.ktx2": foreign.ktx2(vulkan, foreign.SIZE, data),
        "a.dds": foreign.dds(foreign.SIZE, data, dx10=[dxgi, 4, 0, 1, 0]),
        "a.asset": foreign.asset(unity, foreign.SIZE, data),
        "a.ktx": foreign.ktx(0x1400, 0x1908, gl, foreign.SIZE, data),
    }
    for name, content in files.items():
        assert np.array_equal(read(saved(tmp_path / name, content)), with_alpha(PACKED[codes].astype("f4"))), name
    run("convert", "a.dds", "-o", "b.dds", "--format", "rgba8")
    assert np.abs(read(tmp_path / "b.dds")[..., 0] / 255 - np.clip(PACKED[codes][..., 0], 0, 1)).max() < 0.002


@pytest.mark.parametrize("name, dtype", [("rgb8", "u1"), ("rgb16", "<u2"), ("rgb16f", "<f2"), ("rgb32f", "<f4")])
def test_bare_voxels_of_three_channels(tmp_path, name, dtype):
    voxels = foreign.random_voxels(3).astype(dtype)
    path = saved(tmp_path / "a.bin", voxels.tobytes())
    assert np.array_equal(read(path, "--input-size", "5x3x4", "--input-format", name), with_alpha(voxels))


def test_a_dds_with_a_rounded_length_or_without_its_smallest_levels(tmp_path):
    voxels = foreign.random_voxels(1)[:1]
    plain = foreign.dds((5, 3, 1), voxels.tobytes(), dx10=[61, 3, 0, 1, 0], caps2=0)
    assert np.array_equal(read(saved(tmp_path / "a.dds", plain + b"\0")), voxels)
    claims_three = plain[:28] + struct.pack("<I", 3) + plain[32:]
    assert np.array_equal(read(saved(tmp_path / "a.dds", claims_three + bytes(2))), voxels)
    assert "cut short" in refusal(saved(tmp_path / "a.dds", claims_three + bytes(1)))


def test_a_grid_cuts_a_sheet_as_a_flag_and_as_a_key(tmp_path):
    frames = np.stack(np.split(np.asarray(Image.open(copied("tall_8x1.png"))), 8, axis=1))
    assert "give --input-grid 8x1" in run("info", "tall_8x1.png").stderr
    assert np.array_equal(read(Path("tall_8x1.png"), "--input-grid", "8x1", "--strict")[..., 0], frames)
    for grid in [8, 1], "8x1":
        preset = {"size": [16, 32, 8], "tile": False, "file": "tall_8x1.png", "input": {"grid": grid}}
        assert np.array_equal(bake(tmp_path, preset, "--strict", format="r8"), frames)
    assert "cannot hold 200x1 frames" in refusal(Path("tall_8x1.png"), "--input-grid", "200x1")
    run("info", "tall_8x1.png", "--input-grid", "8", status=2)


def test_frames_whose_size_is_not_whole_stay_centred():
    frames = read(copied("wisp_5x2.png"), "--input-grid", "5x2")[..., 0].astype(float)
    assert frames.shape == (10, 16, 13)
    assert np.abs((frames.sum(1) * np.arange(13)).sum(1) / frames.sum((1, 2)) - 6).max() < 0.1


@pytest.mark.parametrize(
    "name, size, advice",
    [
        ("mask", (512, 512), ""),
        ("sky", (512, 256), ""),
        ("icon_32x32", (32, 32), ""),
        ("ramp", (256, 1), ""),
        ("smoke_8x4", (512, 512), "8x4"),
        ("strip", (1024, 32), "32x1"),
        ("column", (16, 64), "1x4"),
    ],
)
def test_only_a_clear_sign_of_a_sheet_gets_the_warning(name, size, advice):
    Image.new("L", size).save(f"{name}.png")
    warning = run("info", f"{name}.png").stderr
    assert f"--input-grid {advice} " in warning if advice else warning == ""
