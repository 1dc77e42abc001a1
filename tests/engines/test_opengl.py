"""Our files in OpenGL. Mesa decodes the compressed formats with code of its own, so it also checks our reader."""

import ctypes
import shutil
import subprocess

import numpy as np
import pytest

from engines import manual, opengl, probes, textures
from engines.probes import BLOCK_FORMATS, ODD, bake_noise, read_back
from support import FORMATS, SAMPLES, foreign, needs_samples, run, write_raw

CONTAINERS = ["ktx2", "ktx", "dds"]


@pytest.fixture(scope="module", autouse=True)
def context():
    opengl.start()


def upload(path, kind, **options):
    texture = textures.load(path)
    assert texture.kind == kind
    opengl.upload(texture, **options)
    return texture


def decoded_by_us(folder, entry, size, data):
    """Our reader takes level 0 of a file, so the bytes get a file of their own."""
    (folder / "level.ktx2").write_bytes(foreign.ktx2(textures.format_with("gl", entry.gl).vulkan, size, data))
    return read_back(folder / "level.ktx2")


def test_the_manuals_code_uploads_a_volume_for_the_example_shader(tmp_path, shield):
    manual.follow("OpenGL and Vulkan", tmp_path)
    source = "#include <GL/gl.h>\n" + manual.snippet("OpenGL and Vulkan", "c", "upload_volume")
    command = "cc -Wall -Werror -shared -fPIC -x c - -o upload.so -lGL".split()
    subprocess.run(command, input=source, text=True, cwd=tmp_path, check=True)
    upload_volume = ctypes.CDLL(tmp_path / "upload.so").upload_volume

    upload_volume((tmp_path / "shield.raw").read_bytes(), 128, 128, 128)
    opengl.check(probes.slices(shield))
    settings = dict(time=probes.SHIELD_TIME, period=4, tint=probes.SHIELD_TINT, contrast=1)
    picture = opengl.draw((manual.SHIELD / "shield.frag").read_text(), (128, 128), **settings)
    probes.assert_close(np.minimum(picture, 1), probes.shield_glow(shield), 0.1)

    voxels = bake_noise(tmp_path / "odd.raw", "r8", ODD)
    upload_volume((tmp_path / "odd.raw").read_bytes(), *ODD)
    opengl.check(probes.between_voxels(voxels), 2)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("name", FORMATS)
def test_a_volume_gives_every_voxel(tmp_path, name, container):
    voxels = bake_noise(tmp_path / f"a.{container}", name, ODD)
    upload(tmp_path / f"a.{container}", "3d")
    opengl.check(probes.slices(voxels))


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("kind", ["3d", "array", "2d"])
def test_each_mip_level_is_the_mean_of_the_level_above(tmp_path, kind, container):
    flags = ["--as", kind, "--mips"] + ["--columns", 2] * (kind == "2d")
    voxels = bake_noise(tmp_path / f"a.{container}", "rg8", (8, 8, 8), *flags)
    assert len(upload(tmp_path / f"a.{container}", kind).levels) >= 4
    for level in range(4):
        if level:
            voxels = probes.halved(voxels, kind)
        opengl.check(probes.as_kind(kind, voxels, 2, level), 1 if level else 0)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("name", ["rgba8", "bc7"])
def test_srgb_colours_are_decoded_and_alpha_is_not(tmp_path, name, container):
    voxels = bake_noise(tmp_path / f"a.{container}", name, (8, 12, 3), "--srgb")
    voxels[..., :3] = probes.to_light(voxels[..., :3])
    upload(tmp_path / f"a.{container}", "3d")
    opengl.check(probes.slices(voxels), 1)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("kind", ["3d", "array", "2d"])
@pytest.mark.parametrize("name", BLOCK_FORMATS)
def test_mesa_decodes_our_blocks_as_we_do(tmp_path, name, kind, container):
    path = tmp_path / f"a.{container}"
    odd = (20, 12, 6) if container == "dds" else (22, 13, 6)  # DDS takes whole blocks only
    size, flags = ((24, 16, 6), ["--columns", 3]) if kind == "2d" else (odd, [])
    voxels = bake_noise(path, name, size, "--as", kind, "--mips", *flags)
    texture = textures.load(path)
    assert texture.kind == kind and len(texture.levels) > 1
    if kind == "3d" and name != "bc7":
        with pytest.raises(opengl.GL.GLError):  # as the manual says
            opengl.upload(texture)
        # The blocks are still checked: each level is an array of its slices.
        for level, data in enumerate(texture.levels):
            opengl.upload(textures.Texture(texture.format, "array", texture.size_at(level), [data]))
            expected = decoded_by_us(tmp_path, texture.format, texture.size_at(level), data) if level else voxels
            opengl.check(probes.as_kind("array", expected), 1)
        return
    opengl.upload(texture)
    opengl.check(probes.as_kind(kind, voxels, 3), 1)
    for level, data in list(enumerate(texture.levels))[1:]:
        expected = decoded_by_us(tmp_path, texture.format, texture.size_at(level), data)
        opengl.check(probes.as_kind(kind, expected, 1, level), 1)


@pytest.mark.parametrize("name", ["bc1", "bc2", "bc3", *BLOCK_FORMATS])
def test_mesa_decodes_random_blocks_as_we_do(tmp_path, name):
    """These reach the modes that our encoder never writes."""
    entry, size = textures.FORMATS[name], (256, 256, 2)
    blocks = np.random.default_rng(1).integers(0, 256, (8192, entry.block_bytes), "u1")
    if name == "bc7":  # the lowest bit that is set names the mode
        mode = np.arange(len(blocks), dtype="u1") % 8
        blocks[:, 0] = (blocks[:, 0] | 1) << mode
    opengl.upload(textures.Texture(entry, "array", size, [blocks.tobytes()]))
    opengl.check(probes.as_kind("array", decoded_by_us(tmp_path, entry, size, blocks.tobytes())), 1)


@needs_samples
@pytest.mark.parametrize("name", ["3d-compressed-bc1.ktx2", "dxt1-3d.dds", "dxt10-bc7-3d.dds"])
def test_mesa_decodes_other_tools_files_as_we_do(tmp_path, name):
    path = tmp_path / name
    shutil.copy(SAMPLES / "magnum" / name, path)
    texture = textures.load(path)
    opengl.upload(textures.Texture(texture.format, "array", texture.size, texture.levels))
    opengl.check(probes.as_kind("array", read_back(path)), 1)


@pytest.mark.parametrize("position", [0, 15.25, 63.5, 67])
def test_the_manuals_functions_play_a_flipbook_and_an_array(tmp_path, frames, position):
    manual.follow("Play a flipbook", tmp_path)
    upload(tmp_path / "flipbook.ktx2", "2d", linear=True)
    opengl.check(probes.playing(frames, position, columns=8), 2)
    upload(tmp_path / "layers.ktx2", "array", linear=True)
    opengl.check(probes.playing(frames, position), 2)


@pytest.mark.parametrize("name", ["r8", "bc4", "bc7"])
def test_a_black_frame_stays_black_beside_a_white_one_at_every_level(tmp_path, name):
    voxels = np.zeros((6, 16, 16, 1), "u1")
    voxels[1::2] = 255
    source = write_raw(tmp_path / "blink.raw", voxels)
    run("convert", source, "-o", tmp_path / "a.ktx2", "--as", "2d", "--columns", 3, "--mips", "--format", name)
    assert len(upload(tmp_path / "a.ktx2", "2d").levels) == 6
    # Frames stay apart until they are smaller than a pixel, or share a block.
    for level in range(5 if name == "r8" else 3):
        opengl.check(probes.as_kind("2d", voxels[:, : 16 >> level, : 16 >> level] / 255, 3, level))
