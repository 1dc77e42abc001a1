"""Blue noise, whole effects, and what scrolling adds to a field."""

from collections.abc import Iterator

from harness import Setup
from measure import Row, cost_row, memory_row, milliseconds

FIELD = {"noise": "simplex", "frequency": 4, "octaves": 4, "amplitude": 0.6}


def rows(setup: Setup) -> Iterator[Row]:
    blue = setup.save("blue", {"noise": "blue", "size": [128, 128, 64]})
    yield "blue noise at 128×128×64, one thread", milliseconds(*setup.times(setup.bake(blue, "-j1"), rounds=2)), "", ""

    scrolls = {"nothing": [0, 0], "y": [0, -1], "x and y": [1, -1]}
    presets = [setup.save(name, dict(FIELD, scroll=scroll)) for name, scroll in scrolls.items()]
    # At this depth, only every fourth slice moves by whole voxels.
    still, *moved = setup.times(*[setup.bake(path, "-j1", "--set", "size=[320,320,256]") for path in presets])
    for name, time in zip(list(scrolls)[1:], moved):
        yield cost_row(f"a field that scrolls along {name}, one thread", time, "without `scroll`", still)
    _, peak = setup.time_and_peak(setup.bake(presets[-1], size=512))
    yield memory_row("the same at 512³", peak, "the volume as floats", 4 * 512**3 / 2**20)

    for name in "portal", "shockwave", "explosion":
        yield setup.against_old(f"{name} at 240³, one thread", setup.preset(name), "-j1", size=240)

    fire = setup.preset("fire")
    motion, colors = setup.times(setup.bake(fire, "-j2", "--motion", "--format", "rg8"), setup.bake(fire, "-j2"))
    yield cost_row("motion vectors of fire, two threads", motion, "its colours", colors)

    long: dict[str, object] = {"noise": "simplex", "size": [128, 128, 128], "scroll": [0, -40], "amplitude": 0.8}
    commands = [setup.bake(setup.save(f"long-{tile}", dict(long, tile=tile)), "-j1") for tile in (False, True)]
    yield cost_row("a scroll by 40 widths that does not tile", *insert("tiled", setup.times(*commands)))
    yield memory_row("the same", *insert("tiled", [setup.time_and_peak(command)[1] for command in commands]))


def insert(name: str, figures: list[float]) -> tuple[float, str, float]:
    return figures[0], name, figures[1]
