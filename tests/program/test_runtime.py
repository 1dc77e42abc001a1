"""The runtime on real files, measured with NumPy: the volume view, the statistics of shake, and the example."""

import itertools
import json
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from support import BUILD, FORMATS, PRESETS, ROOT, SAMPLES, needs_samples, read_raw, run, write_json

SEEDS = 100


def use_runtime(*arguments, points=b""):
    command = [BUILD / "tests" / "use_runtime", *map(str, arguments)]
    return subprocess.run(command, input=points, capture_output=True, timeout=120)


def floats_of(result, *shape):
    assert result.returncode == 0, result.stderr
    return np.frombuffer(result.stdout, np.float32).reshape(shape).astype(float)


def trilinear(voxels, points):
    sides = np.array(voxels.shape[2::-1])
    position = points * sides - 0.5
    below = np.floor(position).astype(int)
    total = 0
    for corner in itertools.product((0, 1), repeat=3):
        x, y, z = ((below + corner) % sides).T
        total += np.prod(1 - np.abs(position - below - corner), axis=1)[:, None] * voxels[z, y, x]
    return total


@pytest.mark.parametrize(
    "name, size", [(name, [7, 5, 3]) for name in FORMATS] + [("r8", [9, 4, 1]), ("rg16", [1, 1, 1])]
)
def test_the_view_samples_a_baked_file_trilinearly_and_repeats(tmp_path, name, size):
    count, dtype = FORMATS[name]
    fields = [{"noise": "perlin", "frequency": 3, "seed": seed, "range": [-0.2, 1.2]} for seed in range(count)]
    preset = write_json(tmp_path / "preset.json", {"size": size, "channels": fields, "format": name})
    run("bake", preset, "-o", tmp_path / "v.ktx2", "-o", tmp_path / "v.raw", "--mips")
    voxels = read_raw(tmp_path / "v.raw") / (1.0 if "f" in dtype else float(np.iinfo(dtype).max))
    points = np.random.default_rng(1).uniform(-3, 3, (500, 3)) + [0, 1000, 0]

    samples = floats_of(use_runtime("sample", tmp_path / "v.ktx2", points=points.tobytes()), -1, 4)
    np.testing.assert_allclose(samples[:, :count], trilinear(voxels.astype(float), points), rtol=0, atol=1e-6)
    assert (samples[:, count:] == [0, 0, 0, 1][count:]).all()


@needs_samples
def test_the_view_reads_or_refuses_other_tools_files():
    files = json.loads((SAMPLES / "expected.json").read_text())["files"]
    outcomes = set()
    for name, about in files.items():
        sides = [about.get(side, 1) for side in ("width", "height", "depth")]
        if not (name.endswith(".ktx2") and about["status"] == "ok" and about["supercompression"] == "none"):
            assert use_runtime("sample", SAMPLES / name).returncode == 3, name
            outcomes.add("refused")
            continue
        centres = (np.array(list(np.ndindex(*sides))) + 0.5) / sides
        samples = floats_of(use_runtime("sample", SAMPLES / name, points=centres.tobytes()), -1, 4)
        for figure in ("min", "max", "mean"):
            measured = getattr(samples, figure)(axis=0)[: about["channels"]]
            np.testing.assert_allclose(measured, about[figure], atol=1e-6, err_msg=name)
        outcomes.add("read")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("source", ["noise", "shield"])
def test_a_minute_of_shake_is_uncorrelated_centred_and_strong(tmp_path, source):
    volume = [tmp_path / "shield.ktx2"] if source == "shield" else []
    deviation = 0.4
    if volume:  # one of high contrast is stretched to its extremes, which gives more
        run("bake", PRESETS / "shield.json", "-o", *volume, "-o", tmp_path / "shield.raw")
        voxels = read_raw(tmp_path / "shield.raw")[..., 0].astype(float)
        deviation = max(deviation, voxels.std() / np.abs(voxels - voxels.mean()).max())
    shake = floats_of(use_runtime("shake", SEEDS, *volume), SEEDS, 3600, 6).transpose(0, 2, 1)

    peaks = np.abs(shake).max(axis=2)
    assert peaks.max() <= 1 and peaks.min() > 0.9
    assert np.mean(np.abs(shake) == 1) < 0.03
    np.testing.assert_allclose(shake.std(axis=2), deviation, rtol=0.1)
    assert abs(shake.mean()) < 0.01

    shake -= shake.mean(axis=2, keepdims=True)
    shake /= np.linalg.norm(shake, axis=2, keepdims=True)
    between_channels = shake @ shake.transpose(0, 2, 1) - np.eye(6)
    between_seeds = shake[1:] @ shake[:-1].transpose(0, 2, 1)
    assert np.abs(between_channels).max() < 0.1
    assert np.abs(between_seeds).max() < 0.1

    # A channel that repeated after 0.2 to 30 s would correlate with itself at that lag.
    with_itself = np.fft.irfft(np.abs(np.fft.rfft(shake[:10])) ** 2)
    assert np.abs(with_itself[..., 12:1800]).max() < 0.25


def curves_of(svg):
    lines = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}polyline")
    return {line.get("id"): np.array([p.split(",") for p in line.get("points").split()], float) for line in lines}


def test_the_platformer_example_plays_its_course_as_the_docs_show():
    curves = curves_of(subprocess.run([BUILD / "examples" / "platformer"], capture_output=True, check=True).stdout)
    player, view, trauma = (-curves[name][:, 1] for name in ("player-y", "view-y", "trauma"))
    assert (np.diff(trauma) > 0).sum() == 2, "the fall and the explosion shake, and the hops do not"
    assert view.max() == pytest.approx(player[6 * 120 + 80], abs=0.2), "the view rises to the top step, no higher"
    assert player.max() > view.max() + 5 and view[-1] == player[-1] < player[0]

    shown = curves_of((ROOT / "docs" / "images" / "platformer.svg").read_bytes())
    for name, points in curves.items():
        np.testing.assert_allclose(shown[name], points, atol=0.5, err_msg="run `make runtime-plots`")
