"""usage: seeds.py PROGRAM FOLDER    Fills FOLDER/NAME/ with small valid inputs for each fuzz_NAME.c."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS / "support"))

import foreign  # noqa: E402

FORMATS = ["r8", "rg8", "rgba8", "r16", "rg16f", "rgba32f"]
OPTIONS = {
    "ktx2": [[], ["--mips"], ["--mips", "--compress", "zstd"]],
    "ktx": [[], ["--mips"]],
    "dds": [[], ["--mips"]],
    "asset": [["--mips", "--sidecar", "unity"]],
    "png": [["--sidecar", "unity"], ["--layout", "grid", "--sidecar", "godot"], ["--layout", "column"]],
    "raw": [[]],
}
# The targets that take files with an extension, where that is not the target of the same name.
TARGETS = {
    "ktx2": ["ktx2", "view"],
    "raw": ["raw", "view"],
    "json": ["raw"],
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
                subprocess.run([program, "bake", "-q", preset, "-o", output, "--format", name, *options], check=True)


def main(program, corpus):
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        bake_volumes(program, work)
        for name, (content, _) in foreign.files().items():
            (work / "seeds" / name).write_bytes(content)
        for path in (work / "seeds").iterdir():
            for target in TARGETS.get(path.suffix[1:], [path.suffix[1:]]):
                (corpus / target).mkdir(parents=True, exist_ok=True)
                shutil.copy(path, corpus / target)
    shutil.copytree(TESTS.parent / "presets", corpus / "preset")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
