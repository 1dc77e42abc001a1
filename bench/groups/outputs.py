"""Whole folders, and the memory that large outputs take."""

import json
from collections.abc import Iterator

from harness import OLD_NAME, Setup
from measure import Row, memory_row, speed_row


def peaks(setup: Setup, measure: str, preset: object, to: str) -> Row:
    path = setup.save("large", preset)
    ours, theirs = [setup.time_and_peak(setup.bake(path, "-j2", to=to, old=old))[1] for old in (False, True)]
    return memory_row(measure, ours, OLD_NAME, theirs)


def rows(setup: Setup) -> Iterator[Row]:
    folder = ["bake", setup.old_file("presets"), "--out-dir", setup.out, "-j2"]
    ours, theirs = setup.times(*[setup.noisebake(*map(str, folder), old=old) for old in (False, True)])
    yield speed_row(f"`bake presets` with those of {OLD_NAME}, two threads", ours, OLD_NAME, theirs)

    chain = setup.folder / "chain"
    chain.mkdir()
    for number in range(8000):
        source: dict[str, object] = (
            {"file": f"../out/{number - 1}.ktx2"} if number else {"noise": "value", "frequency": 2}
        )
        (chain / f"{number}.json").write_text(json.dumps({"size": 4, **source, "outputs": [f"{number}.ktx2"]}))
    commands = [setup.noisebake("bake", str(chain), "--out-dir", str(setup.out), old=old) for old in (False, True)]
    ours, theirs = setup.times(*commands, rounds=2)
    yield speed_row("a chain of 8,000 presets that read each other", ours, OLD_NAME, theirs)

    shield = {"preset": str(setup.preset("shield"))}
    yield peaks(setup, "shield at 512³ as a PNG sheet", dict(shield, size=512), "x.png")
    yield peaks(setup, "one slice of 16384×16384 in r8", {"noise": "perlin", "size": [16384, 16384, 1]}, "x.ktx2")
