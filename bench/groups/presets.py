"""Each preset of release 1.1.0 at its own size, to show that none has become slower."""

import statistics
from collections.abc import Iterator

from harness import OLD_NAME, Setup
from measure import Row, milliseconds, speed_row


def rows(setup: Setup) -> Iterator[Row]:
    times = {
        path.stem: setup.times(*[setup.bake(path, "-j1", old=old) for old in (False, True)])
        for path in sorted(setup.old_file("presets").glob("*.json"))
    }
    ours, theirs = [milliseconds(statistics.geometric_mean(side)) for side in zip(*times.values())]
    gains = {name: old / new for name, (new, old) in times.items()}
    mean = f"{statistics.geometric_mean(gains.values()):.2f}× as fast"
    yield f"geometric mean of {len(times)} presets, one thread", ours, f"{OLD_NAME}: {theirs}", mean
    name = min(gains, key=gains.__getitem__)
    yield speed_row(f"{name}, which gained least", times[name][0], OLD_NAME, times[name][1])
