"""Noise that is moved in space against the peer's, and what formulas and scattered copies cost."""

from collections.abc import Iterator

from harness import Setup
from measure import Row, best_times, cost_row, memory_row, milliseconds, reporter, speed_row

CASE = (128, 4, 5)  # size, cells and octaves
FIELDS = {name: {"noise": "value", "seed": seed} for seed, name in enumerate("abcd")}


def blend(mode: str, base: object, top: object) -> dict[str, object]:
    return {"blend": mode, "base": base, "top": top}


def rows(setup: Setup) -> Iterator[Row]:
    isa = setup.isas[-1]
    for way, words in ("turned", "turned about z"), ("points", "at any points"):
        for noise in "value", "perlin", "simplex", "worley":
            peer = [reporter([*setup.peers[isa], noise, *CASE, way])] if isa in setup.peers else []
            ours, *theirs = best_times([setup.kernel(isa, noise, *CASE, way), *peer], (setup.rounds + 1) // 2)
            measure = f"{noise}, {words}, {isa}"
            yield speed_row(measure, ours, "peer", theirs[0]) if theirs else (measure, milliseconds(ours), "", "")

    def times(*presets: dict[str, object]) -> list[float]:
        paths = [setup.save(f"p{index}", preset) for index, preset in enumerate(presets)]
        return setup.times(*[setup.bake(path, "-j1", "--no-warn", "seam", size=256) for path in paths])

    a, b, c, d = ({"use": name} for name in FIELDS)
    blends = blend("lighten", blend("add", blend("multiply", a, b), blend("multiply", c, d)), blend("difference", a, c))
    formula, blended = times(
        {"fields": FIELDS, "formula": "max(a * b + c * d, abs(a - c))"}, blends | {"fields": FIELDS}
    )
    yield cost_row("a formula of four noises at 256³", formula, "as blends", blended)

    many, few = times(
        {"shape": "sphere", "scatter": {"count": [40, 25]}}, {"shape": "sphere", "scatter": {"count": 10}}
    )
    yield cost_row("1,000 scattered copies at 256³", many, "100 that cover as much", few)

    moved = setup.save("moved", {"noise": "simplex", "tile": False, "blur": [0.02, 0.02], "steps": [{"rotate": 30}]})
    _, peak = setup.time_and_peak(setup.bake(moved, size=512))
    yield memory_row("blurred and turned in x and y at 512³", peak, "the volume as floats", 4 * 512**3 / 2**20)
