"""usage: seeds.py PROGRAM FOLDER    Fills FOLDER/NAME/ with small valid inputs for each fuzz_NAME.c."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))

from support import blocks, foreign, pictures  # noqa: E402

FORMATS = ["r8", "rg8", "rgba8", "r16", "rg16f", "rgba32f"]
QUIET = ["--no-warn", "few-mips", "--no-warn", "precision"]
KINDS = [["--mips", "--as", kind] for kind in ("3d", "array", "2d")]
OPTIONS = {
    "ktx2": [[], *KINDS, ["--mips", "--compress", "zstd"]],
    "ktx": [[], *KINDS],
    "dds": [[], *KINDS],
    "asset": [["--mips", "--sidecar", "unity"], *KINDS[1:]],
    "png": [
        ["--sidecar", "unity"],
        ["--layout", "grid", "--sidecar", "godot"],
        ["--layout", "column", "--padding", "1"],
    ],
    "raw": [[]],
    "exr": [[], ["--layout", "grid", "--padding", "1"]],
}
# The targets that take files with an extension, where that is not the target of the same name.
TARGETS = {
    "ktx2": ["ktx2", "view"],
    "raw": ["raw", "view"],
    "json": ["raw"],
    "bin": ["raw"],
    **dict.fromkeys(["bmp", "tga", "jpg", "jpeg"], ["picture"]),
    **dict.fromkeys(["exr", "vf", "fga"], ["floats"]),
    "meta": ["sidecar"],
    "import": ["sidecar"],
}


def bake_volumes(program, work):
    preset = work / "preset.txt"
    preset.write_text('{"size": [5, 3, 4], "shape": "sphere", "radius": 1}')
    for extension, option_sets in OPTIONS.items():
        for number, options in enumerate(option_sets):
            for name in FORMATS:
                output = work / "seeds" / f"{name}-{number}.{extension}"
                subprocess.run(
                    [program, "bake", "-q", preset, "-o", output, "--format", name, *options, *QUIET], check=True
                )
    for extension in "vf", "fga":
        output = work / "seeds" / f"curl.{extension}"
        subprocess.run([program, "bake", "-q", preset, "--set", "vector=gradient", "-o", output], check=True)


def main(program, corpus):
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        bake_volumes(program, work)
        others = {name: content for name, (content, _) in (foreign.files() | pictures.lossless()).items()}
        for codec in blocks.CODECS:
            others |= blocks.files(codec, foreign.SIZE)
        for name, content in (others | pictures.jpegs()).items():
            (work / "seeds" / name).write_bytes(content)
        for path in (work / "seeds").iterdir():
            for target in TARGETS.get(path.suffix[1:], [path.suffix[1:]]):
                (corpus / target).mkdir(parents=True, exist_ok=True)
                shutil.copy(path, corpus / target)
    shutil.copytree(TESTS.parent / "presets", corpus / "preset")
    for path in (TESTS / "golden").glob("*.json"):  # these have the keys that no shipped preset uses
        shutil.copy(path, corpus / "preset" / f"golden-{path.name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
