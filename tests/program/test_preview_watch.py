"""`noisebake preview --watch`, seen from the files that it writes. tests/browser/ has the open page."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import PROGRAM, run, write_json, write_raw
from support.preview import page_data, page_voxels


def flat(grey):
    return {"size": 2, "blend": "normal", "base": 0, "top": grey / 255, "opacity": 1}


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Watcher:
    def __init__(self, folder, *arguments, **options):
        self.page = folder / "out" / "a.html"
        self.log = folder / "log"
        with self.log.open("w") as log:
            command = [PROGRAM, "preview", "--watch", *arguments]
            self.process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, **options)

    def entry(self, index=0):
        assert self.process.poll() is None, self.log.read_text()
        return page_data(self.page)["entries"][index]

    def until_grey(self, grey, index=0):
        def shown():
            entry = self.entry(index)
            return not entry["errors"] and page_voxels(entry["volume"]).flat[0] == grey

        until(shown)

    def until_error(self, text):
        until(lambda: text in "".join(self.entry()["errors"]) and text in self.log.read_text())


@pytest.fixture
def watch(tmp_path):
    started = []

    def start(*arguments, hang_up=signal.SIG_DFL):
        def set_signals():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.signal(signal.SIGHUP, hang_up)

        started.append(Watcher(tmp_path, *arguments, preexec_fn=set_signals))
        until(lambda: "Watching" in started[-1].log.read_text())
        return started[-1]

    yield start
    for watcher in started:
        watcher.process.kill()
        watcher.process.wait()


def test_ways_to_save(tmp_path, watch):
    preset = write_json(tmp_path / "a.json", flat(51))
    watcher = watch("a.json")
    watcher.until_grey(51)

    write_json(tmp_path / "new", flat(102)).replace(preset)
    watcher.until_grey(102)

    preset.rename(tmp_path / "a.json~")
    write_json(preset, flat(153))
    watcher.until_grey(153)

    before = preset.stat()
    os.utime(write_json(preset, flat(204)), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert preset.stat().st_size == before.st_size
    watcher.until_grey(204)

    (tmp_path / "link").symlink_to(write_json(tmp_path / "target.json", flat(5)))
    (tmp_path / "link").replace(preset)
    watcher.until_grey(5)
    write_json(tmp_path / "target.json", flat(6))
    watcher.until_grey(6)


def test_includes_that_appear_change_and_vanish(tmp_path, watch):
    watcher = watch("a.json")
    watcher.until_error("a.json")
    assert watcher.entry()["volume"] is None

    write_json(tmp_path / "a.json", {"preset": "parts/b.json"})
    watcher.until_error("b.json")
    write_json(tmp_path / "parts/b.json", flat(10))
    watcher.until_grey(10)

    write_json(tmp_path / "parts/b.json", {"size": 2, "file": "c.raw"})
    watcher.until_error("c.raw")
    assert page_voxels(watcher.entry()["volume"]).flat[0] == 10
    for grey in (20, 30):
        write_raw(tmp_path / "parts/c.raw", np.full((2, 2, 2), grey, np.uint8))
        watcher.until_grey(grey)

    shutil.rmtree(tmp_path / "parts")
    watcher.until_error("b.json")
    write_json(tmp_path / "parts/b.json", flat(40))
    watcher.until_grey(40)


def test_a_raw_files_description_may_come_late(tmp_path, watch):
    (tmp_path / "a.raw").write_bytes(bytes([7]))
    time.sleep(0.1)  # a file as new as the first bake would be read again anyway
    watcher = watch("a.raw")
    watcher.until_error("a.raw")
    write_json(tmp_path / "a.raw.json", {"size": [1, 1, 1], "format": "r8"})
    watcher.until_grey(7)


def test_one_broken_slice_of_many_is_mended(tmp_path, watch):
    preset = write_json(tmp_path / "flat.json", flat(1))
    run("bake", preset, "-o", "a_{z}.png", cwd=tmp_path)
    watcher = watch("a_{z}.png", "-o", "out/a.html")
    (tmp_path / "a_000.png").write_bytes(b"no image")
    watcher.until_error("a_000.png")
    run("bake", write_json(preset, flat(2)), "-o", "a_{z}.png", cwd=tmp_path)
    watcher.until_grey(2)


def test_one_broken_input_does_not_stop_the_other(tmp_path, watch):
    (tmp_path / "a.json").write_text("{")
    write_json(tmp_path / "b.json", flat(1))
    watcher = watch("a.json", "b.json")
    write_json(tmp_path / "b.json", flat(2))
    watcher.until_grey(2, index=1)
    assert watcher.entry()["errors"]


def test_an_animation_follows_too(tmp_path, watch):
    write_json(tmp_path / "a.json", flat(1))
    watch("a.json", "-o", "a.gif")
    write_json(tmp_path / "a.json", flat(2))
    until(lambda: Image.open(tmp_path / "a.gif").convert("L").getpixel((0, 0)) == 2)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_leaves_only_a_page_that_stands_alone(tmp_path, watch, number):
    run("preview", write_json(tmp_path / "a.json", flat(1)), "-o", tmp_path / "plain.html")
    watcher = watch("a.json")
    assert page_data(watcher.page)["watch"]
    watcher.process.send_signal(number)
    assert watcher.process.wait(60) == -number
    assert os.listdir(tmp_path / "out") == ["a.html"]
    assert watcher.page.read_bytes() == (tmp_path / "plain.html").read_bytes()
    assert page_data(watcher.page)["watch"] is None


def test_stopping_in_a_long_bake_leaves_no_other_file(tmp_path, watch):
    write_json(tmp_path / "a.json", flat(1))
    watcher = watch("a.json", "-j", "1")
    write_json(tmp_path / "a.json", {"size": 2048, "noise": "worley", "octaves": 6})
    until(lambda: int(Path(f"/proc/{watcher.process.pid}/stat").read_text().split()[13]) > 20)  # ticks of CPU time
    watcher.process.send_signal(signal.SIGINT)
    assert watcher.process.wait(60) == -signal.SIGINT
    assert os.listdir(tmp_path / "out") == ["a.html"]


def test_under_nohup_a_hang_up_changes_nothing(tmp_path, watch):
    write_json(tmp_path / "a.json", flat(1))
    watcher = watch("a.json", hang_up=signal.SIG_IGN)
    watcher.process.send_signal(signal.SIGHUP)
    write_json(tmp_path / "a.json", flat(2))
    watcher.until_grey(2)
    assert page_data(watcher.page)["watch"]
