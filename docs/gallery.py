"""usage: gallery.py NOISEBAKE

Redraws the pictures of gallery.md and shield.gif, and copies the presets into the page. The program bakes every voxel
that is shown; this script enlarges, labels and arranges the slices.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable, NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageFont

DOCS = Path(__file__).resolve().parent
PRESETS = DOCS.parent / "presets"
IMAGES = DOCS / "images"

ROW_WIDTH, GAP, LABEL_HEIGHT = 816, 4, 22
PAPER, INK = (24, 24, 24), (224, 224, 224)
# A GIF of all 256 shades would be nearly three times as large.
ANIMATION_SHADES = 26

Preset = dict[str, Any]


class Tile(NamedTuple):
    label: str
    picture: Image.Image


def noisebake(*arguments: object) -> None:
    subprocess.run([sys.argv[1], *map(str, arguments), "--strict", "-q"], check=True)


def bake(preset: Preset) -> list[Image.Image]:
    """The slices of a volume, as RGBA."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "preset.json").write_text(json.dumps(preset), encoding="utf-8")
        noisebake("bake", folder / "preset.json", "-o", folder / "{z}.png", "--layout", "slices", "--format", "rgba8")
        return [Image.open(path).convert("RGBA") for path in sorted(folder.glob("*.png"))]


def library(name: str, **keys: Any) -> Preset:
    return {"preset": str(PRESETS / f"{name}.json"), **keys}


def over_black(picture: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", picture.size, "black"), picture.convert("RGBA")).convert("RGB")


def save_row(name: str, tiles: list[Tile]) -> None:
    side = (ROW_WIDTH - GAP) // len(tiles) - GAP
    row = Image.new("RGB", (GAP + len(tiles) * (side + GAP), GAP + side + LABEL_HEIGHT), PAPER)
    font = ImageFont.truetype("DejaVuSans.ttf", 13, layout_engine=ImageFont.Layout.BASIC)
    for index, (label, picture) in enumerate(tiles):
        left = GAP + index * (side + GAP)
        row.paste(over_black(picture).resize((side, side), Image.Resampling.BICUBIC), (left, GAP))
        ImageDraw.Draw(row).text((left + side // 2, GAP + side + LABEL_HEIGHT // 2), label, INK, font, anchor="mm")
    grey = row.convert("L")
    (grey if grey.convert("RGB").tobytes() == row.tobytes() else row).save(IMAGES / f"{name}.png", optimize=True)


# The library


def repeated(picture: Image.Image, across: int, down: int) -> Tile:
    """Fills a square; rows that the picture does not reach stay empty above it."""
    sheet = Image.new("RGBA", (across * picture.width, across * picture.height))
    for x in range(across):
        for y in range(across - down, across):
            sheet.paste(picture, (x * picture.width, y * picture.height))
    return Tile(f"tiled {across} × {down}", sheet)


def at_depths(slices: list[Image.Image], *shares: float) -> list[Tile]:
    return [Tile(f"z = {z}", slices[z]) for z in (int(share * len(slices)) for share in shares)]


def show_slices(name: str, down: int = 2) -> list[Tile]:
    slices = bake(library(name))
    return [*at_depths(slices, 0, 1 / 3, 2 / 3), repeated(slices[0], 2, down)]


def show_channels(name: str, letters: str) -> list[Tile]:
    first = bake(library(name))[0]
    tiles = [Tile(letter, first.getchannel(letter)) for letter in letters]
    label, picture = repeated(tiles[0].picture, 2, 2)
    return [*tiles, Tile(f"R {label}", picture)]


def show_thresholds(name: str) -> list[Tile]:
    tiles = [repeated(bake(library(name))[0], 2, 2)]
    for t in (0.2, 0.5, 0.8):
        ember = [[t, "#000000"], [t, "#fff0a0"], [t + 0.04, "#ff6000"], [t + 0.1, "#56606e"]]
        tiles.append(Tile(f"t = {t}", bake(library(name, size=[256, 256, 128], colors=ember))[0]))
    return tiles


def show_flow(name: str) -> list[Tile]:
    slices = bake(library(name))
    return [*at_depths(slices, 0, 1 / 2), repeated(slices[0], 2, 2), Tile("particles from z = 0", trails(slices))]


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
    "cloud-shape": lambda name: show_channels(name, "RGBA"),
    "cloud-detail": lambda name: show_channels(name, "RGB"),
    "smoke-puff": lambda name: at_depths(bake(library(name)), 0.2, 0.35, 0.5, 0.7),
    "fire": lambda name: show_slices(name, down=1),
    "dissolve": show_thresholds,
    "curl": show_flow,
}


# The keys


def vary(key: str, values: list[Any], field: Preset) -> dict[str, Preset]:
    return {f"{key} {value}": {**field, key: value} for value in values}


def choose(key: str, values: str, field: Preset) -> dict[str, Preset]:
    return {value: {**field, key: value} for value in values.split()}


PERLIN: Preset = {"noise": "perlin", "frequency": 4, "renormalize": True}
WORLEY: Preset = {**PERLIN, "noise": "worley"}
LAYERS: Preset = {"base": {**PERLIN, "octaves": 4}, "top": {**WORLEY, "invert": True}}
WARP_BY: Preset = {"noise": "perlin", "frequency": 4}

KEY_ROWS: dict[str, dict[str, Preset]] = {
    "noise": choose("noise", "value perlin simplex worley", {**PERLIN, "frequency": 7}),
    "frequency": vary("frequency", [2, 4, 8, 16, 32], PERLIN),
    "octaves": vary("octaves", [1, 2, 3, 4, 6], PERLIN),
    "gain": vary("gain", [0.2, 0.35, 0.5, 0.7, 0.9], {**PERLIN, "octaves": 5}),
    "lacunarity": vary("lacunarity", [1.5, 2, 2.5, 3, 4], {**PERLIN, "octaves": 3}),
    "scale": vary("scale", [0.5, 1, 2, [4, 1, 1], [1, 4, 1]], {**PERLIN, "frequency": 8}),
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
    "feature": choose("feature", "f1 f1-squared f2 f2-f1 cell", WORLEY),
    "warp": {
        f"amount {amount}": {**WORLEY, "feature": "f2-f1", "warp": {"by": WARP_BY, "amount": amount}}
        for amount in [0, 0.04, 0.08, 0.16, 0.3]
    },
    "power": vary("power", [0.5, 1, 2, 4, 12], {**PERLIN, "fold": "ridged"}),
    "blend-1": {**LAYERS, **choose("blend", "normal multiply screen", LAYERS)},
    "blend-2": choose("blend", "overlay add subtract darken lighten difference", LAYERS),
}


def show_key(fields: dict[str, Preset]) -> list[Tile]:
    return [Tile(label, bake({"size": [256, 256, 1], **field})[0]) for label, field in fields.items()]


# The animation and the page


def stepped(ramp: list[tuple[float, str]], shades: int) -> list[tuple[float, str]]:
    """The same colour ramp in flat steps."""
    stops = []
    for shade in range(shades):
        value = shade / (shades - 1)
        (start, low), (end, high) = next(pair for pair in zip(ramp, ramp[1:]) if value <= pair[1][0])
        share = (value - start) / (end - start)
        color = bytes(round(a + (b - a) * share) for a, b in zip(ImageColor.getrgb(low), ImageColor.getrgb(high)))
        stops += [(edge / shades, f"#{color.hex()}") for edge in (shade, shade + 1)]
    return stops


def draw_animation() -> None:
    bubble = DOCS / "shield-bubble.json"
    colors = stepped(json.loads(bubble.read_text(encoding="utf-8"))["colors"], ANIMATION_SHADES)
    noisebake("preview", bubble, "--set", f"colors={json.dumps(colors)}", "-o", IMAGES / "shield.gif")


def rewrite_listings() -> None:
    """A listing is the JSON block after a preset's picture."""
    page = DOCS / "gallery.md"
    listing = re.compile(r"(\(images/preset-([\w-]+)\.png\)\n\n```json\n).*?(?=^```)", re.DOTALL | re.MULTILINE)
    text = listing.sub(
        lambda match: match[1] + (PRESETS / f"{match[2]}.json").read_text(encoding="utf-8"),
        page.read_text(encoding="utf-8"),
    )
    page.write_text(text, encoding="utf-8")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    IMAGES.mkdir(exist_ok=True)
    for name in sorted(path.stem for path in PRESETS.glob("*.json")):
        save_row(f"preset-{name}", VIEWS.get(name, show_slices)(name))
    for key, fields in KEY_ROWS.items():
        save_row(f"key-{key}", show_key(fields))
    draw_animation()
    rewrite_listings()


if __name__ == "__main__":
    main()
