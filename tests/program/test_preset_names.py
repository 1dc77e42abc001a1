"""`params`, `fields` and `set` give what the same keys give when written out. A ‸ marks the place of a mistake."""

import itertools
import json

import numpy as np
import pytest
from support import read_raw, run, write_raw
from support.faults import INJECTED, run_faulty
from support.presets import baked, errors, save, unmark

SIZE = {"size": [8, 6, 4]}
WISPS = {"noise": "simplex", "frequency": 2, "octaves": 2, "renormalize": True}
CELLS = {"noise": "worley", "frequency": 2}
VEINS = {
    **SIZE,
    "params": {"cells": 2, "sharpness": {"value": 4, "min": 1, "max": 16, "comment": "Thinner"}, "stretch": [1, 2, 1]},
    "fields": {"wisps": {**WISPS, "frequency": "$cells", "scale": "$stretch"}},
    "blend": "multiply",
    "base": {"use": "wisps", "power": "$sharpness"},
    "top": {"use": "wisps", "invert": True},
}
LIBRARY = {
    "veins.json": VEINS,
    "thin.json": {"preset": "veins.json", "params": {"sharpness": 8, "gamma": 2}, "power": "$gamma"},
    "rough.json": {"preset": "veins.json", "set": {"fields.wisps.octaves": 3, "top.power": 2}},
    "cells.json": {**SIZE, **CELLS, "jitter": 0.5},
}


def veins(sharpness=4, top=(), **keys):
    wisps = {**WISPS, "scale": [1, 2, 1], **keys}
    return {"blend": "multiply", "base": {**wisps, "power": sharpness}, "top": {**wisps, "invert": True, **dict(top)}}


def call(name, **keys):
    return {"preset": f"lib/{name}.json", **keys}


def mix(base, top):
    return {"blend": "normal", "base": base, "top": top}


@pytest.fixture
def folder(tmp_path):
    save(tmp_path, {f"lib/{name}": content for name, content in LIBRARY.items()})
    return tmp_path


def flags(settings):
    return [word for setting in settings.split() for word in ("--set", setting)]


SAME = {
    "every sort of value": (
        {
            "params": {"kind": "worley", "on": True, "hot": "#f60", "at": 0.25, "side": 5, "range": [0.1, "$at"]},
            "size": [8, "$side", 4],
            "noise": "$kind",
            "jitter": "$at",
            "invert": "$on",
            "levels": "$range",
            "octaves": [{"frequency": "$side"}],
            "warp": {"by": "$at", "amount": ["$at", 0, 0]},
            "colors": [[0, "#000"], ["$at", "$hot"]],
        },
        "",
        {
            "size": [8, 5, 4],
            "noise": "worley",
            "jitter": 0.25,
            "invert": True,
            "levels": [0.1, 0.25],
            "octaves": [{"frequency": 5}],
            "warp": {"by": 0.25, "amount": [0.25, 0, 0]},
            "colors": [[0, "#000"], [0.25, "#f60"]],
        },
    ),
    "a constant channel": ({"params": {"a": 0.3}, "channels": ["$a", WISPS]}, "", {"channels": [0.3, WISPS]}),
    "loose names": ({**CELLS, "params": {"Cell Count": 3}, "frequency": "$cell_count"}, "", {**CELLS, "frequency": 3}),
    "names like keys": (
        {"params": {"size": 3, "set": 2}, "fields": {"top": {**CELLS, "frequency": "$size"}}, "use": "top"},
        "params.size=2 fields.top.jitter=0",
        {**CELLS, "jitter": 0},
    ),
    "defaults": (VEINS, "", veins()),
    "--set": (VEINS, "params.sharpness=2 params.cells=3", veins(2, frequency=3)),
    "--set a list": (VEINS, "params.stretch=2,1,1 params.stretch.2=0.5", veins(scale=[2, 1, 0.5])),
    "--set the long form": (VEINS, "params.sharpness.value=2", veins(2)),
    "--set a name": (VEINS, "top.power=$sharpness", veins(top={"power": 4})),
    "--set in a named field": (VEINS, "fields.wisps.gain=0.9", veins(gain=0.9)),
    "a call": (call("veins", params={"sharpness": 2}), "", veins(2)),
    "--set over a call": (call("veins", params={"sharpness": 2}), "params.sharpness=3", veins(3)),
    "--set through two calls": (call("thin"), "params.cells=3 params.gamma=3", {**veins(8, frequency=3), "power": 3}),
    "--set into a call": (mix(call("veins"), 0), "base.params.sharpness=2", mix(veins(2), 0)),
    "--set into inherited keys": (call("veins"), "base.invert=false fields.wisps.gain=0.9", veins(gain=0.9)),
    "two calls": (mix(call("veins", params={"cells": 3}), call("veins")), "", mix(veins(frequency=3), veins())),
    "a param passed on": (
        {"params": {"cells": 5, "mine": 3}, **mix(call("veins", params={"sharpness": "$mine"}), 0)},
        "",
        mix(veins(3), 0),
    ),
    "local field names": (
        {"fields": {"wisps": CELLS}, **call("veins", opacity={"use": "wisps"})},
        "",
        {**veins(), "opacity": CELLS},
    ),
    "set": (call("rough"), "", veins(octaves=3, top={"power": 2})),
    "set over set": (call("rough", set={"top.power": 3}), "", veins(octaves=3, top={"power": 3})),
    "--set over set": (LIBRARY["rough.json"] | call("veins"), "top.power=3", veins(octaves=3, top={"power": 3})),
    "set over a key": (call("veins", top=CELLS, set={"top.jitter": 0}), "", {**veins(), "top": {**CELLS, "jitter": 0}}),
    "set a type": (call("cells", set={"noise": "value"}), "", {"noise": "value", "frequency": 2}),
    "set null": (call("veins", set={"base.power": None}), "", veins(1)),
    "set a param": (call("veins", set={"params.sharpness": 2}), "", veins(2)),
    "set leaves other uses": (mix(call("rough"), call("veins")), "", mix(veins(octaves=3, top={"power": 2}), veins())),
    "set with the caller's names": (
        {
            "params": {"sharpness": 2},
            "fields": {"wisps": CELLS},
            **mix(call("veins", set={"top": {"use": "wisps"}, "base.power": "$sharpness"}), 0),
        },
        "",
        mix({**veins(2), "top": CELLS}, 0),
    ),
    "set a preset inside itself": (call("veins", set={"top": call("veins")}), "", {**veins(), "top": veins()}),
    "a seed at a use": (
        {"fields": {"a": WISPS}, **mix({"use": "a", "seed": 3}, {"use": "a"})},
        "",
        mix({**mix(WISPS, WISPS), "seed": 3}, WISPS),  # it acts as the seed of a parent
    ),
    "a seed above a use": ({**VEINS, "seed": 7}, "", {**veins(), "seed": 7}),
    "a use that warps": (
        {"fields": {"a": WISPS}, **CELLS, "warp": {"by": {"use": "a"}, "amount": 0.2}},
        "",
        {**CELLS, "warp": {"by": WISPS, "amount": 0.2}},
    ),
    "a plain use keeps a range": (
        {"format": "r32f", "fields": {"a": {**WISPS, "range": [-2, 2]}}, "use": "a"},
        "",
        {"format": "r32f", **WISPS, "range": [-2, 2]},
    ),
    "an unused file is not read": ({"fields": {"a": {"file": "absent.ktx2"}}, **CELLS}, "", CELLS),
}


@pytest.mark.parametrize("case", SAME)
def test_same_as_written_out(folder, case):
    preset, settings, written_out = SAME[case]
    assert baked(folder, {**SIZE, **preset}, *flags(settings)) == baked(folder, {**SIZE, **written_out})


def floats(folder, preset):
    save(folder, {"p.json": {**SIZE, "format": "r32f", **preset}})
    run("bake", "p.json", "-o", "p.raw", cwd=folder)
    return read_raw(folder / "p.raw")


def test_use_puts_adjustments_in_any_order(tmp_path):
    plain = floats(tmp_path, WISPS)
    inverted_last = floats(tmp_path, {"fields": {"a": {**WISPS, "power": 2}}, "use": "a", "invert": True})
    np.testing.assert_allclose(inverted_last, 1 - plain**2, atol=1e-6)
    clamped = floats(tmp_path, {"fields": {"a": {**WISPS, "range": [-1, 1]}}, "use": "a", "power": 0.5})
    np.testing.assert_allclose(clamped**2, np.clip(2 * plain - 1, 0, 1), atol=1e-6)


def test_a_dollar_in_a_path_or_a_comment_is_text(tmp_path):
    write_raw(tmp_path / "$a.raw", np.full((1, 1, 1), 7, "u1"))
    outputs = ["$a.raw", {"path": "$b.raw"}]
    save(tmp_path, {"$a": {"file": "$a.raw"}})
    save(tmp_path, {"p.json": {"size": 2, "params": {"a": 1}, "comment": "$c", "preset": "$a", "outputs": outputs}})
    run("bake", "p.json", cwd=tmp_path)
    assert (tmp_path / "out/$a.raw").read_bytes() == (tmp_path / "out/$b.raw").read_bytes() == bytes([7] * 8)


@pytest.mark.parametrize("text", ["$c", "costs $5", '["$c"]'])
@pytest.mark.parametrize("key", ["comment", "$schema", "warp.comment", "warp.by.comment"])
def test_a_dollar_in_a_comment_that_is_set_is_text(tmp_path, key, text):
    preset = {**SIZE, **CELLS, "warp": {"by": WISPS, "amount": 0.1}}
    save(tmp_path, {"part.json": preset})
    expected = baked(tmp_path, preset)
    assert baked(tmp_path, preset, "--set", f"{key}={text}") == expected
    assert baked(tmp_path, {"preset": "part.json", "set": {key: text}}) == expected


def chain(length, base=(), top=()):
    fields = {"f0": WISPS}
    for i in range(1, length + 1):
        fields[f"f{i}"] = mix({"use": f"f{i - 1}", **dict(base)}, {"use": f"f{i - 1}", **dict(top)})
    return {"fields": fields, "use": f"f{length}"}


def test_a_chain_of_30_fields_that_each_use_the_last_twice(tmp_path):
    expected = floats(tmp_path, WISPS).astype("f8")
    for _ in range(30):
        expected = (expected + expected**1.1) / 2
    np.testing.assert_allclose(floats(tmp_path, chain(30, top={"power": 1.1})), expected, atol=1e-4)


@pytest.mark.parametrize(
    "last, past, message",
    [
        (chain(49), chain(50), "over the limit of 100 levels"),
        (*[chain(n, {"seed": 1}, {"seed": 2}) for n in (9, 30)], "over the limit of 4096 fields"),
        (*[{**CELLS, "params": {f"p{i}": i for i in range(n)}} for n in (64, 65)], "over the limit of 64"),
        (*[{**CELLS, "fields": {f"f{i}": 0 for i in range(n)}} for n in (256, 257)], "over the limit of 256"),
    ],
    ids=itertools.count(),
)
def test_limit(tmp_path, last, past, message):
    baked(tmp_path, {"size": 2, **last})
    (error,) = errors(tmp_path, {"size": 2, **past})
    assert message in error.text


def test_settings_cannot_ask_for_endless_work(folder):
    save(folder, {"long.json": {**CELLS, "colors": [[0, "#000"]] * 1024}})
    (error,) = errors(folder, {"preset": "long.json", "set": {f"colors.{i}.0": 0 for i in range(1023)}})
    assert "over the limit of 262144 values that params and settings make" in error.text


def noise(keys):
    return '{"noise": "value", "params": {"rise": 2, "zero": 0},\n %s}' % keys


def named(keys):
    return '{"fields": {"wisps": {"noise": "value"}}, "blend": "add", "base": 0,\n %s}' % keys


def beside(keys):
    return '{"preset": "lib/veins.json",\n %s}' % keys


MISTAKES = [
    (noise('"gain": ‸"$rsie"'), 'gain: this file has no param "rsie"; did you mean "rise"?'),
    (noise('"scale": [1, ‸"$x", 1]'), 'scale.1: this file has no param "x"; its params are rise, zero'),
    ('{"noise": ‸"$x"}', 'noise: this file has no param "x"; define it in "params" at the top level'),
    (noise('"gain": ‸"rise"'), 'gain: for the value of a param write "$rise"'),
    (noise('"gain": ‸"$rise * x"'), 'gain: must be a number, not "$rise * x"'),
    (noise('"power": ‸"$zero"'), "power: must be above 0, not 0 (the value is from params.zero at p.json:1:50)"),
    (beside('"power": ‸"$sharpness"'), 'power: this file has no param "sharpness"'),
    (beside('"params": {‸"sharpnes": 1}'), 'params.sharpnes: lib/veins.json has no param "sharpnes"; did you mean'),
    (named('"top": {"preset": "lib/thin.json", "params": {‸"x": 1}}'), 'top.params.x: lib/thin.json has no param "x"'),
    (
        named('"top": {"noise": "value", ‸"params": {}}'),
        "top.params: this key belongs at the top level of a preset, or",
    ),
    (named('"top": {"noise": "value", ‸"fields": {}}'), "top.fields: this key belongs at the top level"),
    ('{"noise": "value", "params": ‸[1]}', "params: must be an object such as"),
    ('{"noise": "value", "params": {"a": 1, ‸"A": 2}}', "params.A: this name is given twice"),
    ('{"noise": "value", "params": {‸"a.b": 1}}', "params.a.b: a name needs a letter or a digit, and cannot hold"),
    ('{"noise": "value", "params": {"a": ‸null}, "gain": "$a"}', "params.a: must be a number, true, false, a colour"),
    ('{"noise": "value", "params": {"a": [1, ‸[2]]}}', "params.a.1: must be a number"),
    ('{"noise": "value", "params": {"a": ‸1e999}}', "params.a: this number is too large"),
    ('{"noise": "value", "params": {"a": "$b", "b": ‸"$a"}}', 'params.b: the param "a" cannot take its value from'),
    ('{"noise": "value", "params": {‸"a": {"min": 0}}}', 'params.a: a param needs "value"'),
    ('{"noise": "value", "params": {"a": {‸"default": 0}}}', 'params.a.default: unknown key; did you mean "value"?'),
    ('{"noise": "value", "params": {"a": {"value": 0, "min": 2, "max": ‸1}}}', "params.a.max: must not be below"),
    (named('"top": {"use": ‸"wsips"}'), 'top.use: this file has no field "wsips"; did you mean "wisps"?'),
    (named('"top": {"use": ‸3}'), 'top.use: must be a name from "fields", not 3'),
    (named('"top": {"use": ‸"fog.json"}'), 'top.use: "use" takes a name from "fields"; "preset" includes'),
    (named('"top": ‸"$wisps"'), 'top: "$" is for params; for a named field write {"use": "wisps"}'),
    (named('"top": {"use": "wisps", ‸"octaves": 2}'), "top.octaves: a use of a named field does not have this key"),
    (beside('"opacity": {"use": ‸"wisps"}'), 'opacity.use: this file has no field "wisps"'),
    (beside('"fields": {‸"wisps": 0}'), "fields.wisps: names are local to their file; to replace this field of"),
    ('{"fields": {"a": {"noise": "value", "gain": ‸-1}}, "noise": "value"}', "fields.a.gain: must be 0 or more"),
    ('{"fields": {"a": {"use": ‸"a"}}, "use": "a"}', "fields.a.use: a field cannot use itself: a -> a"),
    (
        '{"fields": {"a": {"use": "b"}, "b": {"use": "c"}, "c": {"use": ‸"b"}}, "use": "a"}',
        "fields.c.use: a field cannot use itself: b -> c -> b",
    ),
    (noise('‸"set": {"gain": 1}'), 'set: this key belongs beside "preset"'),
    (beside('"set": ‸"seed=3"'), 'set: must be an object such as {"top.octaves": 2}'),
    (beside('"set": {‸"top..power": 1}'), "set.top..power: write the path to a key"),
    (beside('"set": {"top.power": ‸0}'), "set.top.power: must be above 0"),
    (beside('"set": {‸"top.powr": 2}'), 'set.top.powr: unknown key; did you mean "power"?'),
    (beside('"set": {‸"top.invert.x": 2}'), 'set.top.invert.x: "invert" is true, which has no "x" in it'),
    (beside('"set": {‸"fields.wips.gain": 1}'), 'set.fields.wips.gain: the preset has no field "wips"; did you mean'),
    (beside('"set": {‸"fields.wips": 1}'), 'set.fields.wips: lib/veins.json has no field "wips"; did you mean'),
    (beside('‸"top.octaves": 2'), 'top.octaves: a key with dots belongs in "set"; write "set": {"top.octaves": 2}'),
    (noise('‸"warp.amount": 2'), 'warp.amount: a key with dots is for --set, or for "set" beside "preset"'),
]


@pytest.mark.parametrize("marked, message", MISTAKES, ids=lambda text: text[-40:])
def test_mistake(folder, marked, message):
    text, places = unmark(marked)
    (error,) = errors(folder, text)
    assert error.text.startswith(message)
    assert (error.file, [(error.line, error.column)]) == ("p.json", places)


@pytest.mark.parametrize(
    "preset, keys, fix",
    [
        (mix(CELLS, CELLS), {"top": {"octaves": 2}}, {"top.octaves": 2}),
        ({**CELLS, "warp": {"by": CELLS, "amount": 1}}, {"warp": {"amount": 0.1}}, {"warp.amount": 0.1}),
        ({"channels": [CELLS]}, {"channels": [{"fold": "ridged"}]}, {"channels.0.fold": "ridged"}),
    ],
)
def test_a_part_beside_preset_is_shown_the_set_that_works(tmp_path, preset, keys, fix):
    save(tmp_path, {"part.json": {**SIZE, **preset}})
    (error,) = errors(tmp_path, {"preset": "part.json", **keys})
    assert error.text.endswith(f'write "set": {json.dumps(fix)}')
    assert baked(tmp_path, {"preset": "part.json", "set": fix}) != baked(tmp_path, {"preset": "part.json"})


@pytest.mark.parametrize("preset", [VEINS, call("veins")])
def test_a_wrong_setting_of_a_param(folder, preset):
    (error,) = errors(folder, preset, "--set", "params.sharp=1")
    assert error.text.startswith("--set params.sharp=1: ") and error.text.endswith('did you mean "sharpness"?')
    (error,) = errors(folder, preset, "--set", "params.sharpness=0")
    assert error.text == "base.power: must be above 0, not 0 (the value is from --set params.sharpness=0)"


def test_info_lists_the_params_that_a_setting_can_reach(folder):
    arguments = ["info", "lib/thin.json", "--set", "params.stretch=2,1,.5", "--set", "params.gamma=3"]
    (described,) = json.loads(run(*arguments, "--json", cwd=folder).stdout)
    assert described["params"] == [
        {"name": "sharpness", "value": 8, "min": 1, "max": 16, "comment": "Thinner"},
        {"name": "gamma", "value": 3, "min": None, "max": None, "comment": None},
        {"name": "stretch", "value": [2, 1, 0.5], "min": None, "max": None, "comment": None},
        {"name": "cells", "value": 2, "min": None, "max": None, "comment": None},
    ]
    assert "  params.sharpness = 8 (1 to 16): Thinner\n" in run(*arguments, cwd=folder).stdout


def test_any_allocation_may_fail(folder):
    save(folder, {"p.json": call("rough", params={"cells": 3}, zzz=1, set={"base.power": "$x"})})
    arguments = ["bake", "p.json", "-j1", *flags("params.sharpness=2 fields.wisps.gain=1")]
    for index in itertools.count(1, 3):
        result = run_faulty(arguments, {"FAIL_ALLOCATION": index}, cwd=folder)
        assert result.returncode == 3 or (result.returncode == 4 and "memory" in result.stderr), result.stderr
        if INJECTED not in result.stderr:
            break
    assert index > 1
