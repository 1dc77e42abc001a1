"""What a release leaves in tests/released/VERSION/ for all later ones to honour: its files, and its public names.

`make record-release` runs this module, which writes the folder of the program's version.
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from support import BUILD, FORMATS, PRESETS, ROOT, run, write_raw
from support.blocks import PLAIN

RELEASED = ROOT / "tests" / "released"
WIDTH, HEIGHT, DEPTH = 5, 3, 4
# Each file's format and further flags. A row may be added, but never changed.
FILES = {
    "plain.ktx2": ("r8", []),
    "zstd.ktx2": ("rgba16f", ["--compress", "zstd"]),
    "mips.ktx2": ("rg16", ["--mips"]),
    "zstd-mips.ktx2": ("r32f", ["--compress", "zstd", "--mips"]),
    "srgb.ktx2": ("rgba8", ["--srgb"]),
    "plain.ktx": ("r8", []),
    "mips.ktx": ("rg16f", ["--mips"]),
    "plain.dds": ("rgba8", []),
    "mips.dds": ("r16", ["--mips"]),
    "plain.asset": ("r8", []),
    "mips.asset": ("rgba16f", ["--mips"]),
    "plain.raw": ("rg32f", []),
    "strip-8.png": ("r8", []),
    "column-8.png": ("rg8", ["--layout", "column"]),
    "grid-16.png": ("rgba16", ["--layout", "grid"]),
    "slices-16_{z}.png": ("r16", ["--layout", "slices"]),
    "array.ktx2": ("rg8", ["--as", "array", "--mips"]),
    "array.ktx": ("r8", ["--as", "array"]),
    "array.dds": ("r16f", ["--as", "array", "--mips"]),
    "array.asset": ("rgba8", ["--as", "array"]),
    "flipbook.ktx2": ("rgba8", ["--as", "2d"]),
    "flipbook.ktx": ("r16", ["--as", "2d"]),
    "flipbook.dds": ("rg8", ["--as", "2d", "--layout", "column"]),
    "bc4.ktx2": ("bc4", ["--mips"]),
    "bc5.ktx": ("bc5", []),
    "bc7.dds": ("bc7", ["--as", "array"]),
    "bc7.asset": ("bc7", []),
    "grid.exr": ("rgba32f", ["--layout", "grid"]),
    "padded.dds": ("rg8", ["--as", "2d", "--padding", "1"]),
    "padded.png": ("r8", ["--padding", "2"]),
}
# These containers refuse blocks at this size.
NO_LONGER_WRITTEN = {"bc7.dds", "bc7.asset"}


def source_voxels(format):
    """Floats from 0 to 1, all different, indexed [z, y, x, channel]."""
    z, y, x, channel = np.indices((DEPTH, HEIGHT, WIDTH, FORMATS[PLAIN.get(format, format)][0]))
    return ((((z * HEIGHT + y) * WIDTH + x) * 4 + channel) * 97 % 252 / 251).astype("f4")


def convert_to(path, name, scratch):
    format, flags = FILES[name]
    source = write_raw(scratch / "source.raw", source_voxels(format))
    run("convert", source, "-o", path, "--format", format, *flags)


def command_line_names():
    for command in re.findall(r"^  ([a-z]+)  ", run("--help").stdout, re.MULTILINE):
        yield f"command {command}"
        for text in re.findall(r"^  -.*(?:\n {8}.*)*", run(command, "--help").stdout, re.MULTILINE):
            flags = re.findall(r"(?:^  |, )(-[\w-]+)", text)
            yield from (f"flag {command} {name}" for name in flags)
            if choices := re.search(r": ((?:[\w-]+, )*[\w-]+ or [\w-]+)$", " ".join(text.split())):
                yield from (f"flag {command} {flags[-1]} {choice}" for choice in re.split(", | or ", choices[1]))


def preset_names():
    definitions = json.loads((PRESETS / "schema" / "preset.schema.json").read_text())["definitions"]
    for key, definition in definitions.items():
        if "." in key:
            yield f"key {key}"
            values = [
                choice["const"]
                for choice in definition.get("oneOf", []) + definition.get("anyOf", [])
                if "const" in choice
            ]
            yield from (f"key {key} {json.dumps(value)}" for value in values + definition.get("enum", []))
            if "default" in definition:
                yield f"default {key} {json.dumps(definition['default'])}"


def header_names(path, library):
    header = re.sub(r"/\*.*?\*/", "", (ROOT / path).read_text(), flags=re.DOTALL)
    symbols = subprocess.check_output(["nm", "-g", "--defined-only", BUILD / library], text=True).split()
    yield from (f"function {name}" for name in re.findall(r"\b(nb_\w+)\(", header) if name in symbols)
    yield from (f"constant {name}" for name in re.findall(r"\bNB_\w+", header))
    yield from (f"type {name}" for name in re.findall(r"} (nb_\w+);", header))
    for members, name in re.findall(r"{([^{}]*)} (nb_\w+_def);", header):
        yield from (f"member {name}.{member}" for member in re.findall(r"(\w+)(?:\[\w+\])?[,;]", members))


def public_names():
    runtime = header_names("src/runtime/noisebake.h", "libnoisebake.a")
    baker = header_names("src/library/noisebake_bake.h", "libnoisebake-bake.a")
    return {*command_line_names(), *preset_names(), *runtime, *baker}


def record():
    folder = RELEASED / run("--version").stdout.split()[1]
    folder.mkdir(parents=True)  # a release is recorded once
    with tempfile.TemporaryDirectory() as scratch:
        for name in FILES.keys() - NO_LONGER_WRITTEN:
            convert_to(folder / name, name, Path(scratch))
    (folder / "names.txt").write_text("".join(f"{name}\n" for name in sorted(public_names())))


if __name__ == "__main__":
    record()
