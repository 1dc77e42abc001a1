"""A folder of src/ includes only the layers below it, and only base/ talks to the operating system."""

import collections
import graphlib
import re

import pytest

from support import ROOT

USES = {
    "runtime": [],
    "base": [],
    "noise": ["runtime", "base"],
    "volume": ["base"],
    "graph": ["noise", "volume"],
    "ops": ["graph"],
    "bake": ["ops"],
    "lint": ["bake"],
    "os": ["base"],
    "format": ["volume"],
    "preview": ["volume", "format"],
    "preset": ["ops"],
    "library": ["preset", "lint"],
    "job": ["os", "library", "preview"],
    "server": ["job"],
    "cli": ["server"],
    "web": ["library", "format"],
}
STANDARD_C = """assert ctype errno fenv float inttypes limits math setjmp stdarg stdatomic stdbool stddef stdint stdio
stdlib string"""
LIBRARIES = """cJSON civetweb cjson/cJSON gif_lib libdeflate openexr png stb_easy_font stb_image
stb_image_write zlib zstd zstd_errors"""
PORTABLE = {f"{name}.h" for name in f"{STANDARD_C} {LIBRARIES}".split()}


def allowed(folder):
    return {folder}.union(*map(allowed, USES[folder]))


@pytest.mark.parametrize("folder", sorted(path.name for path in (ROOT / "src").iterdir()))
def test_includes(folder):
    sources = list((ROOT / "src" / folder).rglob("*.[ch]"))
    assert sources
    for source in sources:
        for bracket, name in re.findall(r'^\s*#\s*include\s*([<"])(.*)[>"]', source.read_text(), re.M):
            if bracket == "<":
                assert folder in ("base", "os") or name in PORTABLE, f"{source} includes {name}"
            else:
                assert name == "noisebake.h" or (name.split("/")[0] if "/" in name else folder) in allowed(
                    folder
                ), f"{source} includes {name}"


def test_no_files_depend_on_each_other_in_a_circle():
    """A header and the source files of its name count as one. A table of implementations depends on them, too."""
    sources = [path for path in (ROOT / "src").rglob("*.[ch]") if "runtime" not in path.parts]
    texts = {path: re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S) for path in sources}

    def module(path):
        name = re.sub(r"/(posix|win32)/", "/", str(path.relative_to(ROOT / "src").with_suffix("")))
        return name.replace("web/engine/exr", "format/exr/write")  # the page's stand-in for it

    definers = collections.defaultdict(set)
    for path, text in texts.items():
        for name in re.findall(
            r"^(?!static|typedef|extern)\w[^;(){}=\n]*?\b(nb_\w+)(?:\[\w*\] =| =|\([^;{]*\{)", text, re.M
        ):
            definers[name].add(module(path))
    uses = collections.defaultdict(set)
    for path, text in texts.items():
        uses[module(path)] |= {module(ROOT / "src" / name) for name in re.findall(r'#include "(\w+/.*)"', text)}
        if path.suffix == ".c":
            uses[module(path)].update(*(definers[name] for name in re.findall(r"\bnb_\w+", text)))
    assert "bake/plan" in uses["bake/execute"] and "base/memory" in definers["nb_host_free"]
    graphlib.TopologicalSorter({name: others - {name} for name, others in uses.items()}).prepare()
