"""How soon the editor's picture follows a slider, in headless Chromium. These rows are always in wall time."""

import json
from collections.abc import Iterator
from statistics import median

from harness import ROOT, Setup
from measure import Row, milliseconds, output_of


def against_limit(measure: str, times: list[float], limit: float) -> Row:
    figures = milliseconds(median(times) / 1000, max(times) / 1000)
    return f"{measure}, median / worst", figures, f"limit: {limit:g} ms", f"{median(times) / limit:.2f} of the limit"


def rows(setup: Setup) -> Iterator[Row]:
    script = ROOT / "bench" / "editor.mjs"
    result = json.loads(output_of(["env", f"NOISEBAKE_BUILD={setup.build.resolve()}", "node", script, setup.rounds]))
    for view, times in result["views"].items():
        yield against_limit(f"editor, shield at 128³: slider to {view} view", times["moves"], 50)
    yield against_limit("editor, shield at 128³: slider to whole volume", result["views"]["Slice"]["volumes"], 60)
    megabytes = result["bytes"] / 1e6
    yield "editor: size of the page", f"{megabytes:.2f} MB", "limit: 2 MB", f"{megabytes / 2:.2f} of the limit"
