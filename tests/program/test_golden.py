"""Fixed presets give fixed bytes, whatever does the work."""

import os
import subprocess

import pytest

from support import PROGRAM, ROOT, isas


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("isa", ["baseline", "avx2", "avx512"])
def test_golden_hashes(isa, threads):
    if isa not in isas():
        pytest.skip(f"this CPU has no {isa}")
    environment = {**os.environ, "FLAGS": f"--isa {isa} -j {threads}"}
    result = subprocess.run(["sh", ROOT / "tests/golden/verify.sh", PROGRAM], env=environment, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
