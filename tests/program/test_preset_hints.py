"""An error leads to its fix: to our word for another tool's, or to the place where a key belongs."""

import json

import pytest
from support import run
from support.presets import baked, errors, save

NOISE = {"noise": "value"}
LAYERS = {"size": 4, "params": {"rise": 1, "gain": 0.5}, "blend": "add", "base": {**NOISE, "gain": "$gain"}}
LAYERS |= {"top": {**NOISE, "scroll": [0, "$rise"]}}


@pytest.mark.parametrize(
    "preset, ours",
    [
        *[({"noise": word}, "worley") for word in ("voronoi", "Cellular", "voronio")],
        ({"noise": "OpenSimplex2"}, "simplex"),
        ({**NOISE, "fold": "turbulence"}, "billow"),
        ({"shape": "circle"}, "sphere"),
        ({"shape": "gradient"}, "ramp"),
        ({"shape": "ramp", "direction": "x"}, "axes"),
        ({"shape": "box", "position": 0}, "center"),
        ({"channels": [{"shape": "box", "size": 0.5}]}, "radius"),
        ({"blend": "mix", "base": 0, "top": 1}, "normal"),
        ({"blend": "max", "base": 0, "top": 1}, "lighten"),
        ({"blend": "add", "base": 0, "B": 1}, "top"),
        ({**NOISE, "warp": {"by": NOISE, "strength": 1}}, "amount"),
        ({**NOISE, "wave": {"frequency": 2}}, "count"),
        ({**NOISE, "wave": {"speed": 2}}, "cycles"),
        ({**NOISE, "vector": "normal", "green": "DirectX"}, "down"),
        ({**NOISE, "format": "R8_UNORM"}, "r8"),
        ({**NOISE, "format": "rgb8"}, "rgba8"),
        ({**NOISE, "format": "RHalf"}, "r16f"),
        ({**NOISE, "outputs": [{"path": "a.png", "layout": "atlas"}]}, "grid"),
        *[
            ({"noise": "worley", theirs: 1}, ours)
            for theirs, ours in {
                "detail": "octaves",
                "roughness": "gain",
                "brightness": "range",
                "distortion": "warp",
                "randomness": "jitter",
                "normalize": "renormalize",
                "fractal_type": "fold",
                "seamless": "tile",
                "translate": "offset",
            }.items()
        ],
    ],
    ids=str,
)
def test_another_tools_word_gets_ours(tmp_path, preset, ours):
    (error,) = errors(tmp_path, preset)
    assert error.text.endswith(f'did you mean "{ours}"?')


@pytest.mark.parametrize("word", ["toughest", "dimmers"])
def test_a_word_that_only_resembles_another_tools_gets_no_guess(tmp_path, word):
    (error,) = errors(tmp_path, {**NOISE, word: 1})
    assert "the keys here are" in error.text


@pytest.mark.parametrize(
    "preset, key",
    [
        ({"noise": "fBm"}, "octaves"),
        *[({"noise": word}, "fold") for word in ("turbulence", "billow", "ridged")],
        ({"noise": "curl"}, "vector"),
        ({"shape": "ring"}, "wave"),
        ({"shape": "hexagons"}, "lattice"),
        ({**NOISE, "normalMap": True}, "vector"),
        ({**NOISE, "frames": 16}, "size"),
    ],
    ids=str,
)
def test_what_takes_other_keys_here_gets_keys_that_bake(tmp_path, preset, key):
    (error,) = errors(tmp_path, preset)
    keys = json.loads("{%s}" % error.text.split("for that, write ")[1].split(" at the top level")[0])
    assert key in keys
    baked(tmp_path, {"size": 4, **(NOISE if len(preset) > 1 else {}), **keys})


def call(**keys):
    return {"preset": "layers.json", **keys}


@pytest.mark.parametrize(
    "preset, setting, hint",
    [
        (LAYERS, "rise=2", "this is a param, so write params.rise"),
        (call(), "Gain=1", "this is a param, so write params.gain"),
        ({"channels": [call()]}, "channels.0.rise=2", "this is a param, so write params.rise"),
        (call(set={"rise": 2}), None, "this is a param, so write params.rise"),
        (call(rise=2), None, 'this is a param, so write "params": {"rise": 2}'),
        (LAYERS, "octaves=2", "name the field too, as in top.octaves"),
        ({"channels": [NOISE]}, "octaves=2", "name the field too, as in channels.0.octaves"),
        (call(octaves=2), None, 'name the field too, as in "set": {"top.octaves": 2}'),
        ({**LAYERS, "octaves": 2}, None, 'put it in "base" or "top"'),
        ({**NOISE, "warp": {"by": NOISE, "amount": 1, "octaves": 2}}, None, 'put it in "by"'),
        ({"fields": {"a": NOISE}, "use": "a", "octaves": 2}, None, "put it in the named field"),
        (LAYERS, "top={octaves:2}", "to change a part add .octaves to its key"),
        (call(set={"top": {"octaves": 2}}), None, "to change a part add .octaves to its key"),
        (LAYERS, "warp.amount=1", 'a warp needs "by"'),
        (LAYERS, "top.scroll=0,-$rize", 'no param "rize"; did you mean "rise"? (at column 2 of the formula)'),
        ({**NOISE, "frequency": [2, 4, 2]}, None, '"scale": [x, y, z] stretches a noise along an axis'),
        ({"channels": [{"constant": 0.5}]}, None, "write a number in place of this object"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_key_in_the_wrong_place_is_shown_the_right_one(tmp_path, preset, setting, hint):
    save(tmp_path, {"layers.json": LAYERS})
    assert errors(tmp_path, preset, *(["--set", setting] if setting else []))[-1].text.endswith(hint)


@pytest.mark.parametrize(
    "flag, typed, meant",
    [("--as", "flipbook", "2d"), ("--format", "bc1", "bc7"), ("--format", "DXT5", "bc7"), ("--format", "half", "r16f")]
    + [("--layout", "atlas", "grid"), ("--mode", "max", "lighten"), ("--mode", "overlai", "overlay")],
)
def test_a_flags_value_gets_the_same_hints(flag, typed, meant):
    assert f'did you mean "{meant}"?' in run("combine", flag, typed, status=2).stderr
