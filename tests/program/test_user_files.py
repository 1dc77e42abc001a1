"""No command loses a file of the user's, or leaves a stale one."""

import re

import numpy as np
import pytest
from PIL import Image

from support import read_raw, run, write_json

pytestmark = pytest.mark.usefixtures("in_folder")

NOISE = {"size": [8, 8, 8], "noise": "perlin", "frequency": 1}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("outputs", [{}, {"outputs": ["rock.png"]}, {"outputs": ["other.ktx2", "./rock.png"]}])
@pytest.mark.parametrize("reader", ["itself", "include"])
def test_a_presets_outputs_never_replace_what_it_reads(tmp_path, outputs, reader):
    Image.fromarray(np.arange(64, dtype="u1").reshape(8, 8) * 4).save(tmp_path / "rock.png")
    field = {"file": "rock.png", "invert": True}
    write_json(tmp_path / "part.json", field)
    field = field if reader == "itself" else {"preset": "part.json"}
    write_json(tmp_path / "rock.json", {"size": [8, 8, 1], "tile": False} | field | outputs)
    before = snapshot(tmp_path)
    assert "rock.png, which this preset reads" in run("bake", "rock.json", "--out-dir", ".", status=3).stderr
    assert snapshot(tmp_path) == before
    run("bake", "rock.json", "-o", "rock.png")
    assert np.asarray(Image.open(tmp_path / "rock.png"))[0, 0] == 255


@pytest.mark.parametrize(
    "command",
    [
        "bake --report p/a.json p/b.json",
        "bake --depfile p/a.json p/b.json",
        "bake p/c.raw.json -o p/c.raw",
        "bake p/b.json -o p/c.raw",
        "convert p/b.json -o p/c.raw",
        "bake p/b.json --report p/commented.json",
    ],
)
def test_nothing_replaces_a_preset(tmp_path, command):
    for name in "a.json", "b.json", "c.raw.json":
        write_json(tmp_path / "p" / name, NOISE)
    (tmp_path / "p/commented.json").write_text('// half done\n{"noise": ', encoding="utf-16")
    before = snapshot(tmp_path)
    assert "would replace an input" in run(*command.split(), status=2).stderr
    assert snapshot(tmp_path) == before


def test_a_report_and_a_description_replace_their_own_kind(tmp_path):
    write_json(tmp_path / "p.json", NOISE)
    for side in 8, 4:
        run("bake", "p.json", "--set", f"size={side}", "-o", "v.raw", "--report", "report.json")
        assert read_raw(tmp_path / "v.raw").shape[0] == side


@pytest.mark.parametrize(
    "engine, suffix, key", [("unity", "meta", r"guid: (\w+)"), ("godot", "import", r"uid://(\w+)")]
)
def test_each_seed_gets_its_own_id_and_one_that_exists_is_kept(tmp_path, engine, suffix, key):
    def ids():
        return [re.search(key, path.read_text())[1] for path in sorted(tmp_path.glob(f"Assets/*/v.png.{suffix}"))]

    write_json(tmp_path / "p.json", NOISE | {"outputs": [{"path": "v.png", "sidecar": engine}]})
    run("bake", "p.json", "--out-dir", "Assets/1")
    (old,) = ids()
    run("bake", "p.json", "--seeds", "1..3", "--out-dir", "Assets/{seed}")
    assert ids()[0] == old and len(set(ids())) == 3


def test_frames_past_the_end_of_a_shorter_sequence_are_removed_if_they_are_ours(tmp_path):
    shorter = "bake", write_json(tmp_path / "p.json", NOISE), "-o", "f/{z}.png", "--set", "size=8x8x4"
    run(*shorter[:-2])
    Image.new("L", (8, 8)).save(tmp_path / "f/006.png")
    theirs = (tmp_path / "f/006.png").read_bytes()
    assert "004.png" in run(*shorter, "--check", status=1).stderr
    assert len(list(tmp_path.glob("f/*"))) == 8
    told = run(*shorter).stderr
    assert "006.png" in told and "[stale-frames]" in told
    assert sorted(path.stem for path in tmp_path.glob("f/*")) == ["000", "001", "002", "003", "006"]
    assert (tmp_path / "f/006.png").read_bytes() == theirs
    (tmp_path / "f/006.png").unlink()
    run(*shorter, "--check", "--strict")
    run("convert", "f/{z}.png", "-o", "v.raw")
    assert read_raw(tmp_path / "v.raw").shape[0] == 4


def test_a_meta_follows_the_tiling(tmp_path):
    command = "bake", write_json(tmp_path / "p.json", NOISE), "-o", "v.png", "--sidecar", "unity"
    meta = tmp_path / "v.png.meta"
    run(*command)
    meta.write_text(meta.read_text().replace("wrapV: 0", "wrapV: 1"))
    assert "v.png.meta" in run(*command, "--check", status=1).stderr
    meta.write_text(meta.read_text().replace("wrapU: 0", "wrapU: 2"))
    run(*command, "--set", "tile=y")
    assert re.findall(r"wrap[UVW]: (\d)", meta.read_text()) == ["2", "0", "1"]


@pytest.mark.parametrize("extension", ["ktx2", "ktx", "dds", "asset", "png", "raw"])
def test_check_misses_no_premultiplied_mark(tmp_path, extension):
    """The colour is opaque, so the voxels are the same."""
    write_json(tmp_path / "p.json", NOISE | {"colors": [[0, "#000"], [1, "#f80"]]})
    run("bake", "p.json", "-o", f"v.{extension}")
    run("bake", "p.json", "-o", "marked.ktx2", "--premultiply")
    assert "premultiplied" in run("convert", "marked.ktx2", "-o", f"v.{extension}", "--check", status=1).stderr


@pytest.mark.parametrize("kind", ["3d", "array"])
def test_a_volume_that_unity_refuses_is_warned_of(tmp_path, kind):
    command = "bake", write_json(tmp_path / "p.json", NOISE), "-o", "v.asset", "--as", kind
    run(*command, "--set", "size=8x8x2048", "--strict")
    assert "[large-image]" in run(*command, "--set", "size=8x8x2049").stderr
