"""What a group of rows works with: this build, release 1.1.0, a folder for files, and the peer if there is one."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import Command, Row, Timer, Word, best_times, reporter, speed_row, time_and_peak, time_together

ROOT = Path(__file__).resolve().parents[1]
OLD_NAME, OLD_COMMIT = "1.1.0", "2f09248"


@dataclass
class Setup:
    build: Path
    old_root: Path  # the source of release 1.1.0, which is unpacked and built when a group first needs it
    folder: Path  # lasts as long as the group
    rounds: int
    clock: Timer
    isas: list[str]  # that this CPU has, with the best last
    peers: dict[str, list[str]]  # by the instruction set that both sides use

    @property
    def out(self) -> Path:
        """The folder for outputs. It is emptied before each timed run, since replacing a file waits for the disk."""
        return self.folder / "out"

    def old_file(self, name: str) -> Path:
        """A file of release 1.1.0, such as "presets/fog.json" or "build/noisebake"."""
        if not self.old_root.exists():
            archive = subprocess.run(["git", "-C", ROOT, "archive", OLD_COMMIT], stdout=subprocess.PIPE)
            if archive.returncode:
                sys.exit(f"this needs a clone with commit {OLD_COMMIT}, or the source of {OLD_NAME} in BASELINE=folder")
            self.old_root.mkdir(parents=True)
            subprocess.run(["tar", "-x", "-C", self.old_root], input=archive.stdout, check=True)
        if not (self.old_root / name).exists():
            make = ["make", "-s", f"-j{os.cpu_count()}", "config=release", "BUILD=build", name]
            subprocess.run(make, cwd=self.old_root, env={**os.environ, "MAKEFLAGS": ""}, stdout=sys.stderr, check=True)
        return self.old_root / name

    def preset(self, name: str) -> Path:
        """As release 1.1.0 shipped it, so that figures can be compared from one release to the next."""
        return self.old_file(f"presets/{name}.json")

    def save(self, name: str, preset: object) -> Path:
        path = self.folder / f"{name}.json"
        path.write_text(json.dumps(preset))
        return path

    def noisebake(self, *words: Word, old: bool = False) -> list[Word]:
        return [self.old_file("build/noisebake") if old else self.build / "noisebake", *words, "-q"]

    def bake(self, preset: Path, *flags: Word, size: int = 0, to: str = "x.ktx2", old: bool = False) -> list[Word]:
        resize = ["--set", f"size={size}"] if size else []
        return self.noisebake("bake", preset, *resize, "-o", self.out / to, *flags, old=old)

    def kernel(self, engine: str, *case: Word) -> Timer:
        return reporter([self.build / "bench" / "kernels", engine, *case])

    def empty_out(self) -> None:
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()

    def timer(self, *commands: Command) -> Timer:
        """Times whole processes, which start together."""

        def run() -> float:
            self.empty_out()
            return time_together(commands, self.clock)

        return run

    def times(self, *commands: Command, rounds: int = 0) -> list[float]:
        """The best time of each command, when they take turns."""
        return best_times([self.timer(command) for command in commands], rounds or self.rounds)

    def time_and_peak(self, command: Command) -> tuple[float, float]:
        self.empty_out()
        return time_and_peak(command, self.clock)

    def against_old(self, measure: str, preset: Path, *flags: Word, size: int = 0) -> Row:
        ours, theirs = self.times(*[self.bake(preset, *flags, size=size, old=old) for old in (False, True)])
        return speed_row(measure, ours, OLD_NAME, theirs)
