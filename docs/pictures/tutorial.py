"""A row for each step of the tutorial, baked from the JSON that the page ends with."""

import json
import re
from functools import partial

from pictures.drawing import DOCS, Preset, Rows, Tile, at_depths, bake, playing, repeated


def show(preset: Preset) -> list[Tile]:
    slices = bake(preset)
    return [playing(slices), *at_depths(slices, 1 / 2), repeated(slices[0])]


def rows() -> Rows:
    (text,) = re.findall(r"```json\n([^`]*)```", (DOCS / "tutorial.md").read_text(encoding="utf-8"))
    final = json.loads(text)
    grey = {key: value for key, value in final.items() if key not in ("colors", "steps")}
    stages = [grey, *({**grey, "steps": final["steps"][: i + 1]} for i in range(len(final["steps"]))), final]
    return {f"tutorial-{number}": partial(show, preset) for number, preset in enumerate(stages, 1)}
