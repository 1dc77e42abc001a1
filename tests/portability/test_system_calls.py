"""Code for one system stays in its folder of src/os/, and posix/ needs nothing that only Linux has."""

import re
import subprocess

import pytest

from support import ROOT

SOURCE = ROOT / "src"
POSIX_HEADERS = (
    "assert dirent errno fcntl glob iconv limits poll pthread sched signal spawn stdatomic stdbool stddef stdint "
    "stdio stdlib string sys/mman sys/resource sys/stat time unistd"
)
# For flock(), which macOS and the BSDs have too.
HEADERS = {f"{name}.h" for name in f"{POSIX_HEADERS} sys/file".split()}


@pytest.mark.parametrize("path", sorted(SOURCE.glob("os/posix/*.c")), ids=lambda path: path.name)
def test_it_compiles_with_posix_alone(path):
    """With _POSIX_C_SOURCE, glibc declares none of its extensions, so the portable twin of each is compiled."""
    text = re.sub(r"^#define _\w+_SOURCE.*", "", path.read_text(), flags=re.M)
    assert set(re.findall(r"#include <(.*)>", text)) <= HEADERS
    flags = ["-std=c11", "-D_POSIX_C_SOURCE=200809L", "-Wall", "-Werror", "-fsyntax-only", f"-I{SOURCE}"]
    result = subprocess.run(["clang", *flags, "-xc", "-"], input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_no_other_folder_asks_which_system_it_is():
    asks = re.compile(r"^\s*#\s*(if|elif).*(_WIN32|_WIN64|__MINGW|__linux|__APPLE__|__unix)", re.M)
    askers = {path.parent for path in SOURCE.rglob("*.[ch]") if asks.search(path.read_text())}
    assert askers <= {SOURCE / "os/posix", SOURCE / "os/win32"}
