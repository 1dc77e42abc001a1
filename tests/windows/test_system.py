"""What differs on Windows: paths, wildcards, files that others hold open, the console and Ctrl+C."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import run, write_json
from support.packages import call, files_in
from support.windows import BUILD, EXE, WINE, windows_path, wine

NOISE = {"size": 8, "noise": "perlin", "frequency": 2}
HERE = Path()


def noisebake(*words, **options):
    return wine(EXE, *words, **options)


@pytest.fixture
def preset():
    return write_json(Path("a.json"), NOISE)


@contextmanager
def started(*command, **options):
    with subprocess.Popen([WINE, *map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def share(tmp_path):
    """The name of a network share that leads to the test's folder."""
    link = Path(os.environ["WINEPREFIX"], "dosdevices/unc/studio", tmp_path.name)
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(tmp_path)
    yield f"\\\\studio\\{tmp_path.name}"
    link.unlink()


@pytest.mark.parametrize("form", ["drive", "slashes", "long", "in the drive's folder", "share", "long share"])
def test_each_form_of_a_path(share, form):
    write_json(Path("p/parts/layer.json"), NOISE)
    write_json(Path("p/a.json"), {"preset": "parts\\layer.json", "outputs": ["new/a.raw"]})
    folder = {
        "drive": windows_path(HERE) + "\\",
        "slashes": windows_path(HERE).replace("\\", "/") + "/",
        "long": "\\\\?\\" + windows_path(HERE) + "\\",
        "in the drive's folder": "z:",
        "share": share + "\\",
        "long share": "\\\\?\\UNC" + share[1:] + "\\",
    }[form]
    noisebake("bake", folder + "p", "--out-dir", folder + "out\\deep\\")
    run("bake", "p", "--out-dir", "out/deep", "--check")


def test_a_preset_may_name_another_by_its_drive():
    write_json(Path("p/b.json"), {"preset": windows_path(write_json(Path("a.json"), NOISE))})
    noisebake("bake", "p/b.json", "-o", "b.raw")
    run("bake", "a.json", "-o", "b.raw", "--check")


@pytest.mark.parametrize("folder", ["Q:\\out", "\\\\nowhere\\share\\out"])
def test_a_missing_drive_or_share_is_an_error(preset, folder):
    assert folder.replace("\\", "/") in noisebake("bake", preset, "--out-dir", folder, status=4).stderr


def test_paths_far_longer_than_260_characters():
    deep = Path(*["un dossier très profond 炎" * 3] * 8)
    write_json(deep / "a.json", {**NOISE, "outputs": ["a.png", "b.raw"]})
    noisebake("bake", deep, "--out-dir", deep / deep)
    run("bake", deep, "--out-dir", deep / deep, "--check")
    write_json(deep / "a.json", {**NOISE, "outputs": ["a.png", "a.png/b.raw"]})
    assert "the folder of" in noisebake("bake", deep, "--out-dir", deep, status=3).stderr


@pytest.mark.parametrize(
    "pattern, found",
    [
        ("p\\*.json", ["a", "b[1]", "Éb"]),
        ("P/éB.*", ["Éb"]),
        ("p/?.JSON", ["a"]),
        ("*\\*b*.json", ["b[1]", "Éb", "bb"]),
        ("*\\bb.json", ["bb"]),
    ],
)
def test_wildcards(pattern, found):
    for name in ("p/a.json", "p/Éb.json", "p/b[1].json", "p/a.json5", "p/.hidden.json", "q/bb.json"):
        write_json(Path(name), NOISE)
    report = json.loads(noisebake("bake", pattern, "--report", "-").stdout)
    assert [Path(job["input"]).stem for job in report["jobs"]] == found


def test_a_wildcard_without_a_match_is_named():
    assert "p/*.json" in noisebake("bake", "p\\*.json", status=4).stderr


def test_only_paths_lose_their_backslashes(preset):
    assert "value" in noisebake("bake", preset, "--set", 'noise="v\\u0061lue"', "--report", "-").stdout


@pytest.mark.parametrize(
    "output, reason",
    [
        ("..\\a.png", ".."),
        ("\\a.png", "absolute"),
        ("C:a.png", "drive"),
        ("\\\\studio\\share\\a.png", "absolute"),
        ("a.png:x.png", "stream"),
        ("sub:x/a.png", "stream"),
        ("NUL.png", "device"),
        ("sub/con .a.png", "device"),
        ("aux/a.png", "device"),
        ("COM1.raw", "device"),
        ("lpt².raw", "device"),
        ("sub./a.png", "dot or space"),
        ("a?.png", "character"),
    ],
)
@pytest.mark.parametrize("folder", ["out", "."])
def test_a_preset_cannot_write_outside_its_folder(output, reason, folder):
    write_json(Path("a.json"), {**NOISE, "outputs": ["good.png", output]})
    errors = noisebake("bake", "a.json", "--out-dir", folder, status=3).stderr
    assert reason in errors and errors.startswith("a.json:7:5: error")
    assert os.listdir() == ["a.json"]


@pytest.mark.parametrize("output", ["NUL", "CON", "a.png:x"])
def test_a_presets_output_without_a_container_is_refused(output):
    write_json(Path("a.json"), {**NOISE, "outputs": [output]})
    noisebake("bake", "a.json", "--out-dir", ".", status=3)
    assert os.listdir() == ["a.json"]


def test_names_that_only_resemble_a_device():
    write_json(Path("a.json"), {**NOISE, "outputs": ["console.png", "com10.png", "a.nul.png", "com.png"]})
    noisebake("bake", "a.json")
    assert len(os.listdir("out")) == 4


def test_outputs_that_differ_only_in_letter_case():
    write_json(Path("a.json"), {**NOISE, "outputs": ["Été/a.png", "éTÉ/A.png"]})
    assert "two outputs write" in noisebake("bake", "a.json", status=3).stderr
    write_json(Path("a.json"), {**NOISE, "outputs": ["fire.png"]})
    write_json(Path("b.json"), {**NOISE, "outputs": ["Fire.png"]})
    assert "b.json writes" in noisebake("bake", ".", status=3).stderr
    assert not Path("out").exists()


def test_a_reader_waits_for_an_output_that_it_spells_in_another_case():
    write_json(Path("a.json"), {"size": 8, "file": "OUT/Z.raw", "outputs": ["a.raw"]})
    write_json(Path("z.json"), {**NOISE, "outputs": ["z.raw"]})
    noisebake("bake", ".")
    assert Path("out/a.raw").read_bytes() == Path("out/z.raw").read_bytes()


def test_piped_output_is_binary(preset):
    run("bake", preset, "-o", "a.ktx2")
    assert b"\n" in Path("a.ktx2").read_bytes()
    piped = subprocess.run([WINE, EXE, "bake", preset, "-o", "/dev/stdout"], capture_output=True, check=True)
    assert piped.stdout == Path("a.ktx2").read_bytes()
    noisebake("bake", preset, "-o", "NUL")
    assert sorted(os.listdir()) == ["a.json", "a.ktx2"]


@contextmanager
def held_open(name):
    with started(BUILD / "tests/hold.exe", name, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"open"
        yield holder


@pytest.fixture
def old_outputs():
    for name in ("a.png", "a.dds"):
        Path(name).write_text("old")
    return ["-o", "a.png", "-o", "a.dds"]


def test_a_file_that_stays_open_is_kept_and_so_are_the_others(preset, old_outputs):
    with held_open("a.dds"):
        errors = noisebake("bake", preset, *old_outputs, status=4).stderr
    assert "a.dds: cannot replace it: another program has it open" in errors
    assert {name: Path(name).read_text() for name in os.listdir() if name != "a.json"} == {
        "a.png": "old",
        "a.dds": "old",
    }


def test_a_file_that_is_open_for_a_moment_is_replaced(preset, old_outputs):
    with held_open("a.dds") as holder, started(EXE, "bake", preset, *old_outputs) as bake:
        wait_until(lambda: len([path for path in HERE.glob(".noisebake-*") if path.stat().st_size > 0]) == 2)
        time.sleep(0.2)
        assert bake.poll() is None
        holder.stdin.close()
        assert bake.wait() == 0
    run("bake", preset, *old_outputs, "--check")


def test_a_read_only_file_is_kept(preset, old_outputs):
    os.chmod("a.dds", 0o444)
    assert "a.dds: cannot replace it: it is read-only" in noisebake("bake", preset, *old_outputs, status=4).stderr
    assert Path("a.png").read_text() == Path("a.dds").read_text() == "old"


@pytest.mark.parametrize(
    "ending, flags, count",
    [(signal.SIGINT, ["-o", "s{z}.png", "--layout", "slices"], 12), (signal.SIGKILL, ["-o", "a.ktx2"], 1)],
    ids=["Ctrl+C", "killed"],
)
def test_an_interrupted_bake_leaves_nothing(ending, flags, count):
    """Wine turns SIGINT into Ctrl+C. Some slices are closed by then, so only the handler can remove them."""
    write_json(Path("a.json"), {"size": [512, 512, 2048], "noise": "worley", "octaves": 6, "frequency": 2})
    with started(EXE, "bake", "a.json", "-j1", *flags) as bake:
        wait_until(lambda: len(list(HERE.glob(".noisebake-*"))) >= count)
        time.sleep(0.1)
        bake.send_signal(ending)
        assert bake.wait() != 0
    wait_until(lambda: os.listdir() == ["a.json"])


def test_the_next_bake_removes_a_killed_bakes_files_but_not_a_running_ones(preset):
    write_json(Path("slow.json"), {"size": [512, 512, 2048], "noise": "worley", "octaves": 6, "frequency": 2})
    with started(EXE, "bake", "slow.json", "-j1", "-o", "s{z}.png", "--layout", "slices") as bake:
        wait_until(lambda: len(list(HERE.glob(".noisebake-*"))) >= 12)
        in_use = set(HERE.glob(".noisebake-*"))
        noisebake("bake", preset, "-o", "a.png")
        assert bake.poll() is None and in_use <= set(HERE.glob(".noisebake-*"))
    wait_until(lambda: not list(HERE.glob("*.lock")))
    assert list(HERE.glob("*.tmp"))
    noisebake("bake", preset, "-o", "a.png")
    assert files_in(HERE) == ["a.json", "a.png", "slow.json"]


def test_watch_follows_a_save_and_ctrl_c_leaves_a_page_that_stands_alone(preset):
    revision = Path("a.html.revision.js")
    with started(EXE, "preview", preset, "--watch", "-o", "a.html", stderr=subprocess.PIPE) as watcher:
        assert b"Watching" in watcher.stderr.readline()
        first = revision.read_bytes()
        write_json(preset, {**NOISE, "seed": 5})
        wait_until(lambda: revision.read_bytes() != first)
        time.sleep(0.3)
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait() == 0xC000013A & 0xFF
    assert files_in(HERE) == ["a.html", "a.json"]
    assert b"a.html.revision.js" not in Path("a.html").read_bytes()


def test_the_console_shows_any_letter_and_gets_its_code_page_and_mode_back():
    write_json(Path("Ωμέγα é.json"), NOISE)
    command = f'"{windows_path(EXE)}" bake "Ωμέγα é.json" Жар.json'
    state, *screen = wine(BUILD / "tests/console.exe", command).stdout.splitlines()
    assert state == "437 0"
    assert "out/Ωμέγα é.ktx2" in map(str.rstrip, screen) and "Жар.json" in "".join(screen)


def test_ninja_reads_a_depfile_with_drives_and_spaces():
    write_json(Path("my parts/layer.json"), NOISE)
    write_json(Path("a.json"), {"preset": "my parts\\layer.json"})
    noisebake("bake", windows_path("a.json"), "-o", "out\\a.ktx2", "--depfile", "a.d")
    here = windows_path(HERE).replace("\\", "/")
    assert f"{here}/my\\ parts/layer.json" in Path("a.d").read_text(), "make on Windows wants a drive's colon bare"
    Path("build.ninja").write_text("rule r\n  command = true\n  depfile = a.d\n  deps = gcc\nbuild out/a.ktx2: r\n")
    call("ninja")
    listed = {line.strip() for line in call("ninja", "-t", "deps").splitlines()[1:] if line}
    assert listed == {f"{here}/a.json", f"{here}/my parts/layer.json"}
