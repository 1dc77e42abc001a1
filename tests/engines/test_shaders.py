"""The example shaders in glslang, and the commands for the engines that cannot be run here."""

import re
import subprocess
from pathlib import Path

import pytest

from engines import manual

UNITY_SHADER = (manual.SHIELD / "Shield.shader").read_text()
(UNITY_PROGRAM,) = re.findall(r"CGPROGRAM(.*)ENDCG", UNITY_SHADER, re.DOTALL)


def complaints(folder, name, source, *flags):
    (folder / name).write_text(source)
    result = subprocess.run(["glslangValidator", *flags, name], cwd=folder, capture_output=True, text=True)
    return result.stdout if result.returncode or re.search("WARNING|ERROR", result.stdout) else ""


def compile_hlsl(folder, source, stage, pragma):
    (entry,) = re.findall(rf"#pragma {pragma} (\w+)", source)
    flags = ["-D", "-V", "--hlsl-dx9-compatible", "--auto-map-bindings", f"-I{Path(__file__).parent / 'unity'}"]
    return complaints(folder, "shield.hlsl", source, *flags, "-S", stage, "-e", entry)


@pytest.mark.parametrize("version", ["300 es", "330 core"])
def test_the_glsl_shader_compiles(tmp_path, version):
    source = (manual.SHIELD / "shield.frag").read_text().replace("300 es", version)
    assert complaints(tmp_path, "shield.frag", source) == ""


@pytest.mark.parametrize("stage, pragma", [("vert", "vertex"), ("frag", "fragment")])
def test_the_unity_shader_compiles_as_hlsl(tmp_path, stage, pragma):
    assert compile_hlsl(tmp_path, UNITY_PROGRAM, stage, pragma) == ""


def test_a_mistake_in_the_unity_shader_would_be_found(tmp_path):
    assert "_Time2" in compile_hlsl(tmp_path, UNITY_PROGRAM.replace("_Time", "_Time2"), "frag", "fragment")


def test_each_unity_property_has_its_variable():
    properties = re.findall(r'(_\w+) \("', UNITY_SHADER)
    assert properties and properties == re.findall(r"^ +\w+ (_\w+);", UNITY_PROGRAM, re.MULTILINE)


@pytest.mark.parametrize("heading", ["Unity", "Godot 4", "Unreal", "Bevy", "bgfx", "Compressed textures", "Particles"])
def test_the_manuals_commands_run(tmp_path, heading):
    manual.follow(heading, tmp_path)


def test_the_shader_graph_include_compiles(tmp_path):
    """The two structures are those of Unity's render pipelines, with the members that the include uses."""
    source = """struct UnityTexture2D { Texture2D tex; SamplerState samplerstate; float4 texelSize; };
        struct UnityTexture3D { Texture3D tex; SamplerState samplerstate; };
        Texture2D flat; Texture3D deep; SamplerState filter;
    """
    source += (manual.PLAY / "Play.hlsl").read_text()
    source += """float4 frag(float2 uv : TEXCOORD0) : SV_Target {
        UnityTexture2D book = {flat, filter, float4(0.25, 0.25, 4, 4)};
        UnityTexture3D volume = {deep, filter};
        float4 first, second;
        PlayVolume_float(volume, uv, 0.5, first);
        PlayFlipbook_float(book, book, float2(2, 2), 0, 0.1, float2(1, 0), uv, 0.5, second);
        return first + second;
    }"""
    assert (
        complaints(tmp_path, "play.hlsl", source, "-D", "-V", "--auto-map-bindings", "-S", "frag", "-e", "frag") == ""
    )


def test_the_godot_include_is_the_glsl_one():
    godot, glsl = [(manual.PLAY / name).read_text().split("\n", 1)[1] for name in ("play.gdshaderinc", "play.glsl")]
    assert godot.split() == glsl.replace("highp ", "").split()
