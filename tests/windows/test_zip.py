"""The zip, used as an artist and a programmer would."""

import re
from pathlib import Path

import pytest

from support import PRESETS, ROOT, run
from support.packages import call, files_in
from support.windows import windows_path, wine

SYSTEM_DLLS = {"kernel32.dll", "msvcrt.dll", "ws2_32.dll"}


def dlls_of(path):
    return {name.lower() for name in re.findall(r"DLL Name: (\S+)", call("llvm-objdump", "-p", path))}


def test_what_it_holds(unpacked):
    assert dlls_of(unpacked / "noisebake.exe") <= SYSTEM_DLLS
    assert dlls_of(unpacked / "noisebake-bake.dll") <= SYSTEM_DLLS
    assert files_in(unpacked / "presets") == [name for name in files_in(PRESETS) if name.endswith(".json")]
    libraries = set(re.findall(r"^(\w+) ", (ROOT / "mk/sources.txt").read_text(), re.M))
    assert {path.stem for path in (unpacked / "licences").iterdir()} == libraries | {"noisebake", "editor", "mingw-w64"}

    marked = re.findall(r"^NB_BAKE_API .*?(\w+)\(", (unpacked / "include/noisebake_bake.h").read_text(), re.M)
    exported = re.findall(r"Name: (\w+)", call("llvm-readobj", "--coff-exports", unpacked / "noisebake-bake.dll"))
    assert "nb_bake" in marked and sorted(exported) == sorted(marked)


# The choices of Notepad's "Save as" box.
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_an_artists_first_hour(unpacked, encoding):
    def noisebake(*words, **options):
        return wine(windows_path(unpacked / "noisebake.exe"), *words, cwd=unpacked, **options)

    assert "mes effets/shield.json" in noisebake("init", "shield", "mes effets").stdout
    preset = unpacked / "mes effets" / "bouclier é.json"
    text = '{\n  // Pour la fée\n  "preset": "shield.json",\n  "size": 32,\n  "seed": 7\n}\n'
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    preset.write_bytes((mark + text).replace("\n", "\r\n").encode(encoding))

    noisebake("bake", "mes effets\\bouclier é.json", "--check", status=1)
    assert "out/bouclier é.ktx2\n" in noisebake("bake", "mes effets\\bouclier é.json").stdout
    noisebake("bake", windows_path(preset), "--check")
    run("bake", preset, "--check", cwd=unpacked)

    for command in ("preview", "edit"):
        run(command, "mes effets/bouclier é.json", "-o", f"linux/{command}.html", cwd=unpacked)
        noisebake(command, "mes effets\\bouclier é.json", "-o", f"pages\\{command}.html")
        assert (unpacked / f"pages/{command}.html").read_bytes() == (unpacked / f"linux/{command}.html").read_bytes()


def check_embed(program):
    wine(program, "shield.raw")
    run("bake", PRESETS / "shield.json", "-o", "linux.raw")
    assert Path("shield.raw").read_bytes() == Path("linux.raw").read_bytes()


def test_the_example_runs_against_the_dll(unpacked):
    """With MinGW's gcc, which did not build the DLL."""
    source = "examples/embed/embed.c"
    call("x86_64-w64-mingw32-gcc", source, "-Iinclude", "-Llib", "-lnoisebake-bake", "-o", "embed.exe", cwd=unpacked)
    assert "noisebake-bake.dll" in dlls_of(unpacked / "embed.exe")
    check_embed(unpacked / "embed.exe")


def test_cmake_finds_every_library(unpacked):
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(game C)\nfind_package(noisebake REQUIRED)\n"
        f'add_executable(game "{ROOT}/examples/platformer/platformer.c")\n'
        "target_link_libraries(game noisebake::runtime)\n"
        "foreach(library bake bake_shared)\n"
        f'  add_executable(${{library}} "{unpacked}/examples/embed/embed.c")\n'
        "  target_link_libraries(${library} noisebake::${library})\n"
        "endforeach()\n"
    )
    cross = ["-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc"]
    call("cmake", "-G", "Ninja", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={unpacked}", *cross)
    call("cmake", "--build", "build")
    assert "</svg>" in wine("build/game.exe").stdout
    assert "noisebake-bake.dll" in dlls_of("build/bake_shared.exe") - dlls_of("build/bake.exe")
    check_embed("build/bake.exe")
