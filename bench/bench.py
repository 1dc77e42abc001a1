"""The benchmark. It prints one Markdown table, with the rows that `rows(setup)` yields in each file of groups/."""

import argparse
import importlib
import platform
import shlex
import sys
import tempfile
import time
from pathlib import Path

from harness import ROOT, Setup
from measure import CLOCKS, output_of

# These lead the table, and the others follow by name.
FIRST_GROUPS = ["kernels", "sizes", "process", "presets", "large"]
GROUPS = FIRST_GROUPS + sorted(
    {path.stem for path in (ROOT / "bench" / "groups").glob("[a-z]*.py")} - set(FIRST_GROUPS)
)


def cpu_name() -> str:
    path = Path("/proc/cpuinfo")
    lines = path.read_text().splitlines() if path.exists() else []
    facts = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    if "model name" not in facts:
        return platform.machine()
    return f"{facts['model name']} (family {facts.get('cpu family')}, model {facts.get('model')})"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--peer", default="", help="a command that takes TYPE SIZE CELLS OCTAVES and prints seconds")
    parser.add_argument("--peer-avx2", default="", help="the same, held to AVX2")
    parser.add_argument("--peer-baseline", default="", help="the same, held to SSE2")
    parser.add_argument("--baseline", type=Path, default=ROOT / "build" / "baseline", help="the source of 1.1.0")
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="for whole processes")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    version = output_of([options.build / "noisebake", "--version"]).replace(",", " ").split()
    isas = [isa for isa in ("baseline", "avx2", "avx512") if isa in version]
    given = [(isas[-1], options.peer), ("avx2", options.peer_avx2), ("baseline", options.peer_baseline)]
    peers = {isa: shlex.split(command) for isa, command in given if command and isa in isas}
    print(f"Measured on {cpu_name()}, with {isas[-1]}, in {options.clock} time.\n")
    print("| measure | noisebake | against | ratio |\n|---|---|---|---|", flush=True)
    durations = []
    for name in options.only:
        start = time.perf_counter()
        with tempfile.TemporaryDirectory(dir=options.build) as folder:
            clock = CLOCKS[options.clock]
            setup = Setup(options.build, options.baseline, Path(folder), max(options.rounds, 1), clock, isas, peers)
            setup.empty_out()
            for row in importlib.import_module(f"groups.{name}").rows(setup):
                print(f"| {' | '.join(row)} |", flush=True)
        durations.append(f"{name} {time.perf_counter() - start:.0f} s")
    print(f"\nThe groups took: {', '.join(durations)}.", file=sys.stderr)


if __name__ == "__main__":
    main()
