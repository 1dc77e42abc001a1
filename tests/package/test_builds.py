"""The example projects, and noisebake_bake(): a build bakes what has changed, and nothing else."""

import os
import shutil
import time

import pytest

from support import ROOT, run, write_json
from support.packages import call, configure, path_with

ODD = "a b #c $d é"
GENERATORS = ["Ninja", "Unix Makefiles"]


class Project:
    def __init__(self, folder, command, **variables):
        self.folder, self.command, self.variables = folder, command, variables

    def stamps(self):
        # A bake renames a new file into place, so even the same bytes in the same instant have another inode.
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in self.folder.rglob("*.ktx2")}

    def build(self):
        """The names of the volumes that it wrote."""
        before = self.stamps()
        call(*self.command, **self.variables)
        return {name for name, stamp in self.stamps().items() if before.get(name) != stamp}

    def build_after_touching(self, path):
        old, newer = path.stat(), time.time() + 3600
        os.utime(path, (newer, newer))
        baked = self.build()
        os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
        return baked


def copy_example(name, source):
    """Returns the folder of the included preset and the input volume, which gets an odd name."""
    shutil.copytree(ROOT / "examples" / name, source, ignore=shutil.ignore_patterns("build"), copy_function=shutil.copy)
    for preset in (source / "presets").glob("*.json"):
        preset.write_text(preset.read_text().replace("layers/", f"{ODD}/"), encoding="utf-8")
    return (source / "presets" / "layers").rename(source / "presets" / ODD)


def check_rebuilds(project, layers):
    assert project.build() == {"clouds.ktx2", "puff.ktx2"}
    assert project.build() == set()
    assert project.build_after_touching(layers / "wisps.json") == {"clouds.ktx2"}
    assert project.build_after_touching(layers / "mask.ktx2") == {"puff.ktx2"}
    assert project.build_after_touching(layers.parent / "puff.json") == {"puff.ktx2"}
    assert project.build() == set()

    # An include that is gone must not stop the build.
    (layers / "wisps.json").replace(layers.parent / "clouds.json")
    assert project.build() == {"clouds.ktx2"}


def test_make_example(tmp_path, prefix):
    layers = copy_example("make", tmp_path / ODD)
    check_rebuilds(Project(tmp_path, ["make", "-C", tmp_path / ODD], PATH=path_with(prefix)), layers)
    call("make", "--question", cwd=tmp_path / ODD)


@pytest.mark.parametrize("generator", GENERATORS)
def test_cmake_example(tmp_path, prefix, generator):
    # CMake itself takes no # in a build folder, nor in the source folder of a Makefile.
    source = tmp_path / (ODD if generator == "Ninja" else ODD.replace("#", ""))
    build = tmp_path / f"build {ODD.replace('#', '')}"
    layers = copy_example("cmake", source)
    assert "Warning" not in configure(source, build, prefix, generator)
    check_rebuilds(Project(tmp_path, ["cmake", "--build", build]), layers)
    # The Makefiles of CMake 3.25 never forget a dependency, so there the deleted include goes on causing a bake.
    if generator == "Ninja":
        assert "no work to do" in call("ninja", "-C", build)


def write_project(source, body, request=""):
    source.mkdir(exist_ok=True)
    start = f"cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\nfind_package(noisebake {request} REQUIRED)\n"
    (source / "CMakeLists.txt").write_text(start + body)


@pytest.mark.parametrize("generator", GENERATORS)
def test_bakes_that_read_each_other_across_folders(tmp_path, prefix, generator):
    source, build = tmp_path / "source", tmp_path / "source" / "build"
    write_json(source / "sub" / "layer.json", {"noise": "value"})
    write_json(source / "sub" / "first.json", {"size": 8, "preset": "layer.json"})
    write_json(source / "second.json", {"size": 8, "file": "build/sub/deep/first.ktx2", "invert": True})
    (source / "sub" / "CMakeLists.txt").write_text(
        "find_package(noisebake REQUIRED)\n"
        "noisebake_bake(first PRESET first.json OUTPUTS deep/first.ktx2 EXCLUDE_FROM_ALL)\n"
    )
    write_project(
        source,
        "add_subdirectory(sub)\n"
        'noisebake_bake(second PRESET second.json OUTPUTS "${CMAKE_SOURCE_DIR}/assets/second.ktx2" DEPENDS first)\n'
        'noisebake_bake(extra PRESET "${noisebake_PRESETS_DIR}/shield.json" OUTPUTS extra.ktx2\n'
        "  OPTIONS --set size=[8,8,4] EXCLUDE_FROM_ALL)\n",
    )
    assert "Warning" not in configure(source, build, prefix, generator)
    project = Project(tmp_path, ["cmake", "--build", build, "-j", 4])
    assert project.build() == {"first.ktx2", "second.ktx2"}
    assert project.build() == set()
    assert project.build_after_touching(source / "sub" / "layer.json") == {"first.ktx2", "second.ktx2"}
    assert project.build_after_touching(prefix / "bin" / "noisebake") == {"first.ktx2", "second.ktx2"}

    call("cmake", "--build", build, "--target", "extra")
    run("bake", ROOT / "presets" / "shield.json", "--set", "size=[8,8,4]", "-o", build / "extra.ktx2", "--check")


def test_with_if_changed_ninja_skips_what_follows_from_an_unchanged_output(tmp_path, prefix):
    write_json(tmp_path / "first.json", {"size": 8, "noise": "value"})
    write_json(tmp_path / "second.json", {"size": 8, "file": "build/first.ktx2"})
    write_project(
        tmp_path,
        "noisebake_bake(first PRESET first.json OUTPUTS first.ktx2 OPTIONS --if-changed)\n"
        "noisebake_bake(second PRESET second.json OUTPUTS second.ktx2 DEPENDS first)\n",
    )
    configure(tmp_path, tmp_path / "build", prefix)
    project = Project(tmp_path, ["ninja", "-C", tmp_path / "build"])
    assert project.build() == {"first.ktx2", "second.ktx2"}
    assert project.build_after_touching(tmp_path / "first.json") == set()
    assert "no work to do" in call(*project.command)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("PRESET a.json", "needs a PRESET and OUTPUTS"),
        ("a.json OUTPUTS a.ktx2", "unknown arguments: a.json"),
        ("PRESET a.json OUTPUTS a_{z}.png", "must be one file"),
    ],
)
def test_a_wrong_call_is_explained(tmp_path, prefix, arguments, message):
    write_project(tmp_path, f"noisebake_bake(a {arguments})")
    assert message in " ".join(configure(tmp_path, tmp_path / "build", prefix, succeeds=False).split())


@pytest.mark.parametrize("wanted, found", [("1", True), ("1...<99", True), ("99", False), ("0.1...<1", False)])
def test_versions_that_the_cmake_package_serves(tmp_path, prefix, wanted, found):
    write_project(tmp_path, "", wanted)
    printed = configure(tmp_path, tmp_path / "build", prefix, succeeds=found)
    assert found or "compatible with requested version" in " ".join(printed.split())
