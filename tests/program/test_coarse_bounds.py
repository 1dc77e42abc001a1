"""A reduction that leaves out bricks must find the extremes that a full one finds."""

import itertools
import random
import re

import numpy as np
import pytest

from support import ROOT, SANITIZED, baker
from support.plans import plan_of

SIZES = [[128, 61, 70], [37, 150, 33], [700, 21, 18], [19, 650, 17], [17, 16, 700], [250, 300, 1]]
MODES = "normal multiply screen overlay add subtract darken lighten difference divide".split()
ADJUSTMENTS = [
    {},
    {"invert": True},
    {"renormalize": True},
    {"levels": [0.4, 0.6]},
    {"power": 5},
    {"power": 0.5},
    {"range": [1.5, -1]},
]


def noise(choose):
    kind = choose(["value", "perlin", "simplex", "worley"])
    field = {"noise": kind, "seed": choose(range(999)), "frequency": choose([1, 2, 5]), "octaves": choose([1, 1, 2, 6])}
    field |= {"gain": choose([0.2, 0.6]), "tile": choose([True, False]), "amplitude": 0.4}
    if kind == "worley":
        return field | {"feature": choose(["f1", "f1-squared", "f2", "f2-f1", "cell"])}
    return field | {"fold": choose(["none", "billow", "ridged"])}


def baked(content):
    """With no memory for caches, and with the warnings."""
    told = []
    with baker.preset(content) as preset:
        assert not [message.text for message in baker.messages(preset) if b"error" in message.text]
        budget = baker.least_memory(preset, format="r32f")
        voxels = baker.bake(preset, format="r32f", memory_budget=budget, on_message=lambda m: told.append(m.name))
    return voxels, told


def random_field(case):
    choose = random.Random(case).choice
    field = noise(choose)
    if case % 3:
        base, top, opacity = [noise(choose) | choose(ADJUSTMENTS) for _ in range(3)]
        field = {"blend": choose(MODES), "base": base, "top": top, "opacity": choose([1, 0.7, opacity])}
    return field | {"size": choose(SIZES), choose(["renormalize"] * 5 + ["equalize"]): True}


@pytest.mark.skipif(SANITIZED, reason="a library with a sanitizer cannot be loaded into Python")
@pytest.mark.parametrize("case", range(90))
def test_the_extremes_are_those_of_all_voxels(tmp_path, case):
    field = random_field(case)
    # A warp has no error bound, and this one moves nothing.
    warped = field | {"warp": {"by": 0.5, "amount": 0}}
    if case % 9 == 0:
        last = [
            [name for name in plan_of(tmp_path, each, 0).passes if "reduce" in name][-1] for each in (field, warped)
        ]
        assert ["coarse" in name for name in last] == [True, False]
    whole, warnings = baked(warped)
    voxels, told = baked(field)
    np.testing.assert_array_equal(voxels, whole)
    assert (b"clipping" in told) == (b"clipping" in warnings)


def cubic_weights(points):
    offsets = points[:, None] - np.array(list(itertools.product((0, 1), repeat=3)))
    t = 1 - abs(offsets)
    return (t**3 * (t * (t * 6 - 15) + 10)).prod(-1), offsets


def value_terms(points):
    return cubic_weights(points)[0][..., None]


def perlin_terms(points):
    weights, offsets = cubic_weights(points)
    return 1.15 * weights[..., None] * offsets


def simplex_terms(points):
    corners = np.array(list(itertools.product((0, 1), repeat=3)))
    offsets = points[:, None] - np.concatenate([corners, corners - 0.5])
    return 64 * np.maximum(0.5 - (offsets**2).sum(-1, keepdims=True), 0) ** 4 * offsets


@pytest.mark.parametrize("name, terms", [("VALUE", value_terms), ("PERLIN", perlin_terms), ("SIMPLEX", simplex_terms)])
def test_the_limits_of_an_octave_hold_for_the_worst_vertices(name, terms):
    """An octave is a sum of terms, each times a number in [-1, 1]. The simplex lattice may be turned any way."""

    def worst(parts):
        sums = np.linalg.norm(parts, axis=-1) * 3**0.5 if name == "SIMPLEX" else abs(parts).sum(-1)
        return sums.sum(-1).max()

    rng = np.random.default_rng(1)
    points, ways = rng.uniform(0, 0.5, (30000, 3)), rng.normal(size=(30000, 3))
    steps = 1e-6 * ways / np.linalg.norm(ways, axis=1, keepdims=True)
    found = worst(terms(points)), worst((terms(points + steps) - terms(points)) / 1e-6)
    limits = re.search(
        rf"\[NB_NOISE_{name}\] = {{(.*), (.*)}}", (ROOT / "src/noise/error_bound.c").read_text()
    ).groups()
    for figure, limit in zip(found, map(float, limits)):
        assert 0.9 * limit < figure < 0.995 * limit
