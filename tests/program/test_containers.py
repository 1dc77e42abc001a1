"""What the writers write, as independent readers and other tools' files judge it."""

import json
import struct
import subprocess

import numpy as np
import pytest
import yaml
from PIL import Image

from support import FORMATS, SAMPLES, bake, isas, needs_samples, read_raw, run, write_json
from support.containers import (
    READERS,
    TEXTURES,
    box_filter,
    convert,
    png_chunks,
    random_volume,
    read_asset,
    read_dds,
    read_ktx,
    read_ktx2,
    read_levels,
    read_pictures,
    read_png,
    same_bits,
)
from support.foreign import sheet

PNG_FORMATS = ["r8", "rg8", "rgba8", "r16", "rg16", "rgba16"]
NOISE = {"size": [12, 10, 6], "noise": "value", "frequency": 2}


def read_back(path):
    run("convert", path, "-o", path.parent / "back.raw")
    return read_raw(path.parent / "back.raw")


@pytest.mark.parametrize("size, flags, levels", [((7, 5, 3), ["--mips"], 3), ((1, 1, 1), [], 1)])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_survives_every_container(tmp_path, name, size, flags, levels):
    voxels = random_volume(name, size)
    convert(tmp_path, voxels, TEXTURES, *flags)
    convert(tmp_path, voxels, "zstd.ktx2", "--compress", "zstd", *flags)
    chain = read_levels(tmp_path / "v.ktx2")
    assert len(chain) == levels and same_bits(chain[0], voxels)
    for file in [*TEXTURES.split(), "zstd.ktx2"]:
        assert [level.tobytes() for level in read_pictures(tmp_path / file)] == [level.tobytes() for level in chain]
        assert same_bits(read_back(tmp_path / file), voxels), file


@pytest.mark.parametrize("size", [(7, 5, 3), (1, 1, 1)])
@pytest.mark.parametrize("name", PNG_FORMATS)
def test_png_holds_every_bit_and_other_readers_agree(tmp_path, name, size):
    voxels = random_volume(name, size).copy()
    voxels[0, ..., 3:] = 0  # colour must survive under alpha 0
    convert(tmp_path, voxels, "v.png")
    assert same_bits(read_back(tmp_path / "v.png"), voxels)

    expected = sheet(voxels, size[2])
    if name.startswith(("rg8", "rg16")):
        expected = np.pad(expected, [(0, 0), (0, 0), (0, 1)])
    assert same_bits(read_png(tmp_path / "v.png"), expected)
    subprocess.run(["pngcheck", "-q", tmp_path / "v.png"], check=True)
    image = Image.open(tmp_path / "v.png")
    assert image.text == {"noisebake": f"size={'x'.join(map(str, size))} format={name} layout=strip"}
    assert np.array_equal(np.atleast_3d(image), expected >> 8 if name in ("rg16", "rgba16") else expected)


def test_one_bake_gives_the_same_voxels_in_png_ktx2_and_raw(tmp_path):
    voxels = bake(tmp_path, NOISE, "-o", tmp_path / "v.png", "-o", tmp_path / "v.ktx2", format="r8")
    assert voxels.std() > 10
    assert np.array_equal(read_levels(tmp_path / "v.ktx2")[0][..., 0], voxels)
    assert np.array_equal(Image.open(tmp_path / "v.png"), sheet(voxels, 6))


@pytest.mark.parametrize("name", ["r16f", "r32f"])
def test_png_takes_16_bits_from_the_floats(tmp_path, name):
    floats = bake(tmp_path, NOISE)
    run("bake", tmp_path / "preset.json", "-o", tmp_path / "v.png", "--format", name)
    assert np.array_equal(Image.open(tmp_path / "v.png"), sheet(np.floor(floats.astype("f8") * 65535 + 0.5), 6))


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize(
    "flags, columns",
    [([], 12), (["--layout", "column"], 1), (["--layout", "grid"], 3), (["--columns", "6"], 6)],
)
def test_a_marked_corner_stays_in_its_corner(tmp_path, flags, columns, flip):
    voxels = np.zeros((12, 3, 5, 1), "u1")
    voxels[0, 0, 0], voxels[0, 0, -1], voxels[0, -1, 0], voxels[-1, 0, 0] = 255, 1, 2, 3
    convert(tmp_path, voxels, f"v.png v.raw {TEXTURES}", *flags, *["--flip-y"] * flip)
    expected = voxels[:, ::-1] if flip else voxels
    assert np.array_equal(Image.open(tmp_path / "v.png"), sheet(expected, columns)[..., 0])
    assert same_bits(read_raw(tmp_path / "v.raw"), expected) and same_bits(read_back(tmp_path / "v.png"), expected)
    for file in TEXTURES.split():
        assert same_bits(read_pictures(tmp_path / file)[0], voxels if file == "v.asset" else expected)


def test_flipping_a_vector_negates_its_y(tmp_path):
    preset = {**NOISE, "vector": "gradient"}
    upright = bake(tmp_path, preset, format="rgba32f")
    assert np.array_equal(bake(tmp_path, preset, "--flip-y", format="rgba32f"), upright[:, ::-1] * [1, -1, 1, 1])


@pytest.mark.parametrize("name", ["r8", "rg16"])
def test_slices_are_a_file_each_and_read_again(tmp_path, name):
    voxels = random_volume(name, (5, 3, 11))
    convert(tmp_path, voxels, "s_{z}.png")
    files = sorted(tmp_path.glob("s_*.png"))
    assert [file.name for file in files] == [f"s_{z:03}.png" for z in range(11)]
    assert same_bits(np.stack([read_png(file)[..., : voxels.shape[3]] for file in files]), voxels)
    assert same_bits(read_back(tmp_path / "s_{z}.png"), voxels)
    assert same_bits(read_back(files[4]), voxels[4:5])
    files[7].unlink()
    assert "s_007.png" in run("info", tmp_path / "s_{z}.png", status=4).stderr


def test_a_long_strip_becomes_a_grid_unless_it_is_asked_for(tmp_path):
    def image_size(depth, *flags):
        result = convert(tmp_path, np.zeros((depth, 2, 128), "u1"), "v.png", *flags)
        return Image.open(tmp_path / "v.png").size, "[large-image]" in result.stderr

    assert image_size(128) == ((16384, 2), False)
    assert image_size(130) == ((256, 130), False)
    assert image_size(130, "--layout", "strip") == ((16640, 2), True)


@pytest.mark.parametrize("size", [(16, 8, 4), (7, 5, 3), (37, 21, 11), (1, 1, 13), (6, 1, 1), (520, 260, 9)])
def test_mips_are_a_box_filter_that_keeps_the_mean(tmp_path, size):
    voxels = np.random.default_rng(1).random((*size[::-1], 2), "f4")
    convert(tmp_path, voxels, "v.ktx2", "--mips")
    chain = read_levels(tmp_path / "v.ktx2")
    assert len(chain) == max(size).bit_length() and chain[-1].shape == (1, 1, 1, 2)
    for above, level in zip(chain, chain[1:]):
        np.testing.assert_allclose(level.mean((0, 1, 2), "f8"), voxels.mean((0, 1, 2), "f8"), atol=1e-6)
        if above.size < 100_000:
            np.testing.assert_allclose(level, box_filter(above), atol=2e-7)
    if voxels.size > 100_000:
        pairs = voxels.reshape(size[2], size[1] // 2, 2, size[0] // 2, 2, 2).mean((2, 4))
        np.testing.assert_allclose(chain[1][0], (4 * pairs[0] + 4 * pairs[1] + pairs[2]) / 9, atol=3e-7)


def test_mips_come_from_the_floats(tmp_path):
    bake(tmp_path, NOISE, "-o", tmp_path / "float.ktx2", "--mips")
    bake(tmp_path, NOISE, "-o", tmp_path / "byte.ktx2", "--mips", format="r8")
    for floats, stored in zip(read_levels(tmp_path / "float.ktx2"), read_levels(tmp_path / "byte.ktx2"), strict=True):
        assert np.array_equal(stored, np.floor(floats.astype("f8") * 255 + 0.5))


def test_a_constant_keeps_its_bits_in_every_mip(tmp_path):
    convert(tmp_path, np.full((11, 7, 23), 0.7, "f4"), "v.ktx2", "--mips")
    assert all((level == np.float32(0.7)).all() for level in read_levels(tmp_path / "v.ktx2"))


def test_bytes_do_not_depend_on_threads_or_instructions(tmp_path):
    preset = write_json(tmp_path / "p.json", {**NOISE, "size": [131, 130, 70]})
    results = set()
    for threads, isa in enumerate([*isas(), "baseline"], 1):
        outputs = ["-o", "v.ktx2", "-o", "v.png", "--mips", "--compress", "zstd"]
        run("bake", preset, *outputs, "-j", threads, "--isa", isa, cwd=tmp_path)
        results.add((tmp_path / "v.ktx2").read_bytes() + (tmp_path / "v.png").read_bytes())
    assert len(results) == 1


@pytest.mark.parametrize("name", FORMATS)
def test_ktx_headers_follow_their_specifications(tmp_path, name):
    channels, dtype = FORMATS[name]
    sample_bytes = np.dtype(dtype).itemsize
    convert(tmp_path, random_volume(name, (7, 5, 3)), "v.ktx2 v.ktx", "--mips")

    header, _ = read_ktx2(tmp_path / "v.ktx2")
    assert (header["type_size"], header["layers"], header["faces"]) == (sample_bytes, 0, 1)
    assert list(header["keys"].items()) == [("KTXorientation", b"rdi\0"), ("KTXwriter", b"noisebake\0")]
    end, alignment = header["keys_at"] + header["keys_size"], np.lcm(channels * sample_bytes, 4)
    for offset, length, _ in reversed(header["index"]):
        assert offset == end + -end % alignment
        end = offset + length
    assert end == (tmp_path / "v.ktx2").stat().st_size

    header, _ = read_ktx(tmp_path / "v.ktx")
    assert header["type"] == {"u1": 0x1401, "<u2": 0x1403, "<f2": 0x140B, "<f4": 0x1406}[dtype]
    assert header["gl_format"] == header["base_format"] == {1: 0x1903, 2: 0x8227, 4: 0x1908}[channels]
    assert (header["layers"], header["faces"], header["keys"]) == (0, 1, {"KTXorientation": b"S=r,T=d,R=i\0"})


def test_srgb_changes_the_tag_and_no_voxel(tmp_path):
    voxels = random_volume("rgba8", (4, 4, 2))
    convert(tmp_path, voxels, f"v.png {TEXTURES}", "--srgb", "--sidecar", "unity")
    headers = {}
    for extension, read in READERS.items():
        headers[extension], _ = read(tmp_path / f"v{extension}")
        assert same_bits(read_pictures(tmp_path / f"v{extension}")[0], voxels)
    assert [headers[extension]["format"] for extension in (".ktx2", ".ktx", ".dds")] == [43, 0x8C43, 29]
    assert (headers[".asset"]["m_Format"], headers[".asset"]["m_ColorSpace"]) == ("4", "1")
    descriptor = struct.unpack("<23I", headers[".ktx2"]["descriptor"])
    assert descriptor[3] >> 16 == 2 and descriptor[19] >> 24 == 0x1F  # the sRGB curve, but not for alpha
    assert b"sRGB" in png_chunks(tmp_path / "v.png") and "sRGBTexture: 1" in (tmp_path / "v.png.meta").read_text()
    subprocess.run(["pngcheck", "-q", tmp_path / "v.png"], check=True)


@needs_samples
def test_ktx2_agrees_with_the_khronos_tool(tmp_path):
    samples = [path for path in (SAMPLES / "ktx-create").glob("*.ktx2") if "R8G8B8_" not in path.name]
    samples = [path for path in samples if "zlib" not in path.name]
    assert len(samples) >= 20
    for sample in samples:
        theirs, levels = read_ktx2(sample)
        flags = ["--mips"] * (len(levels) > 1) + ["--compress=zstd"] * (theirs["scheme"] == 2)
        convert(tmp_path, levels[0], "v.ktx2", *flags)
        ours, _ = read_ktx2(tmp_path / "v.ktx2")
        for header in (ours, theirs):
            header["index"] = [unpacked for _, _, unpacked in header["index"]]
            del header["keys"], header["keys_size"]
        assert ours == theirs, sample.name


@needs_samples
def test_dds_agrees_with_a_real_one(tmp_path):
    theirs, (voxels,) = read_dds(SAMPLES / "magnum" / "dxt10-rgba8unorm-3d.dds")
    convert(tmp_path, voxels, "v.dds")
    # Theirs flags a count of one level, has the pitch of the RGB file that it came from, and calls its alpha opaque.
    # It lacks DDSCAPS_COMPLEX, which Microsoft asks of every volume.
    assert read_dds(tmp_path / "v.dds")[0] == {
        **theirs,
        "flags": theirs["flags"] & ~0x20000,
        "pitch": 12,
        "caps": theirs["caps"] | 0x8,
        "alpha_mode": 0,
    }
    convert(tmp_path, voxels, "v.dds", "--mips")
    ours, _ = read_dds(tmp_path / "v.dds")
    assert (ours["flags"], ours["caps"], ours["levels"]) == (theirs["flags"], 0x401008, 2)


@needs_samples
def test_an_asset_from_unity_comes_back_byte_for_byte(tmp_path):
    sample, copy = SAMPLES / "unity" / "Light_Volume_Bridge_0.asset", tmp_path / "Light Volume Bridge_0.asset"
    run("convert", sample, "-o", copy)
    assert copy.read_bytes() == sample.read_bytes().replace(b"m_IsReadable: 1", b"m_IsReadable: 0")


def test_an_asset_repeats_on_tiled_axes(tmp_path):
    bake(tmp_path, {**NOISE, "tile": "xz"}, "-o", tmp_path / "v.asset")
    settings = read_asset(tmp_path / "v.asset")[0]["m_TextureSettings"]
    assert [settings[f"m_Wrap{axis}"] for axis in "UVW"] == ["0", "1", "0"]


@pytest.mark.parametrize("name", ["a: b", "say \"a\" 'b'", "a\n  m_Width: 9", "#1", "null", "12", "brume é ", "a\\b"])
def test_an_odd_name_stays_a_name(tmp_path, name):
    path = tmp_path / f"{name}.asset"
    voxels = bake(tmp_path, NOISE, "-o", path, "-o", tmp_path / f"{name}.png", "--sidecar", "unity")
    body = path.read_text().split("&11700000\n")[1]
    assert yaml.safe_load(body)["Texture3D"]["m_Name"] == name
    assert np.array_equal(read_back(path)[..., 0], voxels)
    for extension, importer in (("asset", "NativeFormatImporter"), ("png", "TextureImporter")):
        meta = yaml.safe_load((tmp_path / f"{name}.{extension}.meta").read_text())
        assert list(meta) == ["fileFormatVersion", "guid", importer]


@pytest.mark.parametrize(
    "output, message",
    [
        ({"path": "v.tga"}, ".ktx2, .ktx, .raw, .png, .dds, .asset, .exr, .vf or .fga"),
        ({"path": "v.dds", "compress": "zstd"}, '.dds has no option "compress"; use .ktx2'),
        ({"path": "v.raw", "mips": True}, '.raw has no option "mips"'),
        ({"path": "v.ktx2", "format": "r8"}, "too few channels for the volume's 2; use rg8"),
        ({"path": "v.ktx2", "srgb": True}, "rgba8, not rg8"),
        ({"path": "v.png", "columns": 4}, "4 does not divide 6"),
        ({"path": "v.png", "columns": 2, "layout": "strip"}, 'is for the layout "grid"'),
        ({"path": "v.png", "layout": "slices"}, "needs {z}"),
        ({"path": "v{z}.png", "layout": "grid"}, 'is for the layout "slices"'),
        ({"path": "v{z}.png", "sidecar": "unity"}, "in one image"),
        ({"path": "v{z}.dds"}, "only a .png"),
        ({"path": "v.dds", "as": "2d", "layout": "slices"}, "only a .png"),
        ({"path": "v.dds", "columns": 2}, 'add "as": "2d"'),
        ({"path": "v.ktx", "as": "2d", "columns": 4}, "4 does not divide 6"),
        ({"path": "v.asset", "sidecar": "godot"}, "Godot does not import"),
    ],
)
def test_an_impossible_output_is_refused(tmp_path, output, message):
    preset = write_json(tmp_path / "p.json", {"size": [4, 4, 6], "channels": [0.2, 0.4], "outputs": [output]})
    assert message in run("bake", preset, cwd=tmp_path, status=3).stderr
    assert list(tmp_path.iterdir()) == [preset]


@pytest.mark.parametrize(
    "file, message", [("v.png", "for one PNG"), ("v.ktx", "under 4 GiB"), ("v.asset", "under 2 GiB")]
)
def test_what_a_container_cannot_hold_is_refused_at_once(tmp_path, file, message):
    preset = write_json(tmp_path / "p.json", {**NOISE, "size": 2048})
    assert message in run("bake", preset, "-o", tmp_path / file, status=3).stderr


def test_flags_reach_only_the_outputs_that_have_them_and_win_over_the_preset(tmp_path):
    outputs = [{"path": "v.png", "layout": "grid", "columns": 2}, "v.asset", "v.raw", "v.ktx2"]
    preset = write_json(tmp_path / "p.json", {**NOISE, "outputs": outputs})
    run("bake", preset, "--layout", "column", "--sidecar", "godot", "--mips", "--compress", "zstd", cwd=tmp_path)
    out = tmp_path / "out"
    assert {path.name for path in out.iterdir()} == {
        "v.png",
        "v.png.import",
        "v.asset",
        "v.raw",
        "v.raw.json",
        "v.ktx2",
    }
    assert Image.open(out / "v.png").size == (12, 60)
    assert json.loads((out / "v.raw.json").read_text()) == {"size": [12, 10, 6], "format": "r8"}
