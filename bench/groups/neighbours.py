"""`blur` and `distance` against SciPy. Our side is the whole command, with its noise and its file."""

import importlib
import time
from collections.abc import Callable, Iterator

from harness import Setup
from measure import Row, cost_row, speed_row

SIDE = 256
FIELD = {"noise": "value", "size": SIDE}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def rows(setup: Setup) -> Iterator[Row]:
    ndimage, numpy = importlib.import_module("scipy.ndimage"), importlib.import_module("numpy")
    keys = {"wide": {"blur": 16 / SIDE}, "narrow": {"blur": 2 / SIDE}, "distance": {"distance": 0.25}}
    wide, narrow, distance = setup.times(
        *[setup.bake(setup.save(name, {**FIELD, **keys[name]}), "-j1") for name in keys]
    )
    setup.timer(setup.bake(setup.save("plain", FIELD), "--format", "r32f", to="x.raw"))()
    voxels = numpy.fromfile(setup.out / "x.raw", "f4").reshape(SIDE, SIDE, SIDE)

    theirs = seconds(lambda: ndimage.gaussian_filter(voxels, 16, mode="wrap"))
    yield speed_row("`blur` of 256³ by 16 voxels, one thread", wide, "SciPy", theirs)
    yield cost_row("the same", wide, "by 2 voxels", narrow)
    theirs = seconds(lambda: [ndimage.distance_transform_edt(side) for side in (voxels > 0.5, voxels <= 0.5)])
    yield speed_row("`distance` of 256³, one thread", distance, "SciPy, inside and outside", theirs)
