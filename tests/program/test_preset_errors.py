"""Each mistake gets one error with its place, its key and its cause, and changes no file. A ‸ marks the place."""

import os

import pytest
from support.presets import errors, save, unmark


def noise(keys):
    return '{\n  "noise": "simplex",\n  %s\n}' % keys


def top(field):
    return '{\n  "blend": "add", "base": 0.5,\n  "top": %s\n}' % field


SYNTAX = [
    (noise('"size": 8') + "\n‸}", "text after the preset's object, which ends at line 4, column 1"),
    (noise('"size": 8') + " ‸{}", "text after the preset's object"),
    (noise('"gain": ‸0,5'), "gain: a number takes a decimal point, not a comma: write 0.5"),
    (noise('"gain": ‸.5'), "gain: .5 is not a JSON number"),
    (noise('"gain": ‸0.5f'), "gain: 0.5f is not a JSON number"),
    (noise('"seed": ‸007'), "seed: 007 is not a JSON number"),
    (noise('"gain": ‸NaN'), "gain: NaN is not a finite number"),
    (noise('"gain": ‸-Infinity'), "gain: -Infinity is not a finite number"),
    (noise('"invert": ‸True'), "invert: write true and false in lower case"),
    (noise('"fold": ‸ridged'), 'fold: text needs double quotes: "ridged"'),
    (noise('"size": ‸8x8x8'), 'size: text needs double quotes: "8x8x8"'),
    (noise("‸size: 8"), 'a key needs double quotes: "size"'),
    (noise("‸'size': 8"), "single quotes"),
    (noise("‸“size”: 8"), "curly quotes"),
    (noise('"fold": ‸„ridged“'), "fold: curly quotes"),
    (noise('"fold": "ridged‸”'), "fold: a curly quote"),
    (noise('"fold‸”: "ridged"'), "a curly quote"),
    (noise('"size" ‸= 8'), "size: a key is followed by ':'"),
    (noise('"size" ‸8'), "size: expected ':'"),
    (noise('"size": ‸, "seed": 1'), "size: expected a value, but found ','"),
    (noise('"size": 8‸\n  "seed": 1'), "size: a comma is missing"),
    (noise('"size": [8‸ 8, 8]'), "size.0: a comma is missing"),
    (noise('"size": 8,‸,'), "expected a key or '}', but found ','"),
    (noise('"size": ‸,'), "size: expected a value, but found ','"),
    (noise('"size"‸,'), "size: expected ':' after the key, but found ','"),
    (noise('"size": [‸,]'), "size.0: expected a value, but found ','"),
    (noise('"size": [8,‸}'), "size.1: expected a value, but found '}'"),
    (noise('"size": ‸] “seed”: .5, "gain": "'), "size: expected a value, but found ']'"),
    (noise('"size": [8, 8, 8‸}'), "size.2: expected ',' or ']', but found '}'"),
    (noise('"size":‸\u00a08'), "size: an invisible character (U+00A0)"),
    (noise('‸# note\n  "size": 8'), "a comment starts with //"),
    (noise('‸/* note\n  "size": 8'), "this comment is never closed"),
    (noise('"fold": ‸"ridged'), "fold: this text has no closing quote"),
    (noise('"fold": "none‸\\u0000x"'), "fold: \\u0000 is not a character"),
    (noise('"comment": "‸\\ud800"'), "comment: \\ud800 is not a character"),
    ('‸{"noise": "simplex"\n', "this '{' is never closed"),
    ("‸[1, 2]", "expected the '{' that starts a preset"),
    ('‸```json\n{"noise": "value"}\n```', "a Markdown code fence"),
    ("‸", "the file is empty"),
    ("// nothing\n‸", "the file is empty"),
]

PATHS = [
    (top(r'{"file": ‸"..\textures\fog.ktx2"}'), "top.file: a single backslash: JSON reads \\t as a tab"),
    (top(r'{"preset": ‸"lib\noise.json"}'), "top.preset: a single backslash: JSON reads \\n as a line break"),
    (top(r'{"file": "..‸\out\shield.ktx2"}'), "top.file: a single backslash; write / or \\\\"),
    (top(r'{"file": "c‸\users\fog.ktx2"}'), "top.file: a single backslash"),
    (top('{"preset": ‸"fog.ktx2"}'), 'top.preset: "preset" includes JSON, not a baked volume; "file" reads one'),
    (top('{"file": ‸""}'), "top.file: must be a path, not empty"),
    (top('{"preset": ‸null}'), "top.preset: must be a path, not null"),
    (top('{"file": ‸"fog.json"}'), 'top.file: "file" reads a baked volume, not JSON; "preset" includes'),
    *[
        (noise(f'"outputs": ["a.png", ‸"{path}"]'), f"outputs.1: an output stays under --out-dir, so it cannot {what}")
        for what, paths in {
            "be an absolute path": ["/FOLDER/a.png", r"\\FOLDER/a.png"],
            "start with a drive letter": ["C:/a.png", r"c:\\a.png", "d:a.png"],
            'hold ".."': ["../a.png", "a/../../b.png", r"a\\..\\..\\b.png", ".. /a.png", r"\u002e./a.png"],
        }.items()
        for path in paths
    ],
    (noise('"outputs": [{"path": ‸"../a.png"}]'), "outputs.0.path: an output stays under --out-dir"),
]

KEYS = [
    (top('{"noise": "value", ‸"octavs": 3}'), 'top.octavs: unknown key; did you mean "octaves"?'),
    (noise('‸"persistence": 0.5'), 'persistence: unknown key; did you mean "gain"?'),
    (noise('‸"Persistance": 0.5'), 'Persistance: unknown key; did you mean "gain"?'),
    (noise('‸"zzz": 1'), "zzz: unknown key; the keys here are version, size,"),
    ('{‸"nosie": "value", "gain": 1}', 'nosie: unknown key; did you mean "noise"?'),
    ('{"blend": "add", "top": 1, ‸"bsae": 1}', 'bsae: unknown key; did you mean "base"?'),
    (noise('"seed": 1, ‸"Seed": 1'), "Seed: this key is given twice; the first is at line 3, column 3"),
    (noise('"equalize": true, ‸"equalise": true'), "equalise: this key is given twice"),
    (noise('‸"jitter": 1'), "jitter: value, simplex or Perlin noise does not have this key; it belongs to Worley"),
    (noise('‸"opacity": 1'), "opacity: value, simplex or Perlin noise does not have this key; it belongs to a blend"),
    (noise('‸"mips": true'), "mips: value, simplex or Perlin noise does not have this key; it belongs to an output"),
    (top('{"shape": "ramp", ‸"radius": 1}'), "top.radius: a ramp does not have this key; it belongs to a sphere"),
    (top('{"shape": "box", ‸"size": 8}'), "top.size: this key belongs at the top level"),
    (top('{‸"channels": [1]}'), "top.channels: this key belongs at the top level"),
    (noise('‸"shape": "box"'), 'shape: there is "noise" already'),
    (noise('‸"channels": [1]'), 'channels: there is "noise" already'),
    (
        '‸{"size": 8}',
        'a preset needs one of "noise", "blend", "shape", "file", "formula", "use", "preset" or "channels"',
    ),
    ('{"blend": "add", "base": 1, ‸"top": {"gain": 1}}', 'top: a field needs one of "noise"'),
    ('‸{"blend": "add", "base": 1}', 'a blend needs "top"'),
    (noise('‸"warp": {"by": 0.5}'), 'warp: a warp needs "amount"'),
    (noise('"octaves": [‸{"amplitude": 1}]'), 'octaves.0: an octave needs "frequency"'),
    (noise('"outputs": [‸{"mips": true}]'), 'outputs.0: an output needs "path"'),
    (noise('"outputs": [{‸"file": "a.png"}]'), 'outputs.0.file: an output does not have this key; did you mean "path"'),
    *[
        (noise(f'"octaves": [{{"frequency": 2}}], ‸"{key}": 1'), f'{key}: cannot stand beside "octaves"')
        for key in ("frequency", "amplitude", "lacunarity", "gain")
    ],
    (noise('"colors": [[0, "#000"], [1, "#fff"]], ‸"vector": "curl"'), 'vector: cannot stand beside "colors"'),
    ('{"channels": [1], ‸"vector": "curl"}', 'vector: cannot stand beside "channels"'),
    ('{"channels": [1], ‸"invert": true}', 'invert: cannot stand beside "channels"; put it in a channel'),
    ('{"version": ‸2, "fractal": "new"}', "version: this preset needs version 2 of the language"),
]

VALUES = [
    *[(noise(f'"{k}": ‸0'), f"{k}: must be above 0, not 0") for k in ("frequency", "scale", "lacunarity", "power")],
    *[(noise(f'"{key}": ‸-1'), f"{key}: must be 0 or more, not -1") for key in ("amplitude", "gain")],
    (top('{"shape": "box", "radius": ‸0}'), "top.radius: must be above 0"),
    (top('{"noise": "worley", "jitter": ‸1.5}'), "top.jitter: must be from 0 to 1, not 1.5"),
    (top('1, "opacity": ‸50'), "opacity: must be from 0 to 1, not 50"),
    (noise('"levels": ‸[0.5, 0.5]'), "levels: black (0.5) must be below white (0.5)"),
    (noise('"range": ‸1'), "range: must be two numbers"),
    (noise('"scale": [1, ‸-2, 1]'), "scale.1: must be above 0, not -2"),
    (noise('"scale": ‸"fit"'), 'scale: must be a number or a list of two or three, not "fit"'),
    (noise('"gain": ‸1e999'), "gain: this number is too large to be finite"),
    (noise('"gain": ‸"1e999"'), "gain: this number is too large to be finite"),
    *[(noise(f'"gain": ‸"{text}"'), f'gain: must be a number, not "{text}"') for text in ("nan", "0x10", "50%", "1 2")],
    (noise('"gain": ‸"0,5"'), "gain: a number takes a decimal point, not a comma: write 0.5"),
    (noise('"gain": ‸true'), "gain: must be a number, not true"),
    (noise('"gain": ‸null'), "gain: null is no value"),
    (noise('"seed": ‸-1'), "seed: must be from 0 to 4294967295, not -1"),
    (noise('"seed": ‸4294967296'), "seed: 4294967296 is over the limit of 4294967295"),
    (noise('"octaves": ‸2.5'), "octaves: must be a whole number, not 2.5"),
    (noise('"octaves": ‸0'), "octaves: must be from 1 to 24, not 0"),
    (noise('"octaves": ‸[]'), "octaves: must be a count or a list of octaves"),
    (noise('"octaves": [‸4]'), "octaves.0: must be an object such as"),
    (noise('"invert": ‸1'), "invert: must be true or false, not 1"),
    (noise('"size": ‸[8]'), "size: must be a whole number, [width, height, depth]"),
    (noise('"size": ‸"8x8"'), "size: must be a whole number, [width, height, depth]"),
    (noise('"size": [8, ‸0, 8]'), "size.1: must be from 1 to 16384, not 0"),
    (noise('"tile": ‸"xw"'), "tile: must be true, false, or axis letters"),
    (top('{"shape": "ramp", "axes": ‸"xy"}'), "top.axes: must be one axis"),
    (
        '{"noise": ‸"perlim"}',
        'noise: must be value, simplex, perlin, worley, white or blue, not "perlim"; did you mean "perlin"?',
    ),
    (top('‸"fog.json"'), 'top: a field is a number, a formula or an object; did you mean {"preset": "fog.json"}?'),
    (top("‸[1]"), "top: must be a field"),
    (noise('"warp": ‸0.1'), "warp: must be an object such as"),
    ('{"channels": ‸[1, 1, 1, 1, 1]}', "channels: must be a list of 1 to 4 fields, not a list of 5"),
    ('{"channels": [1, {"noise": "value", "gain": ‸-1}]}', "channels.1.gain: must be 0 or more"),
    ('{"channels": [1, 1, 1], "format": ‸"rg16f"}', "format: rg16f has too few channels for the 3 of this preset; use"),
    (noise('"colors": [[0, "#000"], [1, ‸"red"]]'), "colors.1.1: must be a colour"),
    (noise('"colors": [[0.5, "#000"], [‸0.2, "#fff"]]'), "colors.1.0: stops go in rising order"),
    (noise('"colors": [[0, "#000"], ‸"#fff"]'), "colors.1: must be a stop"),
    (noise('"outputs": ‸[]'), "outputs: must be a list of 1 to 256"),
    (noise('"outputs": [{"path": "a.png", "layout": ‸"gird"}]'), "outputs.0.layout: must be strip, column, grid or"),
]


@pytest.mark.parametrize("marked, message", SYNTAX + PATHS + KEYS + VALUES, ids=lambda text: text[:40])
def test_mistake(tmp_path, marked, message):
    text, places = unmark(marked.replace("FOLDER", str(tmp_path).lstrip("/")))
    (error,) = errors(tmp_path, text)
    assert error.text.startswith(message)
    assert (error.file, [(error.line, error.column)]) == ("p.json", places)


def test_all_errors_come_in_one_run_in_reading_order(tmp_path):
    text, places = unmark(
        """{
          "blend": ‸"overlai", "size": 8‸
          "base": {"noise": "value", ‸"octavs": 3, "gain": ‸0,5},
          "top": {"preset": "part.json", "warp": {"by": {"noise": ‸“value”}, "amount": ‸[1]}},
          "outputs": [‸"../a.png", ‸"a.gif"],
        }"""
    )
    part, part_places = unmark('{"noise": "worley",\n "jitter": ‸2, ‸"sead": 1}')
    save(tmp_path, {"part.json": part})
    expected = [("p.json", *place) for place in places] + [("part.json", *place) for place in part_places]
    assert [error[:3] for error in errors(tmp_path, text)] == expected


@pytest.mark.parametrize(
    "content, message",
    [
        ('{"noise": "value"}'.encode("utf-16-le"), "UTF-16 without a byte order mark"),
        ('{"noise": "value"}'.encode("utf-32"), "UTF-32"),
        (b'{"noise": "value"}\0 more', "zero bytes"),
        ('{"file": "nebel-ä.ktx2"}'.encode("cp1252"), "file: this path is not UTF-8"),
        ("{“noise”: 1}".encode("cp1252"), "not UTF-8"),
    ],
)
def test_wrong_encoding(tmp_path, content, message):
    (error,) = errors(tmp_path, content)
    assert message in error.text


@pytest.mark.parametrize("make", [lambda path: None, os.mkdir, os.mkfifo], ids=["missing", "folder", "pipe"])
def test_an_unreadable_preset_is_a_system_error_at_the_key_that_names_it(tmp_path, make):
    make(tmp_path / "part.json")
    text, places = unmark(top('{"preset": ‸"part.json", "gain": ‸-1}'))
    found = errors(tmp_path, text, status=4)
    assert [(error.line, error.column) for error in found] == places
    assert found[0].text.startswith("top.preset: part.json: ")


def test_the_format_flag_replaces_the_key_before_it_is_checked(tmp_path):
    (error,) = errors(tmp_path, {"channels": [0, 1], "format": "rg8"}, "--format", "r16")
    assert error.text == "--format: r16 has too few channels for the 2 of this preset; use rg16"
