"""--check compares what each container holds, not its bytes."""

import pytest
import zstandard
from PIL import Image, PngImagePlugin

from support import foreign, run, write_json
from support.containers import convert, random_volume, read_ktx2

VOXELS = random_volume("rgba8", (7, 5, 4))


def check(folder, outputs, *flags, voxels=VOXELS, status=1):
    return convert(folder, voxels, outputs, "--check", *flags, status=status).stderr


def test_one_changed_voxel_is_found_in_every_container(tmp_path):
    outputs, flags = "v.ktx2 v.ktx v.dds v.asset v.raw v.png", ["--mips", "--compress", "zstd", "--sidecar", "unity"]
    convert(tmp_path, VOXELS, outputs, *flags)
    check(tmp_path, outputs, *flags, status=0)
    changed = VOXELS.copy()
    changed[0, 2, 6, 3] ^= 1
    message = check(tmp_path, outputs, *flags, voxels=changed)
    assert all(f"{name}: differs, first at voxel (6, 2, 0) of level 0" in message for name in outputs.split())


def test_every_mip_level_counts(tmp_path):
    convert(tmp_path, VOXELS, "v.dds", "--mips")
    data = (tmp_path / "v.dds").read_bytes()
    (tmp_path / "v.dds").write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    assert "of level 2" in check(tmp_path, "v.dds", "--mips")


@pytest.mark.parametrize(
    "file, flag",
    [
        ("v.ktx2", "--mips"),
        ("v.ktx2", "--compress=zstd"),
        ("v.dds", "--srgb"),
        ("v.png", "--srgb"),
        ("v.png", "--layout=grid"),
        ("v.raw", "--format=rgba16"),
        ("v.ktx", "--flip-y"),
    ],
)
def test_another_option_is_a_difference(tmp_path, file, flag):
    convert(tmp_path, VOXELS, file, flag)
    check(tmp_path, file, flag, status=0)
    assert f"{file}: differs" in check(tmp_path, file)


def test_an_assets_wrap_modes_count(tmp_path):
    bake = ["bake", write_json(tmp_path / "p.json", {"size": 4, "shape": "sphere"}), "-o", tmp_path / "v.asset"]
    run(*bake)
    assert "clamped in z" in run(*bake, "--set", "tile=xy", "--check", status=1).stderr


def test_another_compressor_is_no_difference(tmp_path):
    convert(tmp_path, VOXELS, "v.ktx2 v.png", "--compress", "zstd")
    assert read_ktx2(tmp_path / "v.ktx2")[0]["scheme"] == 2
    packed = zstandard.ZstdCompressor(19).compress(VOXELS.tobytes())
    (tmp_path / "v.ktx2").write_bytes(foreign.ktx2(37, (7, 5, 4), packed, 2, VOXELS.size))
    image, text = Image.open(tmp_path / "v.png"), PngImagePlugin.PngInfo()
    text.add_text("noisebake", image.text["noisebake"])
    image.save(tmp_path / "v.png", pnginfo=text, optimize=True)
    check(tmp_path, "v.ktx2 v.png", "--compress", "zstd", status=0)


def test_in_a_sidecar_only_our_keys_count(tmp_path):
    convert(tmp_path, VOXELS, "v.png", "--sidecar", "unity")
    meta = tmp_path / "v.png.meta"
    meta.write_text(meta.read_text().replace("aniso: 1", "aniso: 4").replace("\n", "\r\n"))
    check(tmp_path, "v.png", "--sidecar", "unity", status=0)
    meta.write_text(meta.read_text().replace("textureShape: 8", "textureShape: 1"))
    assert "v.png.meta: differs" in check(tmp_path, "v.png", "--sidecar", "unity")


def test_each_missing_or_broken_file_is_named_once(tmp_path):
    outputs = "v.raw v.ktx2 v.dds s{z}.png"
    convert(tmp_path, VOXELS, outputs)
    (tmp_path / "v.raw.json").unlink()
    (tmp_path / "s001.png").unlink()
    (tmp_path / "s003.png").write_bytes((tmp_path / "s002.png").read_bytes())
    (tmp_path / "v.ktx2").write_bytes((tmp_path / "v.dds").read_bytes())
    (tmp_path / "v.dds").write_bytes(b"DDS ")
    named = [line.split(": ")[2] for line in check(tmp_path, outputs).splitlines()]
    assert sorted(named) == ["s001.png", "s003.png", "v.dds", "v.ktx2", "v.raw", "v.raw.json"]
