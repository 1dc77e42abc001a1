"""On a machine that fails, a target is the old file or the new one, whole, and the exit code is true."""

import os
import re
import resource
import signal
import subprocess

import numpy as np
import pytest
from support import SANITIZED, run, write_json, write_raw
from support.faults import each_fault, obey_permissions, restore, run_faulty, snapshot, start

NOISE = {"size": [8, 8, 4], "noise": "perlin", "frequency": 2}
OUTPUTS = [{"path": "a.ktx2", "mips": True, "compress": "zstd"}, "a.png", "new/deeper/a.raw"]
BAKE = ["bake", "a.json"]
both_file_systems = pytest.mark.parametrize("plain_disk", [False, True], ids=["nameless", "named"])

pytestmark = pytest.mark.usefixtures("in_folder")


def old_and_new(folder, arguments=BAKE):
    """The folder before and after the command. It is left as before."""
    old = snapshot(folder)
    run(*arguments)
    new = snapshot(folder)
    restore(folder, old)
    return old, new


@pytest.fixture
def states(tmp_path):
    """A preset with two stale outputs, and a third whose folders do not exist yet."""
    write_json(tmp_path / "a.json", {**NOISE, "outputs": OUTPUTS})
    (tmp_path / "out").mkdir()
    for name in ("a.ktx2", "a.png"):
        (tmp_path / "out" / name).write_text("old")
    return old_and_new(tmp_path)


def assert_each_whole(now, old, new, note):
    for name in {*now, *old}:
        assert now.get(name, "absent") in (old.get(name, "absent"), new.get(name, "absent")), f"{name}, {note}"


@both_file_systems
def test_full_disk_at_any_point_changes_nothing(tmp_path, states, plain_disk):
    for result in each_fault(BAKE, "FAIL_DISK", {"PLAIN_DISK": plain_disk}):
        assert result.returncode == 4, result.args
        assert re.search(r"out/\S+: cannot .*No space left", result.stderr)
        assert result.stdout == ""
        assert snapshot(tmp_path) == states[0], result.args
    assert snapshot(tmp_path) == states[1]


@pytest.mark.parametrize("number, plain_disk", [(signal.SIGINT, False), (signal.SIGINT, True), (signal.SIGTERM, True)])
def test_signal_at_any_point_leaves_all_old_or_all_new(tmp_path, states, number, plain_disk):
    outcomes = set()
    faults = {"SIGNAL": number, "PLAIN_DISK": plain_disk}
    for result in each_fault(BAKE, "SIGNAL_AT", faults, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)):
        assert result.returncode == -number, result.args
        outcomes.add(states.index(snapshot(tmp_path)))
        restore(tmp_path, states[0])
    assert outcomes == {0, 1}


def test_signal_while_presets_are_baked_side_by_side(tmp_path):
    for name in "abcd":
        write_json(tmp_path / f"{name}.json", {**NOISE, "outputs": [f"{name}.ktx2", f"{name}.png"]})
    arguments = ["bake", ".", "-j4", "--out-dir", "."]
    old, new = old_and_new(tmp_path, arguments)
    faults = {"SIGNAL": signal.SIGTERM, "PLAIN_DISK": True}
    for result in each_fault(arguments, "SIGNAL_AT", faults):
        now = snapshot(tmp_path)
        assert result.returncode == -signal.SIGTERM, result.args
        assert now.items() <= new.items(), result.args
        assert all((f"{name}.ktx2" in now) == (f"{name}.png" in now) for name in "abcd"), result.args
        restore(tmp_path, old)


def test_ignored_signal_stays_ignored(tmp_path, states):
    faults = {"SIGNAL": signal.SIGHUP, "SIGNAL_AT": 3, "PLAIN_DISK": 1}
    result = run_faulty(BAKE, faults, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    assert result.returncode == 0 and "injected" in result.stderr
    assert snapshot(tmp_path) == states[1]


@both_file_systems
def test_kill_at_any_point_leaves_each_target_whole_and_the_next_bake_cleans_up(tmp_path, states, plain_disk):
    left = set()
    for result in each_fault(BAKE, "SIGNAL_AT", {"SIGNAL": signal.SIGKILL, "PLAIN_DISK": plain_disk}):
        assert result.returncode == -signal.SIGKILL
        now = {name: content for name, content in snapshot(tmp_path).items() if ".noisebake-" not in name}
        assert_each_whole(now, *states, result.args)
        left |= {path.suffix for path in tmp_path.rglob(".noisebake-*")}
        run(*BAKE)
        assert snapshot(tmp_path) == states[1], result.args
        restore(tmp_path, states[0])
    assert left == {".lock", ".tmp"}


def test_abandoned_files_go_from_the_folders_above_too_and_similar_names_stay(tmp_path):
    """They lie above an output's folder if that did not exist when the bake was killed."""
    write_json(tmp_path / "a.json", NOISE)
    (tmp_path / "new/deeper").mkdir(parents=True)
    stem = ".noisebake-0123456789abcdef"
    similar = [stem + ending for ending in (".tmp", ".1.tmp.old", ".1.png", "-1.tmp", "0.1.tmp", ".", "")]
    similar += [".noisebake-", ".noisebake-123-7f3a.tmp", ".noisebake-settings.lock"]
    for name in (*similar, f"{stem}.1.tmp", f"new/{stem}.lock", f"new/deeper/{stem}.20.tmp"):
        (tmp_path / name).touch()
    run(*BAKE, "-o", "new/deeper/a.ktx2")
    assert sorted(str(path.relative_to(tmp_path)) for path in tmp_path.rglob(".*")) == sorted(similar)


def test_signal_while_abandoned_files_are_removed_leaves_no_lock(tmp_path, states):
    """Their lock is made anew in order to take it, as is that of a job that has just ended."""
    abandoned = tmp_path / "out/.noisebake-0123456789abcdef.0.tmp"
    abandoned.touch()
    for result in each_fault(BAKE, "SIGNAL_AT", {"SIGNAL": signal.SIGTERM}):
        assert result.returncode == -signal.SIGTERM, result.args
        assert list(tmp_path.rglob("*.lock")) == [], result.args
        restore(tmp_path, states[0])
        abandoned.touch()
    assert snapshot(tmp_path) == states[1]


def test_without_locks_a_bake_works_and_its_files_are_never_taken_for_abandoned(tmp_path, states):
    faults = {"NO_LOCKS": 1, "PLAIN_DISK": 1}
    with start(BAKE, {**faults, "SIGNAL": signal.SIGSTOP, "SIGNAL_AT": 5}) as process:
        os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        try:
            assert list(tmp_path.rglob("*.tmp"))
            run(*BAKE)
            assert run_faulty(BAKE, faults).returncode == 0
        finally:
            process.send_signal(signal.SIGCONT)
        assert process.wait() == 0
    assert snapshot(tmp_path) == states[1]


def test_kill_in_mid_write_leaves_no_temporary_file(tmp_path, states):
    try:
        os.close(os.open(tmp_path, os.O_TMPFILE | os.O_RDWR))
    except OSError:
        pytest.skip("this file system has no nameless files")
    assert run_faulty(BAKE, {"SIGNAL": signal.SIGKILL, "SIGNAL_AT": 3}).returncode == -signal.SIGKILL
    assert snapshot(tmp_path) == states[0]


@both_file_systems
def test_racing_bakes_leave_one_whole_file(tmp_path, plain_disk):
    """The first is stopped at each point in turn, while the second runs from start to end."""
    write_json(tmp_path / "a.json", NOISE)
    first, second = (["bake", "a.json", "--set", f"seed={seed}", "-o", "new/a.ktx2"] for seed in (1, 2))
    (empty, from_first), (_, from_second) = old_and_new(tmp_path, first), old_and_new(tmp_path, second)
    assert from_first != from_second
    for index in range(1, 100):
        with start(first, {"SIGNAL": signal.SIGSTOP, "SIGNAL_AT": index, "PLAIN_DISK": plain_disk}) as process:
            if os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code != os.CLD_STOPPED:
                break
            try:
                run(*second)
                assert (tmp_path / "new/a.ktx2").read_bytes() == from_second["new/a.ktx2"]
            finally:
                process.send_signal(signal.SIGCONT)
            assert process.wait() == 0
        assert snapshot(tmp_path) == from_first
        restore(tmp_path, empty)
    assert 3 < index < 99


def test_folder_that_takes_the_targets_place_at_the_last_moment_stays(tmp_path):
    arguments = ["bake", write_json(tmp_path / "a.json", NOISE), "-o", "a.ktx2"]
    (tmp_path / "a.ktx2").write_text("old")
    last = len(list(each_fault(arguments, "SIGNAL_AT", {"SIGNAL": signal.SIGCONT})))
    with start(arguments, {"SIGNAL": signal.SIGSTOP, "SIGNAL_AT": last}) as process:
        os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        try:
            os.unlink("a.ktx2")
            write_json(tmp_path / "a.ktx2/precious", 1)
        finally:
            process.send_signal(signal.SIGCONT)
        assert process.wait() == 4
    assert sorted(snapshot(tmp_path)) == ["a.json", "a.ktx2", "a.ktx2/precious"]


def test_file_size_limit(tmp_path, states):
    result = run(*BAKE, status=4, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert "File too large" in result.stderr
    assert snapshot(tmp_path) == states[0]


def test_read_only_folder(tmp_path, states):
    (tmp_path / "out").chmod(0o555)
    result = run(*BAKE, status=4, preexec_fn=obey_permissions)
    assert "out/a.ktx2: cannot write: Permission denied" in result.stderr
    assert snapshot(tmp_path) == states[0]


def test_folders_above_the_current_one_may_be_closed(tmp_path):
    inner = write_json(tmp_path / "closed/inner/a.json", NOISE).parent

    def close_behind():
        inner.parent.chmod(0)
        obey_permissions()

    try:
        run(*BAKE, cwd=inner, preexec_fn=close_behind)
    finally:
        inner.parent.chmod(0o700)
    run(*BAKE, "--check", cwd=inner)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield {"capture_output": False, "stdout": writing, "stderr": subprocess.PIPE}
    os.close(writing)


def test_closed_pipe_as_a_target_changes_no_file(tmp_path, states, closed_pipe):
    result = run(*BAKE, "-o", "out/a.png", "-o", "/dev/stdout", status=4, **closed_pipe)
    assert "/dev/stdout: cannot write: Broken pipe" in result.stderr
    assert snapshot(tmp_path) == states[0]


@pytest.mark.parametrize("arguments", [BAKE, BAKE + ["--report", "-"], ["info", "a.json"], ["init"], ["--help"]])
def test_lost_standard_output_is_an_error(states, closed_pipe, arguments):
    assert "cannot write to standard output" in run(*arguments, status=4, **closed_pipe).stderr


def test_closed_standard_output_does_not_become_an_output_file(tmp_path, states):
    run(*BAKE, status=4, preexec_fn=lambda: os.close(1))
    assert snapshot(tmp_path) == states[1]


def test_thousands_of_files_need_few_descriptors(tmp_path):
    write_json(tmp_path / "a.json", {"size": [2, 2, 1000], "noise": "perlin"})
    arguments = [*BAKE, "-o", "s/{z}.png", "--layout", "slices", "--if-changed"]
    for written in (1000, 0):
        result = run(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24)))
        assert len(result.stdout.splitlines()) == written
        assert len(os.listdir("s")) == 1000


def test_many_folders_need_few_descriptors(tmp_path):
    write_json(tmp_path / "a.json", {"size": [2, 2, 40], "noise": "perlin"})
    for _ in range(2):  # the second time, each folder exists and gets a temporary file
        arguments = [*BAKE, "-o", "s/{z}/a.png", "--layout", "slices"]
        run(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24)))
        assert [path.name for path in tmp_path.glob("s/*/*")] == ["a.png"] * 40


def test_any_thread_may_fail_to_start(tmp_path, states):
    for result in each_fault([*BAKE, "-j4"], "FAIL_THREAD"):
        assert result.returncode == 0
        assert snapshot(tmp_path) == states[1]
        restore(tmp_path, states[0])


ALLOCATING = {
    "bake": "bake presets --out-dir new --depfile new/d --if-changed",
    "report": "bake presets/a.json -o new.asset -o new.ktx --sidecar unity --report /dev/null",
    "check": "convert in.raw -o in.png -o in.ktx2 --mips --compress zstd --check",
    "combine": "combine in.png in.ktx2 --mode screen --top-scale 2 -o new.dds",
    "convert": "convert in.raw --size 3 -o new{z}.png --layout slices",
    "motion": "convert in.raw --motion --padding 1 -o new.png",
    "floats": "convert in.raw -o new.exr -o new.vf",
    "sizes": "bake sizes.json",
    "info": "info in.png presets/a.json --json",
    "init": "init shield new",
    "shake": "shake --volume in.png --trauma 1@0.5 -o new.csv -o new.svg",
    "page": "preview presets/a.json in.png -o new.html --depfile new.d",
    "gif": "preview in.png -o new.gif",
    "contact sheet": "preview presets/a.json --seeds 1..1 -o new.png",
}


@pytest.mark.parametrize("name", ALLOCATING)
def test_any_allocation_may_fail(tmp_path, name):
    write_raw(tmp_path / "in.raw", np.arange(64, dtype="u1").reshape(4, 4, 4))
    run(*ALLOCATING["check"].split()[:-1])
    sizes = [{"path": "a.fga", "size": 3}, {"path": "a.png", "motion": True}]
    write_json(tmp_path / "sizes.json", {"size": 4, "shape": "sphere", "vector": "gradient", "outputs": sizes})
    warp = {"by": {"noise": "value"}, "amount": 0.1}
    write_json(tmp_path / "presets/a.json", {**NOISE, "renormalize": True, "warp": warp, "outputs": OUTPUTS})
    blend = {"blend": "add", "base": {"preset": "a.json"}, "top": {"file": "../new/a.ktx2"}, "equalize": True}
    write_json(tmp_path / "presets/b.json", {"size": 8, **blend, "outputs": ["b.ktx"]})
    arguments = [*ALLOCATING[name].split(), *(["-j1"] if name != "init" else [])]
    old, new = old_and_new(tmp_path, arguments)
    printed = run(*arguments).stdout
    restore(tmp_path, old)

    for result in each_fault(arguments, "FAIL_ALLOCATION"):
        now = snapshot(tmp_path)
        if result.returncode == 0:
            assert (now, result.stdout) == (new, printed), result.args
        else:
            assert result.returncode == 4 and "memory" in result.stderr, result.args
            assert "Sanitizer" not in result.stderr, result.args
            assert_each_whole(now, old, new, result.args)
        if now != old:
            restore(tmp_path, old)


def peak_mebibytes(arguments, available):
    result = run_faulty(arguments, {"MEMORY": available, "TELL_PEAK": 1})
    assert result.returncode == 0, result.stderr
    return int(re.search(r"VmHWM:\s*(\d+) kB", result.stderr)[1]) / 1024


def needed_mebibytes(arguments):
    result = run_faulty(arguments, {"MEMORY": 1})
    assert result.returncode == 4
    return int(re.search(r"not enough memory: this needs (\d+) MiB, and 1 MiB are available", result.stderr)[1])


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs memory of its own")
def test_small_zstd_outputs_with_mips_take_little_memory(tmp_path):
    outputs = [{"path": f"{i}.ktx2", "compress": "zstd", "mips": True} for i in range(64)]
    write_json(tmp_path / "a.json", {"size": 64, "noise": "value", "outputs": outputs})
    assert peak_mebibytes(["bake", "a.json"], 96) < 75


HUNGRY = {
    "warp": 'bake a.json --set warp={"by":{"noise":"value"},"amount":0.1} -o /dev/null',
    "renormalize": "bake a.json --set renormalize=true --set size=[512,256,128] -o /dev/null",
    "png": "bake a.json --format rgba16 -o new.png --layout grid",
    "blocks": "bake a.json --format bc7 --as 2d --flip-y -o /dev/null",
    "combine": "combine a.json a.json --mode add -o /dev/null",
    "resize": "convert a.json --size 16 -o /dev/null",
}


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs memory of its own")
@pytest.mark.parametrize("name", HUNGRY)
def test_memory_is_refused_with_a_figure_that_suffices(tmp_path, name):
    write_json(tmp_path / "a.json", {"size": [256, 256, 96], "noise": "value"})
    arguments = [*HUNGRY[name].split(), "-j2"]
    needed = needed_mebibytes(arguments)
    assert os.listdir() == ["a.json"]
    assert needed / 3 < peak_mebibytes(arguments, needed) <= needed


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs memory of its own")
def test_combine_holds_little_more_than_its_inputs(tmp_path):
    for name in ("a.raw", "b.raw"):
        write_json(tmp_path / f"{name}.json", {"size": [512] * 3, "format": "r8"})
        with open(name, "wb") as file:
            file.truncate(512**3)
    assert peak_mebibytes("combine a.raw b.raw --mode overlay -o /dev/null".split(), 4096) < 256 + 128


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs memory of its own")
def test_one_large_slice_is_held_once_in_its_own_format(tmp_path):
    write_json(tmp_path / "a.json", {"size": [8192, 8192, 1], "noise": "value"})
    assert peak_mebibytes([*BAKE, "-j2", "-o", "/dev/null"], 4096) < 64 + 16


def test_any_allocation_for_a_large_image_or_level_may_fail(tmp_path):
    arguments = ["bake", write_json(tmp_path / "a.json", {"size": [256, 256, 65], "channels": [0.5]}), "-j1"]
    arguments += ["-o", "a.png", "-o", "a.ktx2", "--compress", "zstd"]
    old, new = old_and_new(tmp_path, arguments)
    for result in each_fault(arguments, "FAIL_ALLOCATION"):
        assert result.returncode == 0 or (result.returncode == 4 and "memory" in result.stderr), result.args
        assert snapshot(tmp_path) == (old if result.returncode else new), result.args
        restore(tmp_path, old)


@pytest.mark.skipif(SANITIZED, reason="a sanitizer needs address space of its own")
def test_address_space_limit_is_seen_before_work_starts(tmp_path):
    write_json(tmp_path / "a.json", {"size": 1024, "noise": "value", "warp": {"by": {"noise": "value"}, "amount": 1}})
    result = run(
        *BAKE,
        "-j2",
        "-o",
        "a.raw",
        status=4,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28)),
    )
    assert re.search(r"needs \d{4,} MiB, and 2\d\d MiB are available", result.stderr)
