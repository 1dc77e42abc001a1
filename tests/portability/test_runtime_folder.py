"""A copy of src/runtime/, built as a game would build it. `make portability-test` runs this."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT

WARNINGS = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Wcast-qual -Wcast-align -Wvla -Werror".split()
MINGW = "x86_64-w64-mingw32-"
COMPILERS = [f"{compiler} -std=c99" for compiler in ("gcc", "clang", MINGW + "gcc")]
COMPILERS += [f"{compiler} -x c++ -std=c++17" for compiler in ("g++", "clang++", MINGW + "g++")]
COMPILERS += ["g++ -x c++ -std=c++20"]

# All that the objects may ask of others: libm, what compilers call to copy a struct, and their own stack checks.
ALLOWED = re.compile(
    r"(ceil|exp|expm1|fabs|floor|fmax|fmin|fmod|pow|sin|sqrt)f?|mem(cpy|set|cmp)|bcmp"
    r"|__stack_chk_fail|___chkstk_ms|_GLOBAL_OFFSET_TABLE_"
)


def call(folder, *command):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0 and result.stderr == "", result.stderr
    return result.stdout


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "src" / "runtime", tmp_path / "a game" / "noisebake")


def sources_in(folder):
    return sorted(path.name for path in folder.glob("*.c"))


def write_snippets(folder):
    """The snippets of each text become, in their order, the body of one function."""
    header = re.findall(r"^[ /]\*     (.*)$", (folder / "noisebake.h").read_text(), re.M)
    page = re.findall(r"^```c\n(.*?)^```", (ROOT / "docs" / "runtime.md").read_text(), re.M | re.S)
    shutil.copy(Path(__file__).with_name("game.h"), folder)
    for name, parts in (("header.c", header), ("page.c", page)):
        body = "\n".join(parts)
        assert "nb_camera_update" in body
        (folder / name).write_text(f'#include "game.h"\nvoid snippets(void) {{\n{body}\n}}\n')
    return "header.c", "page.c"


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_folder_compiles_cleanly_and_needs_only_libm(folder, compiler):
    call(folder, *compiler.split(), *WARNINGS, "-O2", "-c", *sources_in(folder))
    nm = MINGW + "nm" if MINGW in compiler else "nm"
    table = call(folder, nm, "--portability", *(path.name for path in folder.glob("*.o")))
    symbols = [line.split()[:2] for line in table.splitlines() if not line.endswith(":")]
    defined = {name for name, kind in symbols if kind == "T"}
    needed = {name for name, kind in symbols if kind == "U"} - defined

    assert "expm1" in needed and [name for name in needed if not ALLOWED.fullmatch(name)] == []
    assert [name for name, kind in symbols if kind in "BbDdC" and name[0] != "."] == [], "a global variable"
    assert [name for name in defined if "nb_" not in name] == []
    declared = set(re.findall(r"^\w+ (nb_\w+)\(", (folder / "noisebake.h").read_text(), re.M))
    assert "nb_shake_add" in declared and declared <= defined, "each function is there, under its C name"


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_snippets_compile(folder, compiler):
    call(folder, *compiler.split(), *WARNINGS, "-fsyntax-only", *write_snippets(folder))


@pytest.mark.parametrize("compiler, first", [("clang", "stdlib.h"), (MINGW + "g++", "windows.h")])
def test_the_folder_compiles_as_one_file_after_system_headers(folder, compiler, first):
    (folder / "all.c").write_text("".join(f'#include "{name}"\n' for name in [first, *sources_in(folder)]))
    call(folder, compiler, *WARNINGS, "-fsyntax-only", "all.c")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_bad_numbers_are_still_ignored_under_fast_math(folder, compiler):
    shutil.copy(Path(__file__).with_name("bad_numbers.c"), folder.parent)
    call(folder, compiler, "-O2", "-ffast-math", "-c", *sources_in(folder))
    call(folder, compiler, "-I.", "../bad_numbers.c", *(path.name for path in folder.glob("*.o")), "-lm", "-o", "game")
    call(folder, "./game")


def test_the_example_builds_with_the_command_in_its_comment(tmp_path):
    for part in ("src/runtime", "examples/platformer"):
        shutil.copytree(ROOT / part, tmp_path / part)
    example = tmp_path / "examples" / "platformer"
    (command,) = re.findall(r"^ \*     (cc .*)$", (example / "platformer.c").read_text(), re.M)
    call(example, "sh", "-c", command)
    assert (example / "plot.svg").read_text().endswith("</svg>\n")
