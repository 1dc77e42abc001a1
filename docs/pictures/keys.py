"""A row for each key, in which only that key changes."""

import json
from functools import partial
from typing import Any

from pictures.drawing import Preset, Rows, Tile, bake, playing


def vary(key: str, values: list[Any], field: Preset) -> dict[str, Preset]:
    return {f"{key} {json.dumps(value)}": {**field, key: value} for value in values}


def choose(key: str, values: str, field: Preset) -> dict[str, Preset]:
    return {value: {**field, key: value} for value in values.split()}


def scattered(**keys: Any) -> Preset:
    return {**BOX, "tile": True, "scatter": {"count": 5, **keys}}


PERLIN: Preset = {"noise": "perlin", "frequency": 4, "renormalize": True}
WORLEY: Preset = {**PERLIN, "noise": "worley"}
CELLS: Preset = {**WORLEY, "axes": "xy"}
LAYERS: Preset = {"base": {**PERLIN, "octaves": 4}, "top": {**WORLEY, "invert": True}}
WARP_BY: Preset = {"noise": "perlin", "frequency": 4}
SPHERE: Preset = {"shape": "sphere", "axes": "xy"}
MOVING: Preset = {"size": [128, 128, 32]}
HEIGHTS: Preset = {**PERLIN, "octaves": 3}
UPRIGHT: Preset = {**PERLIN, "noise": "simplex", "frequency": 20, "scale": [1, 10, 1], "axes": "xy", "tile": True}
STREAKS: Preset = {"tile": "z", "fields": {"streaks": UPRIGHT}, "use": "streaks"}
BARS: Preset = {**PERLIN, "frequency": 12, "scale": [1, 6, 1]}
BOX: Preset = {"shape": "box", "axes": "xy", "radius": 0.25, "levels": [0, 0.05], "tile": False}
BLOTS: Preset = {"fields": {"clouds": PERLIN}, "formula": "step(0.55, clouds)"}
TINTED: Preset = {**PERLIN, "tile": False, "colors": [[0, "#200000"], [1, "#c05010"]]}
WISPS: Preset = {"fields": {"wisps": {**PERLIN, "octaves": 4}}}

FIELDS: dict[str, dict[str, Preset]] = {
    "noise": choose("noise", "value perlin simplex worley", {**PERLIN, "frequency": 7}),
    "grain": choose("noise", "white blue", {"size": [64, 64, 1]}),
    "frequency": vary("frequency", [2, 4, 8, 16, 32], PERLIN),
    "octaves": vary("octaves", [1, 2, 3, 4, 6], PERLIN),
    "gain": vary("gain", [0.2, 0.35, 0.5, 0.7, 0.9], {**PERLIN, "octaves": 5}),
    "lacunarity": vary("lacunarity", [1.5, 2, 2.5, 3, 4], {**PERLIN, "octaves": 3}),
    "scale": vary("scale", [0.5, 1, 2, [4, 1, 1], [1, 4, 1]], {**PERLIN, "frequency": 8}),
    "axes": vary("axes", ["xyz", "xy", "x", "z"], {**WORLEY, **MOVING}),
    "fold": {
        f"{fold}, {count}": {**PERLIN, "fold": fold, "octaves": octaves}
        for fold, octaves, count in [
            ("none", 1, "1 octave"),
            ("billow", 1, "1 octave"),
            ("ridged", 1, "1 octave"),
            ("billow", 4, "4 octaves"),
            ("ridged", 4, "4 octaves"),
        ]
    },
    "feature": choose("feature", "f1 f1-squared f2 f2-f1 edge cell", CELLS),
    "metric": choose("metric", "euclidean manhattan chebyshev", CELLS),
    "lattice": vary("jitter", [0, 0.2, 0.5, 1], {**CELLS, "lattice": "hex", "frequency": 7, "feature": "edge"}),
    "radius": vary("radius", [0.25, 0.5, [0.5, 0.2, 0.5], [0.15, 0.45, 0.5]], SPHERE),
    "offset": vary("offset", [[0, 0, 0], [0.25, 0, 0], [0.5, 0, 0], [0.5, 0.25, 0]], SPHERE),
    "scroll": vary("scroll", [[1, 0], [0, -1], [2, 1]], {**PERLIN, "axes": "xy", **MOVING}),
    "warp": {
        f"amount {amount}": {**WORLEY, "feature": "f2-f1", "warp": {"by": WARP_BY, "amount": amount}}
        for amount in [0, 0.04, 0.08, 0.16, 0.3]
    },
    "polar": {
        "the field": STREAKS,
        "polar": {**STREAKS, "polar": True},
        **vary("scroll", [[1, 0], [0, 1]], {**STREAKS, "polar": True, **MOVING}),
    },
    "formula": {
        text: {"formula": text, "tile": False, **MOVING}
        for text in ["x", "x * y", "length(x - 0.5, y - 0.5)", "fract(4 * y - t)", "step(t, x)"]
    },
    "at": {
        "the field": BARS,
        **vary("at", [["x + y", "y"], ["abs(x - 0.5)", "y"], ["x + 0.1 * sin(2 * pi * y)", "y"]], BARS),
    },
    "zoom": {**vary("zoom", [1, 2, [3, 1]], BOX), 'zoom "0.2 + 2 * t"': {**BOX, **MOVING, "zoom": "0.2 + 2 * t"}},
    "rotate": {**vary("rotate", [0, 20, 45], BOX), 'rotate "90 * t"': {**BOX, **MOVING, "rotate": "90 * t"}},
    "equirect": vary("equirect", [False, True], {**WORLEY, "tile": "x"}),
    "scatter": {
        "count 5": scattered(),
        "size [0.5, 3]": scattered(size=[0.5, 3]),
        "rotate [0, 90]": scattered(size=2, rotate=[0, 90]),
        "value [0.2, 1]": scattered(size=2, value=[0.2, 1]),
    },
    "distance": {"the field": BLOTS, **vary("distance", [0.03, 0.1], BLOTS)},
    "blur": vary("blur", [0, 0.01, 0.04, [0.06, 0]], BLOTS),
    "alpha": {
        "colors": TINTED,
        'alpha "y"': {**TINTED, "alpha": "y"},
        'intensity "x"': {**TINTED, "intensity": "x"},
    },
    "levels": {
        "the sphere": SPHERE,
        "levels [0.2, 0.4]": {**SPHERE, "levels": [0.2, 0.4]},
        "black is a noise": {**SPHERE, "levels": [{**PERLIN, "octaves": 4, "range": [0, 0.6]}, 0.7]},
        "white is a noise": {**SPHERE, "levels": [0, {**WORLEY, "frequency": 8}]},
    },
    "power": vary("power", [0.5, 1, 2, 4, 12], {**PERLIN, "fold": "ridged"}),
    "curve": {
        "none": SPHERE,
        "a soft disc": {**SPHERE, "curve": [[0.1, 0], [0.3, 1]]},
        "a ring": {**SPHERE, "curve": [[0.1, 0], [0.3, 1], [0.5, 0]]},
        "a ring with a trail": {**SPHERE, "curve": [[0.1, 0], [0.16, 1], [0.3, 0.35], [0.9, 0]]},
    },
    "wave": {
        form: {**SPHERE, **MOVING, "invert": True, "wave": {"form": form, "count": 3, "cycles": 1}}
        for form in ["sine", "triangle", "saw", "square"]
    },
    "tile": {
        f"the noise's tile {json.dumps(tile)}": {
            **MOVING,
            "tile": "x",
            "blend": "subtract",
            "base": {"shape": "ramp"},
            "top": {**PERLIN, "octaves": 3, "axes": "xy", "scroll": [0, -1], "tile": tile},
            "levels": [0, 0.1],
        }
        for tile in ["x", True]
    },
    "blend-1": {**LAYERS, **choose("blend", "normal multiply screen overlay", LAYERS)},
    "blend-2": choose("blend", "add subtract darken lighten difference divide", LAYERS),
    "normal": {
        "the heights": HEIGHTS,
        **vary("strength", [0.05, 0.2], {**HEIGHTS, "vector": "normal"}),
        'and green "down"': {**HEIGHTS, "vector": "normal", "strength": 0.2, "green": "down"},
        'vector "flow"': {**PERLIN, "vector": "flow"},
    },
    "fields": {
        "use": {**WISPS, "use": "wisps"},
        "use, with a curve": {**WISPS, "use": "wisps", "curve": [[0.4, 0], [0.5, 1], [0.6, 0]]},
        "use, with a seed": {**WISPS, "use": "wisps", "seed": 1},
        "warped by itself": {**WISPS, "use": "wisps", "warp": {"by": {"use": "wisps"}, "amount": 0.12}},
    },
}


def show(fields: dict[str, Preset]) -> list[Tile]:
    return [playing(bake({"size": [256, 256, 1], **field}), label) for label, field in fields.items()]


def rows() -> Rows:
    return {f"key-{key}": partial(show, fields) for key, fields in FIELDS.items()}
