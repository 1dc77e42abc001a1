"""Fixed presets give fixed bytes, whatever does the work."""

import json
import os
import subprocess

import pytest

from support import PROGRAM, ROOT, isas
from support.schema import KEYS, words_missing_from


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("isa", ["baseline", "avx2", "avx512"])
def test_golden_hashes(isa, threads):
    if isa not in isas():
        pytest.skip(f"this CPU has no {isa}")
    environment = {**os.environ, "FLAGS": f"--isa {isa} -j {threads}"}
    result = subprocess.run(["sh", ROOT / "tests/golden/verify.sh", PROGRAM], env=environment, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()


def test_every_key_and_choice_has_a_golden_hash():
    presets = [json.loads(path.read_text()) for path in (ROOT / "tests/golden").glob("*.json")]
    defaults = {f"{name.split('.')[1]}={KEYS[name].get('default')}" for name in KEYS}
    # verify.sh reads files through `combine` instead, and "negative-multiply" is another name for "screen".
    others = {"file", "input", "grid", "channel", "channel=g", "channel=b", "channel=a", "blend=negative-multiply"}
    others |= {
        "content=data",
        "content=color",
        "content=colour",
        "content=normal",
        "content=flow",
    }  # for voxels, these are like none or like "vector"
    assert words_missing_from(presets) - defaults == others
