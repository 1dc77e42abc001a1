"""noisebake.exe writes what the program for Linux writes."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import PRESETS, ROOT, isas, run, write_json
from support.packages import ENVIRONMENT, files_in
from support.windows import BUILD, EXE, WINE, wine

NOISE = {"size": 8, "noise": "perlin", "frequency": 2}


def assert_same_files(first, second):
    assert files_in(first) == files_in(second)
    assert [name for name in files_in(first) if (first / name).read_bytes() != (second / name).read_bytes()] == []


def test_it_finds_the_same_instruction_sets():
    assert wine(EXE, "--version").stdout == run("--version").stdout


@pytest.mark.parametrize("isa", ["baseline", "avx2", "avx512"])
def test_the_golden_hashes(isa):
    if isa not in isas():
        pytest.skip(f"this CPU has no {isa}")
    flags = {**ENVIRONMENT, "FLAGS": f"--isa {isa} -j3"}
    subprocess.run(["sh", ROOT / "tests/golden/verify.sh", WINE, EXE], env=flags, check=True)


def test_every_shipped_preset():
    run("bake", PRESETS, "--out-dir", "linux")
    wine(EXE, "bake", PRESETS, "--out-dir", "windows")
    assert len(files_in(Path("linux"))) >= len(list(PRESETS.glob("*.json")))
    assert_same_files(Path("linux"), Path("windows"))


def test_every_container_and_sidecar_whichever_slash_names_it():
    write_json(Path("a.json"), {**NOISE, "outputs": [{"path": "in\\preset.png", "sidecar": "godot"}]})
    names = [f"art/fx/a.{extension}" for extension in ("ktx2", "ktx", "dds", "raw", "png", "asset", "exr", "vf")]
    flags = ["--mips", "--compress", "zstd", "--sidecar", "unity", "--depfile", "a.d"]
    for folder, program, slash in (
        ("linux", run, "/"),
        ("windows", lambda *words, cwd: wine(EXE, *words, cwd=cwd), "\\"),
    ):
        Path(folder).mkdir()
        outputs = [f"--output={name}".replace("/", slash) for name in names]
        program("bake", f"..{slash}a.json", *outputs, *flags, cwd=folder)
        program("bake", f"..{slash}a.json", cwd=folder)
        program("bake", f"..{slash}a.json", "--set", "vector=curl", "-o", "curl.fga", "-o", "curl.exr", cwd=folder)
        program("convert", "curl.fga", "-o", "motion.raw", "--motion", cwd=folder)
        program("convert", "curl.exr", "-o", "curl.raw", cwd=folder)
    assert {"art/fx/a.png.meta", "art/fx/a.asset.meta", "out/in/preset.png.import"} <= set(files_in(Path("linux")))
    assert_same_files(Path("linux"), Path("windows"))


def test_the_library_keeps_out_of_the_callers_floating_point_mode():
    voxel, mode = wine(BUILD / "tests/float_mode.exe").stdout.split()
    assert int(voxel) == (np.float32(1e-20) * np.float32(1e-20)).view(np.uint32) != 0
    assert mode == "restored"
