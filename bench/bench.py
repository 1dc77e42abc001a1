"""The benchmark. Prints one Markdown table. The two sides of every ratio take turns, and each keeps its best time."""

import argparse
import platform
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

PRESETS = Path(__file__).resolve().parents[1] / "presets"
NOISES = ["value", "perlin", "simplex", "worley"]
CASES = [(8, 1), (4, 5), (2, 8)]  # cells and octaves

Word = str | int | float | Path
Timer = Callable[[], float]
Row = tuple[str, str, str, str]  # what was measured, our figure, what it is set against, and the ratio


@dataclass
class Setup:
    build: Path
    folder: Path
    rounds: int
    peers: dict[str, list[str]]  # by the instruction set that both sides use
    isas: list[str]

    def noisebake(self, *words: Word) -> list[Word]:
        return [self.build / "noisebake", *words, "-q"]

    def bake(self, preset: str, size: int, output: str, *flags: Word) -> list[Word]:
        return self.noisebake("bake", PRESETS / preset, "--set", f"size={size}", "-o", self.folder / output, *flags)

    def kernel(self, engine: str, *case: Word) -> Timer:
        return partial(reported_time, [self.build / "bench" / "kernels", engine, *case])


def output_of(command: Sequence[Word]) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def reported_time(command: Sequence[Word]) -> float:
    return float(output_of(command))


def wall_time(*commands: Sequence[Word]) -> float:
    """Until all have ended, started together. Each writes a new file: replacing one waits for the disk on ext4."""
    for command in commands:
        Path(str(command[command.index("-o") + 1])).unlink(missing_ok=True)
    start = time.perf_counter()
    processes = [subprocess.Popen(list(map(str, command))) for command in commands]
    if any([process.wait() for process in processes]):
        sys.exit(f"failed: {commands}")
    return time.perf_counter() - start


def peak_mib(command: Sequence[Word], folder: Path) -> float:
    """Through GNU time: a process forked from Python would start with Python's own peak."""
    output_of(["time", "--format=%M", f"--output={folder / 'peak'}", *command])
    return int((folder / "peak").read_text()) / 1024


def best_times(timers: Sequence[Timer], rounds: int) -> list[float]:
    return [min(times) for times in zip(*[[timer() for timer in timers] for _ in range(rounds)])]


def milliseconds(*seconds: float) -> str:
    return " / ".join(f"{1000 * each:.3g}" if each < 1 else f"{1000 * each:.0f}" for each in seconds) + " ms"


def compare_kernels(setup: Setup, isa: str, noise: str, name: str, other: Callable[[int, int], Timer]) -> Row:
    pairs = [best_times([setup.kernel(isa, noise, 128, *case), other(*case)], setup.rounds) for case in CASES]
    ours, theirs = zip(*pairs)
    ratio = statistics.geometric_mean(b / a for a, b in pairs)
    return f"{noise}, {isa}", milliseconds(*ours), f"{name}: {milliseconds(*theirs)}", f"{ratio:.1f}×"


def peer_timer(peer: list[str], noise: str, size: int, cells: int, octaves: int) -> Timer:
    return partial(reported_time, [*peer, noise, size, cells, octaves])


def kernels(setup: Setup) -> Iterator[Row]:
    yield compare_kernels(setup, setup.isas[-1], "perlin", "stb_perlin", partial(setup.kernel, "stb", "perlin", 128))
    for isa, peer in setup.peers.items():
        for noise in NOISES:
            yield compare_kernels(setup, isa, noise, "peer", partial(peer_timer, peer, noise, 128))
    for noise in [] if setup.peers else NOISES:
        times = best_times([setup.kernel(setup.isas[-1], noise, 128, *case) for case in CASES], setup.rounds)
        yield f"{noise}, {setup.isas[-1]}", milliseconds(*times), "", ""


def sizes(setup: Setup) -> Iterator[Row]:
    sides = [32, 64, 100, 128]
    for noise in NOISES:
        timers = [setup.kernel(setup.isas[-1], noise, side, side / 16, 3) for side in sides]
        *small, large = [t / side**3 for t, side in zip(best_times(timers, setup.rounds), sides)]
        ours, ratios = " / ".join(f"{1e9 * t:.2f}" for t in small), " / ".join(f"{t / large:.2f}×" for t in small)
        yield f"{noise} per voxel at 32³ / 64³ / 100³", f"{ours} ns", f"128³: {1e9 * large:.2f} ns", ratios


def process(setup: Setup) -> Iterator[Row]:
    (live,) = best_times([partial(wall_time, setup.bake("shield.json", 128, "x.ktx2"))], setup.rounds)
    yield "128³ shield to KTX2, whole process, all threads", milliseconds(live), "", ""
    timers: list[Timer] = [partial(wall_time, setup.bake("fuzzy.json", 256, "x.ktx2", "-j1"))]
    timers += [peer_timer(setup.peers[isa], "simplex", 256, 2, 8) for isa in setup.isas[-1:] if isa in setup.peers]
    ours, *peer = best_times(timers, setup.rounds)
    against = (f"peer, filling memory: {milliseconds(peer[0])}", f"{peer[0] / ours:.1f}×") if peer else ("", "")
    yield "256³ fuzzy to KTX2, whole process, one thread", milliseconds(ours), *against


def threads(setup: Setup) -> Iterator[Row]:
    one, other, two = [
        setup.bake("shield.json", 256, *flags) for flags in (["x.ktx2", "-j1"], ["y.ktx2", "-j1"], ["x.ktx2", "-j2"])
    ]
    timers = [partial(wall_time, one), partial(wall_time, two), partial(wall_time, one, other)]
    alone, threaded, together = best_times(timers, setup.rounds)
    against = f"one thread: {milliseconds(alone)}"
    yield "256³ shield, two threads", milliseconds(threaded), against, f"{alone / threaded:.2f}×"
    yield "256³ shield, two processes, per bake", milliseconds(together / 2), against, f"{2 * alone / together:.2f}×"


def png(setup: Setup) -> Iterator[Row]:
    output_of(setup.bake("shield.json", 128, "x.ktx2"))
    sheets = {writer: setup.folder / f"{writer}.png" for writer in ("ours", "stb")}
    commands: list[list[Word]] = [
        [setup.build / "bench" / "png", writer, setup.folder / "x.ktx2", sheet] for writer, sheet in sheets.items()
    ]
    times = best_times([partial(reported_time, command) for command in commands], setup.rounds)
    ours, stb = [f"{milliseconds(t)}, {sheet.stat().st_size / 1e6:.2f} MB" for t, sheet in zip(times, sheets.values())]
    yield "shield's PNG sheet, one thread", ours, f"stb_image_write: {stb}", f"{times[1] / times[0]:.1f}×"


def large(setup: Setup) -> Iterator[Row]:
    # Eight of the smaller last as long as one of the larger, and so meet as much of the machine's other work.
    one, eighth = [partial(wall_time, setup.bake("shield.json", side, f"{side}.ktx2")) for side in (1024, 512)]
    huge, big = best_times([one, lambda: sum(eighth() for _ in range(8))], 2)
    ours, against = [f"{1e9 * seconds / 1024**3:.1f} ns" for seconds in (huge, big)]
    yield "1024³ shield per voxel, all threads", ours, f"512³: {against}", f"{huge / big:.2f}×"
    for name in ("1024.ktx2", "1024.raw"):
        peak = peak_mib(setup.bake("shield.json", 1024, name), setup.folder)
        (setup.folder / name).unlink()
        yield f"peak memory, 1024³ shield to `{Path(name).suffix}`", f"{peak:.0f} MiB", "", ""
    output_of(setup.bake("fuzzy.json", 512, "top.ktx2"))
    inputs = [setup.folder / "512.ktx2", setup.folder / "top.ktx2"]
    peak = peak_mib(
        setup.noisebake("combine", *inputs, "--mode", "overlay", "-o", setup.folder / "x.ktx2"), setup.folder
    )
    held = sum(path.stat().st_size for path in inputs) / 2**20
    yield "peak memory, `combine` of two 512³ files", f"{peak:.0f} MiB", f"the inputs: {held:.0f} MiB", ""


def runtime(setup: Setup) -> Iterator[Row]:
    for line in output_of([setup.build / "bench" / "runtime"]).splitlines():
        name, figure, unit = line.rsplit(maxsplit=2)
        yield name, f"{figure} {unit}", "", ""


PARTS = {part.__name__: part for part in (kernels, sizes, process, threads, png, large, runtime)}


def cpu_name() -> str:
    path = Path("/proc/cpuinfo")
    lines = path.read_text().splitlines() if path.exists() else []
    facts = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    if "model name" not in facts:
        return platform.machine()
    return f"{facts['model name']} (family {facts.get('cpu family')}, model {facts.get('model')})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--peer", default="", help="a command that takes TYPE SIZE CELLS OCTAVES and prints seconds")
    parser.add_argument("--peer-avx2", default="", help="the same, held to AVX2")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()

    version = output_of([options.build / "noisebake", "--version"]).replace(",", " ").split()
    isas = [isa for isa in ("baseline", "avx2", "avx512") if isa in version]
    given = [(isas[-1], options.peer), ("avx2", options.peer_avx2)]
    peers = {isa: shlex.split(command) for isa, command in given if command and isa in isas}
    print(f"{cpu_name()}, {isas[-1]}. Kernels: 128³, one thread, (cells, octaves) = {' / '.join(map(str, CASES))}.\n")
    print("| measure | noisebake | against | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=options.build) as folder:
        setup = Setup(options.build, Path(folder), options.rounds, peers, isas)
        for name in options.only:
            for row in PARTS[name](setup):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
