"""What a build relies on: many presets in one call, --check, --if-changed, --report, and where files may go."""

import json
import os
import stat
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import UNDER_WINE, read_raw, run, write_json
from support.faults import obey_permissions, snapshot

NOISE = {"size": 8, "noise": "perlin", "frequency": 2}

pytestmark = pytest.mark.usefixtures("in_folder")


def preset(name, content=NOISE, **keys):
    return write_json(Path("p", f"{name}.json"), {"outputs": [f"{name}.raw"], **content, **keys})


def reader(name, source, **keys):
    return preset(name, {"size": 8, "file": f"../out/{source}.raw", "invert": True}, **keys)


def baked(result):
    return [Path(line).stem for line in result.stdout.splitlines() if line.endswith(".raw")]


def test_folder_is_baked_in_dependency_order():
    reader("a", "c"), reader("b", "a"), reader("c", "d"), preset("d"), preset("e")
    assert baked(run("bake", "p")) == ["d", "c", "a", "b", "e"]
    assert np.array_equal(read_raw("out/b.raw"), 255 - read_raw("out/d.raw"))


def test_dependency_is_seen_through_includes_and_links():
    preset("z")
    os.symlink("out", "link")
    write_json(Path("parts/part.json"), {"file": "../link/./z.raw"})
    preset("a", {"size": 8, "preset": "../parts/part.json"})
    assert baked(run("bake", "p/a.json", "p/z.json")) == ["z", "a"]


def test_folder_holds_more_than_presets():
    preset("a")
    for name in ("b.raw.json", "preset.schema.json", "._a.json", "notes.txt", "inner.json/c.json"):
        write_json(Path("p", name), {"not": "a preset"})
    assert baked(run("bake", "p", "p/a.json", "./p/")) == ["a"]


def test_folder_without_presets_is_an_error():
    os.mkdir("empty")
    result = run("bake", "empty", preset("a"), status=4)
    assert "empty: there is no .json preset" in result.stderr and baked(result) == ["a"]


def test_one_bad_preset_does_not_stop_the_others():
    preset("a"), preset("b", octavs=2), preset("c")
    assert baked(run("bake", "p", status=3)) == ["a", "c"]


def test_two_writers_of_one_path_both_fail():
    preset("a", outputs=["x.raw", "a.png"]), preset("b", outputs=["./x.raw"]), preset("c")
    result = run("bake", "p", status=3)
    assert "p/a.json: error: p/b.json writes" in result.stderr and "p/b.json: error: p/a.json writes" in result.stderr
    assert sorted(os.listdir("out")) == ["c.raw", "c.raw.json"]


def test_slices_count_as_written_paths():
    preset("a", outputs=[{"path": "s{z}.png", "layout": "slices"}], size=[4, 4, 2])
    (first, _) = run("bake", "p").stdout.split()
    preset("b", outputs=[Path(first).name])
    assert first in run("bake", "p", status=3).stderr


def test_reader_of_slices_waits_for_them():
    preset("z", outputs=[{"path": "s{z}.png", "layout": "slices"}, "z.raw"])
    preset("a", {"size": 8, "file": "../out/s{z}.png"})
    assert baked(run("bake", "p")) == ["z", "a"]
    assert np.array_equal(read_raw("out/a.raw"), read_raw("out/z.raw"))


def test_cycle_is_shown_and_bakes_none_of_its_members():
    reader("a", "b"), reader("b", "c"), reader("c", "a"), reader("d", "a"), preset("e")
    result = run("bake", "p", status=3)
    assert "p/c.json -> p/a.json -> p/b.json -> p/c.json" in result.stderr
    assert baked(result) == ["e"]


@pytest.mark.parametrize("failure", ["invalid", "unreadable", "strict", "input"])
def test_stale_output_of_a_failed_preset_is_not_baked_into_another(tmp_path, failure):
    preset("z", outputs=["z.ktx2"]), preset("a", {"size": 8, "file": "../out/z.ktx2"})
    run("bake", "p")
    before = snapshot(tmp_path / "out")
    broken = {"invalid": {**NOISE, "octavs": 1}, "strict": {**NOISE, "amplitude": 9}, "input": {"file": "no.ktx2"}}
    preset("z", broken.get(failure, NOISE), outputs=["z.ktx2"])
    if failure == "unreadable":
        Path("p/z.json").write_text("<<<<<<< HEAD")
    result = run("bake", "p", "--strict", "--set", "invert=true", status=4 if failure == "input" else 3)
    assert "not baked, because p/z.json failed" in result.stderr
    assert snapshot(tmp_path / "out") == before


def test_a_typed_output_may_be_an_input():
    run("bake", preset("a"))
    first = read_raw("out/a.raw")
    run("bake", reader("a", "a"), "-o", "out/a.raw")
    assert np.array_equal(read_raw("out/a.raw"), 255 - first)
    run("convert", "out/a.raw", "-o", "out/a.raw", "--flip-y")
    assert np.array_equal(read_raw("out/a.raw"), 255 - first[:, ::-1])


ALL_CONTAINERS = [f"a.{extension}" for extension in ("ktx2", "ktx", "raw", "png", "dds", "asset")]


def check(tmp_path, status, *flags):
    """The outputs that --check names. It must write nothing."""
    before, time = snapshot(tmp_path), tmp_path.stat().st_mtime_ns
    result = run("bake", "p", "--check", "--depfile", "d", *flags, status=status)
    assert (snapshot(tmp_path), tmp_path.stat().st_mtime_ns, result.stdout) == (before, time, "")
    return [name for name in ALL_CONTAINERS if f"out/{name}" in result.stderr.replace(":", " ").split()]


def test_check(tmp_path):
    preset("a", outputs=ALL_CONTAINERS)
    assert check(tmp_path, 1) == ALL_CONTAINERS
    run("bake", "p")
    assert check(tmp_path, 0) == []
    assert check(tmp_path, 1, "--set", "seed=1") == ALL_CONTAINERS
    assert check(tmp_path, 3, "--set", "sead=1") == []
    os.unlink("out/a.dds")
    assert check(tmp_path, 1) == ["a.dds"]


@pytest.mark.parametrize("name", ALL_CONTAINERS)
def test_check_finds_one_changed_voxel(tmp_path, name):
    run("bake", preset("a", outputs=ALL_CONTAINERS))
    run("convert", "out/a.raw", "-o", "changed.raw")
    voxels = read_raw("changed.raw")
    voxels[7, 6, 5] ^= 1
    voxels.tofile("changed.raw")
    run("convert", "changed.raw", "-o", f"out/{name}")
    assert check(tmp_path, 1) == [name]


def test_check_of_a_chain_with_a_missing_link_is_a_difference():
    preset("z"), reader("a", "z")
    errors = run("bake", "p", "--check", status=1).stderr
    assert "out/z.raw" in errors and "out/a.raw" in errors


def test_check_of_a_chain_names_only_what_differs():
    preset("z", outputs=["z.raw", "z.png"]), reader("a", "z")
    run("bake", "p")
    os.unlink("out/z.png")
    (line,) = run("bake", "p", "--check", status=1).stderr.splitlines()
    assert "out/z.png" in line


def test_if_changed_leaves_identical_files_untouched():
    run("bake", preset("a", outputs=["a.raw", "a.png"]))
    for path in Path("out").iterdir():
        os.utime(path, (1000, 1000))

    def touched(*flags):
        printed = sorted(run("bake", "p", *flags).stdout.split())
        assert printed == sorted(str(path) for path in Path("out").iterdir() if path.stat().st_mtime != 1000)
        return printed

    assert touched("--if-changed") == []
    assert touched("--if-changed", "--set", "seed=1") == ["out/a.png", "out/a.raw"]
    assert touched() == ["out/a.png", "out/a.raw", "out/a.raw.json"]


def test_report():
    preset("a", frequency=3.7, octaves=2, lacunarity=1.9, tile="xy", amplitude=9, size=32), preset("b", octavs=1)
    report = json.loads(run("bake", "p", "--report", "-", "-j3", "--isa", "baseline", status=3).stdout)
    assert (report["status"], report["threads"], report["isa"]) == (3, 3, "baseline")
    bad, good = report["jobs"]

    assert (bad["input"], bad["status"], bad["outputs"]) == ("p/b.json", 3, [])
    assert [(error["file"], error["key"], error["line"]) for error in bad["errors"]] == [("p/b.json", "octavs", 8)]

    assert (good["status"], good["size"], good["format"], good["errors"]) == (0, [32] * 3, "r8", [])
    files = [{"path": str(path), "bytes": path.stat().st_size, "written": True} for path in Path("out").iterdir()]
    assert sorted(good["outputs"], key=str) == sorted(files, key=str)
    assert good["channels"] == json.loads(run("info", "out/a.raw", "--json").stdout)[0]["channels"]
    assert [noise["cells"] for noise in good["noises"]] == [[[4, 4, 3.7], [7, 7, 7.03]]]
    assert [warning["name"] for warning in good["warnings"]] == ["clipping"]
    assert list(good["seconds"]) == ["open", "prepare", "sweep", "commit"] and min(good["seconds"].values()) >= 0


@pytest.mark.parametrize("flag", ["--depfile", "--report"])
@pytest.mark.parametrize("command, output", [("bake", "a.raw"), ("convert", "a.ktx2"), ("preview", "a.html")])
def test_depfile_and_report_replace_no_input_or_output(tmp_path, flag, command, output):
    preset("inner")
    arguments = [command, preset("a", {"preset": "inner.json"}), "-o", output]
    run(*arguments)
    (os.link if UNDER_WINE else os.symlink)("p/a.json", "link")
    before = snapshot(tmp_path)
    for path, kind in [("p/a.json", "input"), ("./p/inner.json", "input"), ("link", "input"), (output, "output")]:
        assert f"{flag} {path} would replace an {kind}" in run(*arguments, flag, path, status=2).stderr
        assert snapshot(tmp_path) == before


def test_report_does_not_replace_the_depfile():
    run("bake", preset("a"), "--depfile", "both", "--report", "./both", status=2)
    assert Path("both").read_text().startswith("out/a.raw:")


def test_report_keeps_odd_names_as_text():
    name = 'é "q" \\ \n\x1b</script>'
    run("bake", preset("a"), "-o", f"{name}.ktx2", "-o", "\udcff.png", "--report", "new/report.json")
    (job,) = json.loads(Path("new/report.json").read_bytes())["jobs"]
    assert {output["path"] for output in job["outputs"]} == {f"{name}.ktx2", "\ufffd.png"}


@pytest.mark.parametrize("path", ["../x.raw", "a/../../x.raw", "..\\x.raw", "ABSOLUTE"])
def test_preset_cannot_name_a_path_outside(tmp_path, path):
    preset("a", outputs=[path.replace("ABSOLUTE", str(tmp_path / "x.raw"))])
    run("bake", "p", status=3)
    assert os.listdir() == ["p"]


@pytest.mark.parametrize(
    "output, link, destination",
    [
        ("link/x.raw", "link", "../outside"),
        ("link/new/x.raw", "link", "../out-too"),
        ("x.raw", "x.raw", "../outside/old"),
        ("x.raw", "x.raw", "../outside/missing"),
        ("x.raw", "x.raw.json", "../outside/old"),
        ({"path": "x.png", "sidecar": "unity"}, "x.png.meta", "../outside/old"),
    ],
)
def test_preset_cannot_write_through_a_link_that_leads_outside(tmp_path, output, link, destination):
    preset("a", outputs=["fine.ktx2", output])
    write_json(Path("outside/old"), "old")
    os.mkdir("out")
    os.symlink(destination, f"out/{link}")
    before = snapshot(tmp_path)
    assert "outside the output folder" in run("bake", "p", status=3).stderr
    assert snapshot(tmp_path) == before


def test_links_that_the_user_chose_or_that_stay_inside_are_written_through():
    os.makedirs("real/sub")
    os.symlink("real", "out")
    os.symlink("sub/b.ktx2", "real/a.ktx2")
    os.symlink("elsewhere/c.ktx2", "c.ktx2")
    run("bake", preset("a", outputs=["a.ktx2"]))
    run("bake", "p", "-o", "c.ktx2")
    assert all(map(os.path.islink, ["out", "real/a.ktx2", "c.ktx2"]))
    assert Path("real/sub/b.ktx2").read_bytes() == Path("elsewhere/c.ktx2").read_bytes()


def test_loop_of_links_is_an_error():
    os.symlink("x.ktx2", "x.ktx2")
    assert "symbolic links" in run("bake", preset("a"), "-o", "x.ktx2", status=4).stderr


@pytest.mark.parametrize("kind", ["folder", "pipe", "device"])
@pytest.mark.parametrize("key", ["file", "preset", "argument"])
def test_input_that_is_no_regular_file_is_refused(tmp_path, kind, key):
    path = tmp_path / ("in.json" if key == "preset" else "in.ktx2")
    {"folder": os.mkdir, "pipe": os.mkfifo, "device": lambda link: os.symlink("/dev/zero", link)}[kind](path)
    arguments = ["info", path] if key == "argument" else ["bake", preset("a", {key: f"../{path.name}"})]
    assert f"is a {kind}" in run(*arguments, status=4).stderr


def test_permissions_are_kept_or_follow_the_umask():
    Path("old.ktx2").write_text("old")
    os.chmod("old.ktx2", 0o444)
    run("bake", preset("a"), "-o", "old.ktx2", "-o", "new/new.ktx2", umask=0o027, preexec_fn=obey_permissions)
    modes = [stat.S_IMODE(os.stat(path).st_mode) for path in ("old.ktx2", "new", "new/new.ktx2")]
    assert modes == [0o444, 0o750, 0o640]
    assert Path("old.ktx2").read_bytes() == Path("new/new.ktx2").read_bytes()


def test_longest_name():
    name = "n" * 250 + ".ktx2"
    assert "too long" in run("bake", preset("a"), "-o", "a.png", "-o", f"new/n{name}", status=4).stderr
    assert os.listdir() == ["p"]
    run("bake", "p", "-o", name)
    assert sorted(os.listdir()) == [name, "p"]


def test_folder_in_a_targets_place_changes_nothing():
    os.mkdir("b.png")
    assert "it is a folder" in run("bake", preset("a"), "-o", "a.png", "-o", "b.png", status=4).stderr
    assert sorted(os.listdir()) == ["b.png", "p"]


def test_output_cannot_be_anothers_folder():
    preset("a", outputs=["x.png", "x.png-b.png", "x.png/y.png"])
    assert "x.png" in run("bake", "p", status=3).stderr
    assert os.listdir() == ["p"]


def test_pipe_that_does_not_block_gets_everything():
    bake = ["bake", preset("a", size=128), "-o"]
    run(*bake, "a.ktx2")
    result = run(*bake, "/dev/stdout", encoding=None, errors=None, preexec_fn=lambda: os.set_blocking(1, False))
    assert result.stdout == Path("a.ktx2").read_bytes()


@pytest.mark.parametrize(
    "line, name", [("shake", "x.csv"), ("preview p/a.json", "x.html"), ("preview p/a.json --seeds 1..2", "x.png")]
)
def test_standard_output_gets_a_commands_default_kind_and_nothing_else(line, name):
    preset("a")
    run(*line.split(), "-o", name)
    os.symlink("/dev/stdout", f"link-{name}")
    for path in ("/dev/stdout", f"link-{name}"):
        assert run(*line.split(), "-o", path, encoding=None, errors=None).stdout == Path(name).read_bytes()
    run(*line.split(), "-o", "/dev/null")


def test_pipes_and_devices_are_written_to_and_never_replaced():
    bake = ["bake", preset("a"), "--mips", "--compress", "zstd", "-o"]
    run(*bake, "a.ktx2")
    expected = Path("a.ktx2").read_bytes()
    assert run(*bake, "/dev/stdout", encoding=None, errors=None).stdout == expected

    os.mkfifo("pipe.ktx2")
    with subprocess.Popen(["cat", "pipe.ktx2"], stdout=subprocess.PIPE) as cat:
        try:
            run(*bake, "pipe.ktx2")
            assert cat.communicate(timeout=60)[0] == expected
        finally:
            cat.kill()
    assert Path("pipe.ktx2").is_fifo()

    with open("log", "ab") as log:
        log.write(b"before")
        log.flush()
        run(*bake, "/dev/stdout", capture_output=False, stdout=log)
    assert Path("log").read_bytes() == b"before" + expected

    os.symlink("/dev/null", "null.png")
    run(*bake, "null.png")
    assert Path("null.png").is_symlink() and Path("null.png").is_char_device()
