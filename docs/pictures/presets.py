"""A row for each shipped preset, the README's row of effects, and the gallery's lists of params."""

import json
import random
import re
from functools import partial
from typing import Any, Callable

from PIL import Image, ImageDraw

from pictures.drawing import DOCS, PRESETS, Rows, Tile, at_depths, bake, playing, repeated


def slices_of(name: str, **keys: Any) -> list[Image.Image]:
    return bake({"preset": str(PRESETS / f"{name}.json"), **keys})


def show_volume(name: str) -> list[Tile]:
    slices = slices_of(name)
    return [*at_depths(slices, 0, 1 / 3, 2 / 3), repeated(slices[0])]


def show_loop(name: str, down: int = 2) -> list[Tile]:
    slices = slices_of(name)
    return [playing(slices), *at_depths(slices, 1 / 3, 2 / 3), repeated(slices[0], down)]


def show_sprite(name: str) -> list[Tile]:
    slices = slices_of(name)
    return [playing(slices), *at_depths(slices, 0.1, 0.35, 0.65)]


def show_channels(name: str, letters: str) -> list[Tile]:
    first = slices_of(name)[0]
    label, frames = repeated(first.getchannel("R"))
    return [*(Tile(letter, [first.getchannel(letter)]) for letter in letters), Tile(f"R {label}", frames)]


def show_thresholds(name: str) -> list[Tile]:
    tiles = [repeated(slices_of(name)[0])]
    for t in (0.2, 0.5, 0.8):
        ember = [[t, "#000000"], [t, "#fff0a0"], [t + 0.04, "#ff6000"], [t + 0.1, "#56606e"]]
        tiles.append(Tile(f"t = {t}", slices_of(name, size=[256, 256, 32], colors=ember)[:1]))
    return tiles


def show_params(name: str, *settings: tuple[str, float]) -> list[Tile]:
    (plain,) = slices_of(name)
    varied = [Tile(f"{key} {value}", slices_of(name, params={key: value})) for key, value in settings]
    return [Tile("as shipped", [plain]), *varied, repeated(plain)]


def show_dithering(name: str) -> list[Tile]:
    """A ramp cut to black and white by each kind of grain."""
    blue = slices_of(name)[0].resize((256, 256), Image.Resampling.NEAREST)
    tiles = [Tile("z = 0", [blue]), repeated(blue)]
    for noise in ("blue", "white"):
        layers = {"blend": "subtract", "base": {"shape": "ramp", "axes": "x"}, "top": {"noise": noise}}
        (ramp,) = bake({"size": [64, 64, 1], "tile": False, **layers, "levels": [0, 0.0001]})
        tiles.append(Tile(f"a ramp dithered by {noise}", [ramp.resize((256, 256), Image.Resampling.NEAREST)]))
    return tiles


def show_flow(name: str) -> list[Tile]:
    slices = slices_of(name)
    return [*at_depths(slices, 0, 1 / 2), repeated(slices[0]), Tile("particles from z = 0", [trails(slices)])]


def trails(slices: list[Image.Image], side: int = 800) -> Image.Image:
    """The paths of particles that the velocities carry, seen along z."""
    velocities = [picture.resize((side // 4, side // 4), Image.Resampling.BILINEAR).load() for picture in slices]
    picture = Image.new("RGB", (side, side))
    pen, chance = ImageDraw.Draw(picture), random.Random(0)
    for _ in range(900):
        at = [chance.random(), chance.random(), 0.0]
        for shade in range(60, 256, 5):
            x, y, z = (int(c * count) % count for c, count in zip(at, (side // 4, side // 4, len(slices))))
            to = [c + (stored / 127.5 - 1) * 0.008 for c, stored in zip(at, velocities[z][x, y])]
            pen.line([side * c for c in at[:2] + to[:2]], (shade,) * 3, width=3)
            at = to
    return picture


# Presets that three slices and a repeat do not explain.
VIEWS: dict[str, Callable[[str], list[Tile]]] = {
    **dict.fromkeys(["shield-hex", "lightning", "caustics", "water-normals", "rain", "starfield"], show_loop),
    **dict.fromkeys(["shield-bubble", "shield-impact", "portal", "shockwave", "explosion"], show_sprite),
    **dict.fromkeys(["sparks", "slash", "flare"], show_sprite),
    "beam": lambda name: [playing(slices_of(name, size=[256, 256, 32])), *at_depths(slices_of(name), 1 / 3, 2 / 3)],
    "nebula": lambda name: [Tile(f"seed {seed}", slices_of(name, seed=seed)) for seed in range(4)],
    "flow-map": lambda name: show_params(name, ("eddies", 6), ("turbulence", 0.6)),
    "fire": partial(show_loop, down=1),
    "cloud-shape": partial(show_channels, letters="RGBA"),
    "cloud-detail": partial(show_channels, letters="RGB"),
    "smoke-puff": lambda name: at_depths(slices_of(name), 0.3, 0.4, 0.5, 0.65),
    "cracks": lambda name: show_params(name, ("width", 0.15), ("plates", 9)),
    "blue-noise": show_dithering,
    "dissolve": show_thresholds,
    "curl": show_flow,
}


def show_effects() -> list[Tile]:
    return [playing(slices_of(name), name, most=64) for name in ("shield-bubble", "fire", "portal", "shield-hex")]


def rows() -> Rows:
    names = sorted(path.stem for path in PRESETS.glob("*.json"))
    return {"effects": show_effects} | {f"preset-{name}": partial(VIEWS.get(name, show_volume), name) for name in names}


def params_of(name: str) -> str:
    params = json.loads((PRESETS / f"{name}.json").read_text(encoding="utf-8")).get("params", {})
    return f"\\\nParams: {', '.join(f'`{key}`' for key in params)}." if params else ""


def rewrite_params() -> None:
    """A preset's params follow its picture."""
    page = DOCS / "gallery.md"
    place = re.compile(r"(\(images/preset-([\w-]+)\.webp\))(?:\\\nParams: .*)?")
    text = place.sub(lambda match: match[1] + params_of(match[2]), page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")
