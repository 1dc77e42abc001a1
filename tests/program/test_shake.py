"""`noisebake shake`."""

import os
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from support import FORMATS, PROGRAM, run, write_json, write_raw

HEADER = "time,trauma,x,y,z,pitch,yaw,roll"
MAXIMA = np.array([0.5] * 3 + [2] * 3)


def shake(*flags):
    header, *rows = run("shake", *flags).stdout.splitlines()
    assert header == HEADER
    return np.array([row.split(",") for row in rows], float)


def test_by_default_one_full_hit_drains_within_two_seconds():
    rows = shake()
    np.testing.assert_allclose(rows[:, 0], np.arange(121) / 60, atol=1e-6)
    np.testing.assert_allclose(rows[:, 1], np.maximum(1 - 1.5 * rows[:, 0], 0), atol=2e-6)
    assert (np.abs(rows[:, 2:]) <= MAXIMA * rows[:, 1:2] ** 2 + 2e-6).all()
    assert (np.abs(rows[:, 2:]).max(axis=0) > 0.2 * MAXIMA).all()
    assert run("shake").stdout.splitlines()[41] == "0.666667" + ",0.000000" * 7


@pytest.mark.parametrize(
    "seconds, fps, count", [(0, 60, 1), (0.7, 10, 8), (1.1, 100, 111), (1, 59.94, 60), (40, 60, 2401)]
)
def test_there_is_a_row_for_each_frame_and_one_for_the_start(seconds, fps, count):
    assert len(shake("--seconds", seconds, "--fps", fps)) == count


def test_hits_come_at_their_times_in_any_order_and_between_frames():
    rows = shake(
        "--trauma", "0.5@0.25", "--trauma=0.3", "--trauma", "1@0.8", "--recovery", 1, "--fps", 10, "--seconds", 1
    )
    np.testing.assert_allclose(rows[:, 1], [0.3, 0.2, 0.1, 0.5, 0.4, 0.3, 0.2, 0.1, 1, 0.9, 0.8], atol=1e-6)


def test_shared_moments_agree_at_every_frame_rate():
    flags = ("--trauma", "0.9@0.013", "--sustain", 0.4, "--seconds", 60)
    slow, *others = (shake(*flags, "--fps", fps)[:: fps // 6] for fps in (30, 60, 144))
    for rows in others:
        np.testing.assert_allclose(rows, slow, atol=5e-5)


@pytest.mark.parametrize("start", [0, 259200.01])
def test_start_goes_on_from_the_time_already_run(start):
    earlier = shake("--sustain", 1, "--start", start, "--seconds", 3)
    later = shake("--sustain", 1, "--start", start + 1)
    assert later[0, 0] == 0
    np.testing.assert_allclose(later[:, 1:], earlier[60:, 1:], atol=5e-5)


def test_frequency_exponent_sustain_and_seed_have_their_effect():
    full = shake("--sustain", 1)[:, 2:]
    np.testing.assert_allclose(shake("--sustain", 1, "--frequency", 50, "--seconds", 1)[:, 2:], full[::2], atol=5e-5)
    np.testing.assert_allclose(shake("--trauma", 0, "--sustain", 0.5, "--exponent", 3)[:, 2:], full / 8, atol=2e-6)
    assert np.abs(shake("--sustain", 1, "--seed", 2**32 - 1)[:, 2:] - full).max() > 1


def test_files_hold_the_same_rows_as_a_table_and_as_a_plot(tmp_path):
    table, plot = tmp_path / "new" / "shake.csv", tmp_path / "shake.SVG"
    assert len(run("shake", "--seconds", 20, "--sustain", 0.7, "-o", table, "-o", plot).stdout.splitlines()) == 2
    assert table.read_text() == run("shake", "--seconds", 20, "--sustain", 0.7).stdout
    rows = np.genfromtxt(table, delimiter=",", names=True)
    lines = list(ElementTree.parse(plot).iter("{http://www.w3.org/2000/svg}polyline"))
    assert [line.get("id") for line in lines] == HEADER.split(",")[1:]
    for line in lines:
        x, y = np.array([point.split(",") for point in line.get("points").split()], float).T
        assert np.corrcoef(x, rows["time"])[0, 1] > 0.9999 and np.corrcoef(y, rows[line.get("id")])[0, 1] < -0.9999
    assert run("shake", "--seconds", 0, "-o", plot, "-q").stdout == ""
    assert "nan" not in plot.read_text()


def test_a_volume_may_come_in_any_container_or_format_or_as_a_preset(tmp_path):
    preset = write_json(tmp_path / "blobs.json", {"size": 16, "noise": "value"})
    expected = shake("--sustain", 1, "--volume", preset)
    assert np.abs(expected - shake("--sustain", 1)).max() > 1
    cases = [(f"v.{extension}", ()) for extension in ("ktx", "dds", "raw", "png", "asset")]
    cases += [("v.ktx2", ("--compress", "zstd", "--format", name)) for name in FORMATS if "rgba" in name]
    for name, flags in cases:
        run("bake", preset, "-o", tmp_path / name, *flags)
        rows = shake("--sustain", 1, "--volume", tmp_path / name)
        np.testing.assert_allclose(rows, expected, atol=0.02, err_msg=f"{name} {flags}")
    (tmp_path / "v.raw.json").unlink()
    rows = shake("--sustain", 1, "--volume", tmp_path / "v.raw", "--input-size", 16, "--input-format", "r8")
    np.testing.assert_allclose(rows, expected, atol=0.02)


def test_a_bad_volume_is_named_and_leaves_the_output_alone(tmp_path):
    output = tmp_path / "shake.csv"
    output.write_text("old")
    not_finite = write_raw(tmp_path / "nan.raw", np.full((2, 2, 2), np.nan, np.float32))
    short = write_raw(tmp_path / "short.raw", np.zeros((2, 2, 2), np.uint8))
    short.write_bytes(b"1234567")
    for path, status in [(tmp_path / "missing.ktx2", 4), (tmp_path, 4), (not_finite, 3), (short, 3)]:
        assert path.name in run("shake", "--volume", path, "-o", output, status=status).stderr
    assert output.read_text() == "old"


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--fps 0", "--fps"),
        ("--seconds -1", "--seconds"),
        ("--frequency nan", "not a number"),
        ("--sustain 1.5", "from 0 to 1"),
        ("--seed 0.5", "whole"),
        ("--trauma 2", "from 0 to 1"),
        ("--trauma 1@", "--trauma"),
        ("--trauma @1", "--trauma"),
        ("--trauma 1@-1", "--trauma"),
        ("--trauma 1@2@3", "--trauma"),
        ("--seconds 1e8 --fps 1e5", "limit"),
        ("--seconds 3600 -o long.svg", "limit"),
        ("-o good.csv -o shake.png", ".csv or .svg"),
        ("--frequncy 3", "--frequency"),
        ("extra", "extra"),
    ],
)
def test_wrong_usage_is_explained_and_writes_nothing(tmp_path, flags, words):
    result = run("shake", *flags.split(), status=2, cwd=tmp_path)
    assert words in result.stderr and result.stdout == "" and not list(tmp_path.iterdir())


def test_a_closed_pipe_ends_a_long_run_with_an_error():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([PROGRAM, "shake", "--seconds", "1e6"], stdout=writer, stderr=subprocess.PIPE, timeout=20)
    os.close(writer)
    assert result.returncode == 4
