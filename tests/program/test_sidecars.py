"""Unity's .meta and Godot's .import: new ones, and ones that the engine and its user have edited."""

import re

import numpy as np
import pytest
import yaml

from support import SAMPLES, needs_samples
from support.containers import convert

SUFFIXES = {"unity": ".meta", "godot": ".import"}


def write_sidecar(folder, engine, *flags, old=None, file="v.png", shape=(6, 4, 1500)):
    path = folder / f"{file}{SUFFIXES[engine]}"
    if old is not None:
        path.write_bytes(old.encode())
    convert(folder, np.zeros(shape, "u1"), file, "--sidecar", engine, *flags)
    return path.read_bytes().decode()


def flatten(node, prefix=""):
    """A YAML document as {"a.b.0.c": value}."""
    if not isinstance(node, (dict, list)) or not node:
        return {prefix[:-1]: node}
    items = node.items() if isinstance(node, dict) else enumerate(node)
    return {path: value for key, child in items for path, value in flatten(child, f"{prefix}{key}.").items()}


def meta_settings(text):
    return flatten(yaml.safe_load(text)["TextureImporter"])


def import_settings(text):
    sections = re.findall(r"^\[(\w+)\]\r?$([^[]*)", text.replace("=[", "=("), re.M)
    return {(name, key): value for name, body in sections for key, value in re.findall(r"^([\w/]+)=(\S*)", body, re.M)}


def changed_lines(old, new):
    pairs = zip(old.splitlines(keepends=True), new.splitlines(keepends=True), strict=True)
    return [after for before, after in pairs if before != after]


OUR_META = {
    "mipmaps.enableMipMap": 0,
    "mipmaps.sRGBTexture": 0,
    "maxTextureSize": 4096,
    "nPOTScale": 0,
    "textureShape": 8,
    "flipbookRows": 3,
    "flipbookColumns": 2,
    "platformSettings.0.buildTarget": "DefaultTexturePlatform",
    "platformSettings.0.maxTextureSize": 4096,
    "platformSettings.0.textureCompression": 0,
}
OUR_IMPORT = {
    ("remap", "importer"): '"3d_texture"',
    ("remap", "type"): '"CompressedTexture3D"',
    ("params", "compress/mode"): "0",
    ("params", "mipmaps/generate"): "false",
    ("params", "slices/horizontal"): "2",
    ("params", "slices/vertical"): "3",
}
GUID = "fileFormatVersion: 2\nguid: 0123456789abcdef0123456789abcdef\n"


@pytest.mark.parametrize(
    "old",
    [
        None,
        "",
        GUID,
        GUID + "DefaultImporter:\n  userData: \n",
        GUID + "TextureImporter:\n  textureShape: 1\n  userData: mine",
        GUID + "TextureImporter:\n  mipmaps:\n    sRGBTexture: 1\n  platformSettings: []\n  userData: mine\n",
        GUID + "TextureImporter:\n  platformSettings:\n  - serializedVersion: 3\n    buildTarget: Android\n",
    ],
)
def test_a_meta_gets_our_keys_and_keeps_its_guid(tmp_path, old):
    text = write_sidecar(tmp_path, "unity", "--columns", 2, old=old)
    assert OUR_META.items() <= meta_settings(text).items()
    assert text.startswith(GUID) == bool(old) and ("mine" in text) == ("mine" in (old or ""))
    assert write_sidecar(tmp_path, "unity", "--columns", 2) == text


@pytest.mark.parametrize(
    "old",
    [
        None,
        '[remap]\n\nimporter="texture"\ntype="CompressedTexture2D"\nuid="uid://mine"\n\n[params]\n\ncompress/mode=2\n',
        '\ufeff[remap]\r\n\r\nimporter="keep"\r\nuid="uid://mine"',
    ],
)
def test_an_import_gets_our_keys_and_keeps_its_uid(tmp_path, old):
    text = write_sidecar(tmp_path, "godot", "--columns", 2, old=old)
    assert OUR_IMPORT.items() <= import_settings(text.lstrip("\ufeff")).items()
    assert ("uid://mine" in text) == bool(old)
    assert write_sidecar(tmp_path, "godot", "--columns", 2) == text


@pytest.mark.parametrize("engine, real", [("unity", GUID), ("godot", '[remap]\n\nuid="uid://mine"\n')])
def test_a_sidecar_that_cannot_be_edited_is_not_replaced(tmp_path, engine, real):
    path = tmp_path / f"v.png{SUFFIXES[engine]}"
    for old in (real.encode("utf-16"), b"version https://git-lfs.github.com/spec/v1\n", real[7:-5].encode()):
        path.write_bytes(old)
        result = convert(tmp_path, np.zeros((2, 2, 2), "u1"), "v.png", "--sidecar", engine, status=3)
        assert f"{path.name}: " in result.stderr and "cannot be updated" in result.stderr
        assert path.read_bytes() == old and not (tmp_path / "v.png").exists()


def test_mips_are_asked_of_the_engine(tmp_path):
    assert meta_settings(write_sidecar(tmp_path, "unity", "--mips"))["mipmaps.enableMipMap"] == 1
    assert import_settings(write_sidecar(tmp_path, "godot", "--mips"))["params", "mipmaps/generate"] == "true"


def test_ids_come_from_the_path_as_written_and_never_change(tmp_path):
    assert "guid: 497cb2cbff881141b5a395330dd52213\n" in write_sidecar(tmp_path, "unity", file="a.png")
    assert 'uid="uid://ctskdsjjxhcqb"\n' in write_sidecar(tmp_path, "godot", file="g.png")
    names = ("b.png", "sub/a.png", "a.asset")
    guids = {re.search("guid: ([0-9a-f]{32})\n", write_sidecar(tmp_path, "unity", file=name))[1] for name in names}
    assert len(guids - {"497cb2cbff881141b5a395330dd52213"}) == 3


def test_an_assets_meta_points_at_its_texture(tmp_path):
    meta = yaml.safe_load(write_sidecar(tmp_path, "unity", file="v.asset", shape=(2, 2, 2)))
    assert f"--- !u!117 &{meta['NativeFormatImporter']['mainObjectFileID']}\n" in (tmp_path / "v.asset").read_text()


@needs_samples
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_real_meta_has_all_our_keys_and_changes_only_in_them(tmp_path, line_end):
    real = (SAMPLES / "unity" / "WorleyNoise32RGB.png.meta").read_text().replace("\n", line_end)
    theirs = meta_settings(real)
    ours = meta_settings(write_sidecar(tmp_path, "unity", "--layout", "column", "--mips", shape=(32, 32, 32)))
    # Theirs leaves scaling and gamma on.
    differing = {key for key in ours if ours[key] != theirs[key]}
    assert differing == {"nPOTScale", "ignorePngGamma"}

    lines = ["    enableMipMap: 0", "  nPOTScale: 0", "  flipbookRows: 1", "  flipbookColumns: 6"]
    edited = write_sidecar(tmp_path, "unity", old=real, shape=(6, 4, 4))
    assert changed_lines(real, edited) == [line + line_end for line in lines]


@needs_samples
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_real_import_has_all_our_keys_and_changes_only_in_them(tmp_path, line_end):
    real = (SAMPLES / "godot" / "bluenoise_Dither.png.import").read_text().replace("\n", line_end)
    theirs, ours = import_settings(real), import_settings(write_sidecar(tmp_path, "godot", shape=(64, 4, 4)))
    assert {key for key in ours if ours[key] != theirs[key]} == {("remap", "uid")}
    assert {key for _, key in theirs.keys() - ours.keys()} == {"path", "metadata", "source_file", "dest_files"}

    edited = write_sidecar(tmp_path, "godot", "--columns", 2, old=real)
    assert changed_lines(real, edited) == [f"slices/horizontal=2{line_end}", f"slices/vertical=3{line_end}"]
