"""Our files in three.js and Babylon.js, loaded and drawn by the manual's own code."""

import base64
import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from engines import manual, probes
from engines.probes import ODD, bake_noise
from support import PRESETS, bake, flipbook, read_raw, run

HEADINGS = {"three": "three.js", "babylon": "Babylon.js"}
both_engines = pytest.mark.parametrize("engine", HEADINGS)


class Refused(Exception):
    """The engine threw an error, or wrote one to the console."""


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "no Chromium on PATH: run `make setup engine-test`, or set CHROMIUM"
    command = ["node", Path(__file__).with_name("browser.js"), program]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process


@pytest.fixture
def public(tmp_path):
    (tmp_path / "public").mkdir()
    return tmp_path / "public"


@pytest.fixture
def draw(browser, public):
    def draw(engine, variable, shader, size, backdrop=0, edit=lambda code: code, uniforms=""):
        """Runs the snippet that declares `variable`, then the one that makes the material, with `shader` in it."""
        (public / "shield.frag").write_text(shader)
        code = edit(manual.snippet(HEADINGS[engine], "js", f"const {variable} ="))
        code += f"const volume = {variable};\n" * (variable != "volume")
        code += manual.snippet(HEADINGS[engine], "js", "const material =")
        code += "".join(f"material.uniforms.{name} = {{ value: {name} }};\n" for name in uniforms.split())
        request = dict(engine=engine, code=code, folder=str(public), seconds=probes.SHIELD_TIME, backdrop=backdrop)
        print(json.dumps(request | dict(width=size[0], height=size[1])), file=browser.stdin, flush=True)
        reply = json.loads(browser.stdout.readline())
        if reply["problems"]:
            raise Refused(*reply["problems"])
        return np.frombuffer(base64.b64decode(reply["pixels"]), "u1").reshape(*size[::-1], 4) / 255

    return draw


@pytest.fixture
def check(draw):
    def check(engine, variable, probe, steps=0, **options):
        probe.check(draw(engine, variable, probe.glsl, probe.size, **options), steps)

    return check


@both_engines
def test_the_manuals_steps_work(engine, tmp_path, draw, check, shield, frames):
    manual.follow(HEADINGS[engine], tmp_path)
    check(engine, "volume", probes.slices(shield))
    picture = draw(engine, "volume", (manual.SHIELD / "shield.frag").read_text(), (128, 128), backdrop=0.2)
    probes.assert_close(picture, np.minimum(probes.shield_glow(shield) + 0.2, 1), 1)
    check(engine, "flipbook", probes.playing(frames, 7.25, columns=8), 2)
    check(engine, "layers", probes.playing(frames, 63.5), 2)


@pytest.mark.parametrize("engine, file", [("three", "shield.ktx2"), ("babylon", "shield.raw")])
def test_a_volume_of_an_odd_size_is_filtered_and_repeats(engine, file, public, check):
    check(engine, "volume", probes.between_voxels(bake_noise(public / file, "r8", ODD)), 2)


@pytest.mark.parametrize("flags", ["r8 --mips", "rg8", "rgba8", "r16f", "rg16f", "rgba16f", "r32f", "rgba32f"])
def test_three_takes_these_volumes(public, check, flags):
    name, *flags = flags.split()
    voxels = bake_noise(public / "shield.ktx2", name, ODD, *flags)
    check("three", "volume", probes.slices(voxels), 0.6 if name.endswith("f") else 0)


@pytest.mark.parametrize("name, message", [("r16", "vkFormat"), ("rg16", "vkFormat"), ("bc7", "pixelDepth")])
def test_three_refuses_these_volumes(public, check, name, message):
    with pytest.raises(Refused, match=f"Unsupported {message}"):
        check("three", "volume", probes.slices(bake_noise(public / "shield.ktx2", name, (8, 8, 4))))


def test_three_draws_the_readmes_fire_in_the_colors_of_its_ramp(tmp_path, public, check):
    """The GPU decodes an sRGB texture, and the shader encodes the light again, as three.js does for the screen."""
    run("bake", PRESETS / "fire.json", "--out-dir", public)
    (public / "fire.ktx2").rename(public / "shield.ktx2")
    frame = probes.normalized(bake(tmp_path, PRESETS / "fire.json", format="rgba8"))[20]
    encode = """vec4 for_screen(vec4 light) {
        vec3 curved = 1.055 * pow(light.rgb, vec3(1.0 / 2.4)) - 0.055;
        return vec4(mix(12.92 * light.rgb, curved, step(0.0031308, light.rgb)), light.a);
    }"""
    check(
        "three",
        "volume",
        probes.Probe("sampler3D", "for_screen(texelFetch(volume, ivec3(pixel, 20), 0))", frame, encode),
        1,
    )


def test_three_refuses_a_compressed_array(public, check):
    voxels = bake_noise(public / "flipbook.ktx2", "bc7", (8, 8, 4), "--as", "array")
    with pytest.raises(Refused, match="INVALID_VALUE"):
        check("three", "flipbook", probes.as_kind("2d", voxels[:1], 1))


def test_three_loads_only_the_first_layer_of_an_array(public, check):
    voxels = bake_noise(public / "flipbook.ktx2", "r8", (8, 8, 4), "--as", "array")
    check("three", "flipbook", probes.as_kind("2d", voxels[:1], 1))


def test_three_draws_the_frames_between_as_numpy_does(tmp_path, public, check):
    preset = {"size": [32, 24, 8], "noise": "simplex", "frequency": 2, "scroll": [1, -1], "renormalize": True}
    colors = bake(tmp_path, preset, format="r8")[..., None] / 255
    sheet = ["--as", "2d", "--padding", 2, "--columns", 2]
    run("bake", tmp_path / "preset.json", "-o", public / "flipbook.ktx2", *sheet)
    run("bake", tmp_path / "preset.json", "-o", public / "motion.ktx2", *sheet, "--motion")
    run("convert", public / "motion.ktx2", "-o", tmp_path / "motion.raw")
    scale = json.loads(run("info", public / "motion.ktx2", "--json").stdout)[0]["motion_scale"]
    motion = flipbook.decoded(read_raw(tmp_path / "motion.raw"), scale)
    expected = flipbook.between(colors, motion, 7, 0.25, [True, True])
    assert np.abs(expected - flipbook.between(colors, 0 * motion, 7, 0.25, [True, True])).max() > 0.1

    call = f"nb_play_flipbook(volume, motion, vec2(2, 4), 2.0, {scale}, bvec2(true), uv, {7.25 / 8})"
    source = "uniform sampler2D motion;\n" + (manual.PLAY / "play.glsl").read_text()
    load = """const motion = await new KTX2Loader().detectSupport(renderer).loadAsync("motion.ktx2");
        motion.minFilter = motion.magFilter = THREE.LinearFilter;
    """
    check(
        "three",
        "flipbook",
        probes.Probe("sampler2D", call, expected, source),
        2,
        edit=lambda code: load + code,
        uniforms="motion",
    )


def as_ktx(code):
    return code.replace("flipbook.png", "flipbook.ktx")


@pytest.mark.parametrize("name", probes.BLOCK_FORMATS)
@pytest.mark.parametrize("engine, file", [("three", "flipbook.ktx2"), ("babylon", "flipbook.ktx")])
def test_a_compressed_flipbook_with_mips_is_decoded_as_we_do(engine, file, public, check, name):
    voxels = bake_noise(public / file, name, (16, 16, 8), "--as", "2d", "--columns", 4, "--mips")
    # Babylon.js never turns on WebGL's extension for BC4 and BC5.
    is_refused = engine == "babylon" and name != "bc7"
    with pytest.raises(Refused, match="invalid format") if is_refused else contextlib.nullcontext():
        check(engine, "flipbook", probes.as_kind("2d", voxels, 4), 1, edit=as_ktx)


@pytest.mark.parametrize(
    "name, kind, message",
    [("rgba8", "2d", "only compressed formats"), ("bc7", "3d", "only 2D"), ("bc7", "array", "arrays not")],
)
def test_babylon_refuses_these_ktx_files(public, check, name, kind, message):
    voxels = bake_noise(public / "flipbook.ktx", name, (8, 8, 4), "--as", kind)
    with pytest.raises(Refused, match=message):
        check("babylon", "flipbook", probes.as_kind("2d", voxels, 4), edit=as_ktx)
