"""Each warning about fields comes when it should, with its place and its advice, and not otherwise."""

import re

import numpy as np
import pytest

from support import run, write_json, write_raw

NOISE = {"noise": "value"}
LOUD = {"noise": "value", "amplitude": 3}

CASES = [
    (NOISE, None, None),
    (LOUD, "clipping", '"renormalize"'),
    ({**NOISE, "amplitude": 1.02}, None, None),
    ({**LOUD, "renormalize": True}, None, None),
    ({**LOUD, "equalize": True}, None, None),
    ({**NOISE, "levels": [0.4, 0.6]}, None, None),
    ({"shape": "sphere"}, None, None),
    ({"blend": "add", "base": NOISE, "top": 0.9}, None, None),
    ({"blend": "subtract", "base": NOISE, "top": 0.9}, None, None),
    ({"blend": "screen", "base": NOISE, "top": LOUD, "renormalize": True}, "clipping", "top: "),
    ({**NOISE, "warp": {"by": LOUD, "amount": 0.1}}, "clipping", "warp.by: "),
    ({**NOISE, "frequency": 16}, None, None),
    ({**NOISE, "frequency": 16.1}, "aliasing", '"size"'),
    ({**NOISE, "frequency": 4, "scale": [1, 0.2, 1]}, "aliasing", '"size"'),
    ({**NOISE, "frequency": 2, "octaves": 8, "renormalize": True}, None, None),
    ({**NOISE, "frequency": 4, "octaves": 8, "renormalize": True}, "aliasing", "5 octaves"),
    (
        {**NOISE, "octaves": [{"frequency": 4, "amplitude": 0.5}, {"frequency": 40, "amplitude": 0.5}]},
        "aliasing",
        "those",
    ),
    ({**NOISE, "size": [32, 32, 1]}, None, None),
    ({"shape": "ramp"}, "seam", 'take y out of "tile"'),
    ({"shape": "ramp", "tile": "xz"}, None, None),
    ({"file": "16x12x1.raw"}, "seam", "2.667 times along y"),
    ({"file": "16x12x1.raw", "tile": "xz"}, None, None),
    ({"file": "16x12x1.raw", "scale": "fit"}, None, None),
    ({"file": "16x12x1.raw", "scale": [0.5, 1.3333, 7]}, None, None),
    ({"file": "16x12x1.raw", "scale": [4, 1, 1], "tile": "x"}, "seam", "0.5 times along x"),
    ({**NOISE, "scale": [1, 1, 8]}, "snapped", "0.5 cells along z into 1"),
    ({**NOISE, "scale": [1, 1, 8], "tile": "xy"}, None, None),
    ({**NOISE, "frequency": 1.5}, None, None),
    ({**NOISE, "frequency": 1}, "flat", '"frequency"'),
    ({**NOISE, "frequency": 1, "renormalize": True}, "flat", '"frequency"'),
    ({**NOISE, "amplitude": 0}, "flat", '"amplitude"'),
    ({"noise": "perlin", "frequency": 1}, None, None),
    ({"channels": [NOISE, 0.5, NOISE]}, "same-channels", "R and B"),
    ({"channels": [NOISE, {**NOISE, "seed": 1}, 0, 0]}, None, None),
]


@pytest.mark.parametrize("keys, name, advice", CASES, ids=[str(case[0]) for case in CASES])
def test_warning(tmp_path, keys, name, advice):
    write_raw(tmp_path / "16x12x1.raw", np.zeros((1, 12, 16), "u1"))
    command = ["bake", write_json(tmp_path / "p.json", {"size": 32, **keys}), "-o", tmp_path / "p.raw"]
    messages = run(*command).stderr
    if name is None:
        assert messages == ""
        return
    assert re.fullmatch(rf".*p\.json:\d+:\d+: warning: .* \[{name}\]\n", messages) and advice in messages

    (tmp_path / "p.raw").unlink()
    run(*command, "--strict", status=3)
    assert not (tmp_path / "p.raw").exists()
    assert run(*command, "--strict", "--no-warn", name).stderr == ""
