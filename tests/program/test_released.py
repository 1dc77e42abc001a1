"""The promises of docs/compatibility.md: what earlier releases wrote still opens, and their names still exist."""

import json

import numpy as np
import pytest

from support import FORMATS, blocks, read_raw, run
from support.containers import read_levels
from support.blocks import PLAIN
from support.released import DEPTH, FILES, HEIGHT, RELEASED, WIDTH, public_names, source_voxels

FIRST = RELEASED / "1.0.0"
RELEASES = sorted({FIRST, *RELEASED.glob("*/")})
PATHS = [folder / name for folder in RELEASES for name in FILES if (folder / name.replace("{z}", "000")).exists()]


def name_of(path):
    return str(path.relative_to(RELEASED))


def test_no_released_file_is_left_out():
    tested = {path.with_name(path.name.replace("{z}", f"{z:03}")) for path in PATHS for z in range(DEPTH)}
    assert {path for path in RELEASED.glob("*/*") if path.suffix not in (".txt", ".json")} == tested
    assert {path.name for path in PATHS} == FILES.keys()


@pytest.mark.parametrize("path", PATHS, ids=name_of)
def test_a_released_file_opens(tmp_path, path):
    format, flags = FILES[path.name]
    run("convert", path, "-o", tmp_path / "read.raw")
    if format in PLAIN:  # Pillow rounds down where we round to nearest
        expected = blocks.decode(format, (WIDTH, HEIGHT, DEPTH), read_levels(path)[0].tobytes())
        np.testing.assert_allclose(read_raw(tmp_path / "read.raw").astype(int), expected, atol=1)
    else:
        values, dtype = source_voxels(format).astype(float), np.dtype(FORMATS[format][1])
        expected = (values if dtype.kind == "f" else np.floor(values * np.iinfo(dtype).max + 0.5)).astype(dtype)
        np.testing.assert_array_equal(read_raw(tmp_path / "read.raw"), expected)

    (info,) = json.loads(run("info", path, "--json").stdout)
    levels = 3 if "--mips" in flags else 1
    assert (info["size"], info["mip_levels"]) == ([WIDTH, HEIGHT, DEPTH], levels)
    assert (info["format"], info.get("block_format")) == (
        (PLAIN[format], format) if format in PLAIN else (format, None)
    )
    if levels > 1:
        # An upright asset is turned back on its way to another container.
        copy = tmp_path / ("copy.asset" if path.suffix == ".asset" and b"y=up" in path.read_bytes() else "copy.ktx2")
        run("convert", path, "-o", copy)
        assert [level.tobytes() for level in read_levels(copy)] == [level.tobytes() for level in read_levels(path)]


@pytest.mark.parametrize("folder", RELEASES, ids=name_of)
def test_no_public_name_has_gone(folder):
    released = set((folder / "names.txt").read_text().splitlines())
    assert {"command bake", "flag bake -o", 'key noise.noise "worley"', "function nb_shake_add"} <= released
    assert released - public_names() == set()
