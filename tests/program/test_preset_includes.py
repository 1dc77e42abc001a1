"""`preset` fields and --set give what the same keys give when written out in one file."""

import itertools

import numpy as np
import pytest
from support import run, write_raw
from support.faults import INJECTED, run_faulty, snapshot
from support.presets import baked, errors, save, unmark

SIZE = {"size": [8, 6, 4]}
RAMP = [[0, "#000000"], [1, "#ff8000"]]
LIST = [{"frequency": 2, "amplitude": 0.5}, {"frequency": 3, "amplitude": 0.25}]
WARP = {"by": {"noise": "value"}, "amount": 0.2}
SERIES = {"noise": "simplex", "frequency": 2, "octaves": 3, "gain": 0.4, "seed": 5}
LISTED = {"noise": "perlin", "octaves": LIST}
CELLS = {"noise": "worley", "feature": "f2", "jitter": 0.5}
BLEND = {"blend": "overlay", "base": SERIES, "top": SERIES}
VOLUME = {**SIZE, "tile": "z", "format": "rgba16"}
LIBRARY = {
    "series.json": {**SERIES, **VOLUME, "outputs": ["series.raw"]},
    "listed.json": {**LISTED, **SIZE},
    "cells.json": {**CELLS, **SIZE},
    "warped.json": {**SERIES, **SIZE, "warp": WARP},
    "fire.json": {**SERIES, **SIZE, "colors": RAMP},
    "curl.json": {**SERIES, **SIZE, "vector": "curl"},
    "pair.json": {"channels": [{"preset": "series.json"}, LISTED], "seed": 3, **SIZE},
    "blend.json": {"blend": "overlay", "base": {"preset": "series.json"}, "top": {"preset": "series.json"}, **SIZE},
    "small.json": {"preset": "series.json", "size": 4, "gain": 0.6},
}


@pytest.fixture
def folder(tmp_path):
    save(tmp_path, {f"lib/{name}": content for name, content in LIBRARY.items()})
    return tmp_path


def use(name, **keys):
    return {"preset": f"lib/{name}.json", **keys}


def under(field):
    return {**SIZE, "blend": "multiply", "base": 0.9, "top": field}


@pytest.mark.parametrize(
    "preset, written_out",
    [
        (use("series"), {**SERIES, **VOLUME}),
        (use("series", size=5, seed=0), {**SERIES, **VOLUME, "size": 5, "seed": 0}),
        (use("small", seed=1), {**SERIES, **VOLUME, "size": 4, "gain": 0.6, "seed": 1}),
        (under(use("series", invert=True)), under({**SERIES, "invert": True})),
        (under(use("fire")), under(SERIES)),
        (under(use("curl")), under(SERIES)),
        (use("series", octaves=LIST), {"noise": "simplex", "seed": 5, "octaves": LIST, **VOLUME}),
        (use("listed", octaves=2, frequency=3), {"noise": "perlin", "octaves": 2, "frequency": 3, **SIZE}),
        (use("fire", vector="curl"), LIBRARY["curl.json"]),
        (use("curl", colors=RAMP), LIBRARY["fire.json"]),
        (use("fire", colors=None), {**SERIES, **SIZE}),
        (use("warped", warp=None, gain=None), {**SERIES, **SIZE, "gain": 0.5}),
        (use("pair", seed=4), {"channels": [SERIES, LISTED], "seed": 4, **SIZE}),
        (use("pair", channels=[CELLS]), {"channels": [CELLS], "seed": 3, **SIZE}),
        (use("blend", top=use("blend")), {**BLEND, "top": BLEND, **SIZE}),
    ],
)
def test_keys_beside_preset(folder, preset, written_out):
    assert baked(folder, preset) == baked(folder, written_out)


def test_outputs_are_not_inherited(folder):
    save(folder, {"p.json": use("series")})
    run("bake", "p.json", cwd=folder)
    assert sorted(path.name for path in (folder / "out").iterdir()) == ["p.ktx2", "p.png"]


def test_an_input_path_is_relative_to_the_file_that_names_it(folder):
    def constant(value):
        return baked(folder, {**SIZE, "blend": "add", "base": value / 255, "top": 0})

    write_raw(folder / "lib/in.raw", np.full((1, 1, 1), 10, "u1"))
    write_raw(folder / "in.raw", np.full((1, 1, 1), 20, "u1"))
    save(folder, {"lib/reads.json": {**SIZE, "blend": "add", "base": {"file": "in.raw"}, "top": 0}})
    assert baked(folder, use("reads")) == constant(10)
    assert baked(folder, use("reads", top={"file": "in.raw"})) == constant(30)
    assert baked(folder, use("reads"), "--set", "base.scale=2") == constant(10)
    run("bake", "lib/reads.json", "--set", "top={file:in.raw}", "-o", "set.ktx2", cwd=folder)
    assert (folder / "set.ktx2").read_bytes() == constant(30)


@pytest.mark.parametrize(
    "marked, message",
    [
        ('{"preset": "lib/series.json", ‸"noise": "value"}', 'noise: cannot stand beside "preset"'),
        ('{"preset": "lib/series.json", ‸"shape": "box"}', 'shape: cannot stand beside "preset"'),
        ('{"preset": "lib/series.json", ‸"channels": [1]}', 'channels: there is "noise" already'),
        ('{"preset": "lib/blend.json", ‸"gain": 1}', "gain: a blend does not have this key"),
        (
            '{"preset": "lib/listed.json", ‸"frequency": 8}',
            'frequency: cannot stand beside "octaves" of lib/listed.json',
        ),
        ('{"preset": "lib/pair.json", ‸"vector": "curl"}', 'vector: cannot stand beside "channels" of lib/pair.json'),
        ('{"channels": [{"preset": ‸"lib/pair.json"}]}', 'channels.0.preset: lib/pair.json has "channels"'),
        ('{"preset": "lib/series.json", ‸"scale": 1e-9}', "scale: octave 1 has 2e+09 cells"),
        ('‸{"preset": "lib/blend.json", "top": null}', 'a blend needs "top"'),
        ('{"preset": "lib/blend.json", "opacity": ‸2}', "opacity: must be from 0 to 1"),
    ],
)
def test_mistakes_beside_preset(folder, marked, message):
    text, places = unmark(marked)
    (error,) = errors(folder, text)
    assert error.text.startswith(message)
    assert (error.file, [(error.line, error.column)]) == ("p.json", places)


@pytest.mark.parametrize(
    "marked, message",
    [
        ('{"noise": "value",\n "gain": ‸-1}', "gain: must be 0 or more"),
        ('{"noise": "value",\n "gain": 1 ‸]', "gain: expected ',' or '}'"),
        ('{"noise": "value",\n "version": ‸3, "new": 1}', "version: this preset needs version 3"),
        ('‸{"size": 8}', "a field needs one of"),
    ],
)
def test_an_error_names_the_file_where_the_key_stands(folder, marked, message):
    text, places = unmark(marked)
    save(folder, {"lib/bad.json": text})
    (error,) = errors(folder, under(use("bad", seed=1)))
    assert error.text.startswith(message)
    assert (error.file, [(error.line, error.column)]) == ("lib/bad.json", places)


def flags(settings):
    return [word for setting in settings.split() for word in ("--set", setting)]


@pytest.mark.parametrize(
    "preset, settings, written_out",
    [
        (SERIES, "seed=3 Frequency=.5 renormalise=true", {**SERIES, "seed": 3, "frequency": 0.5, "renormalize": True}),
        (SERIES, "seed=1 seed=2", {**SERIES, "seed": 2}),
        (SERIES, 'noise=perlin tile=xy fold="ridged"', {**SERIES, "noise": "perlin", "tile": "xy", "fold": "ridged"}),
        *[(SERIES, f"size={s}", {**SERIES, "size": [4, 5, 6]}) for s in ("4x5x6", "[4,5,6]", "4,5,6")],
        (
            SERIES,
            "size.2=1 scale=1,2,1 levels=0.2,0.8",
            {**SERIES, "size": [8, 6, 1], "scale": [1, 2, 1], "levels": [0.2, 0.8]},
        ),
        (SERIES, "colors=[[0,#000000],[1,#ff8000]]", {**SERIES, "colors": RAMP}),
        (SERIES, "warp={by:{noise:value},amount:0.2}", {**SERIES, "warp": WARP}),
        (SERIES, "warp.by.noise=value warp.amount=0.2", {**SERIES, "warp": WARP}),
        (SERIES, 'octaves=[{"frequency":2}]', {"noise": "simplex", "seed": 5, "frequency": 2}),
        ({**SERIES, "warp": WARP}, "warp=null", SERIES),
        ({**SERIES, "gain": -1}, "gain=0.4", SERIES),
        (CELLS, "noise=value", {"noise": "value"}),
        (BLEND, "top=0.25 base.frequency=3", {**BLEND, "top": 0.25, "base": {**SERIES, "frequency": 3}}),
        (use("cells"), "noise=value", {"noise": "value"}),
        (use("warped"), "warp.amount=0.1", {**SERIES, "warp": {**WARP, "amount": 0.1}}),
        (use("blend"), "base.noise=value", {**BLEND, "base": {**SERIES, "noise": "value"}}),
        (
            {"channels": [use("blend"), use("blend")]},
            "channels.1.top.gain=0.1 channels[1].top.seed=9",
            {"channels": [BLEND, {**BLEND, "top": {**SERIES, "gain": 0.1, "seed": 9}}]},
        ),
        (
            use("pair"),
            "channels.1.octaves.0.frequency=1",
            {"channels": [SERIES, {**LISTED, "octaves": [{**LIST[0], "frequency": 1}, LIST[1]]}], "seed": 3},
        ),
    ],
)
def test_set(folder, preset, settings, written_out):
    assert baked(folder, {**SIZE, **preset}, *flags(settings)) == baked(folder, {**SIZE, **written_out})


def test_set_outputs(folder):
    save(folder, {"p.json": use("series")})
    run("bake", "p.json", "--set", "outputs=a.ktx2,b c.png", cwd=folder)
    assert sorted(path.name for path in (folder / "out").iterdir()) == ["a.ktx2", "b c.png"]


@pytest.mark.parametrize(
    "setting, status, message",
    [
        ("seed", 2, "write KEY=VALUE"),
        ("=3", 2, "write KEY=VALUE"),
        ("channels..seed=3", 2, "write KEY=VALUE"),
        ("sead=3", 3, 'unknown key; did you mean "seed"?'),
        ("chanels.0.seed=3", 3, 'unknown key; did you mean "channels"?'),
        ("seed=", 3, "must be a whole number, not empty"),
        ("channels.0.gain=0,5", 3, "a number takes a decimal point"),
        ("channels.0.blend=add", 3, 'there is "noise" already'),
        ("channels.1.gain=1", 3, 'cannot stand beside "octaves" of lib/pair.json'),
        ("channels.2.gain=1", 3, '"channels" is a list of 2, numbered from 0, so it has no "2"'),
        ("channels.0.gain.x=1", 3, '"gain" is 0.4, which has no "x" in it'),
        ("colors.0.0=1", 3, 'the preset has no "colors" to reach into'),
        ("size=[8,0,8]", 3, "1: must be from 1 to 16384"),
        ("size=[8,8", 3, "this '[' is never closed"),
        ("outputs=../a.png", 3, "0: an output stays under --out-dir"),
        ("version=2", 3, "this preset needs version 2"),
    ],
)
def test_a_wrong_set_is_named(folder, setting, status, message):
    (error,) = errors(folder, use("pair"), "--set", setting, status=status)
    assert error.text.startswith(f"--set {setting}: {message}")


@pytest.mark.parametrize("mistakes, status", [({}, 0), ({"zzz": 1, "fold": "x", "top": {"preset": "p.json"}}, 3)])
def test_any_allocation_may_fail_while_reading(folder, mistakes, status):
    save(folder, {"p.json": use("blend", colors=RAMP, **mistakes)})
    arguments = ["bake", "p.json", "-o", "p.ktx2", "-j1", *flags("base.scale=1,2,1 warp={by:0.5,amount:1}")]
    run(*arguments, status=status, cwd=folder)
    expected = snapshot(folder)
    for index in itertools.count(1):
        result = run_faulty(arguments, {"FAIL_ALLOCATION": index}, cwd=folder)
        assert result.returncode == status or (result.returncode == 4 and "memory" in result.stderr), result.stderr
        assert snapshot(folder) == expected
        if INJECTED not in result.stderr:
            break
    assert index > 1
