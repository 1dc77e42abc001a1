"""Formulas, against NumPy."""

import numpy as np
import pytest
from support import bake, isas, run, write_json
from support.presets import errors
from support.schema import LANGUAGE

SIZE = [37, 22, 6]
Z, Y, X = np.meshgrid(*[(np.arange(side) + 0.5) / side for side in SIZE[::-1]], indexing="ij")
T = Z - 0.5 / SIZE[2]
# Arguments of both signs, none of which lies within rounding of a step.
ARGUMENTS = {"a": "(9.1 * x - 4.3)", "b": "(5.3 * y - 2.9)", "c": "(1.7 * z - 0.21)"}
A, B, C = 9.1 * X - 4.3, 5.3 * Y - 2.9, 1.7 * Z - 0.21
NOISE = {"noise": "perlin", "frequency": 2}


def smoothstep(low, high, v):
    t = np.clip((v - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


with np.errstate(all="ignore"):
    FUNCTIONS = {
        "{a} + {b} * {c}": A + B * C,
        "{a} - {b} - {c}": A - B - C,
        "{a} / {b} / 40": A / B / 40,
        "-{a} * -(2 - -{b}) + +1": A * (2 + B) + 1,
        "abs({a})": abs(A),
        "sign({a}) + sign(x - x)": np.sign(A),
        "floor({a})": np.floor(A),
        "fract({a})": A % 1,
        "mod({a}, {b})": np.mod(A, B),
        "min({a}, {b})": np.minimum(A, B),
        "max({a}, {b})": np.maximum(A, B),
        "clamp({a}, {c}, 2)": np.clip(A, C, 2),
        "mix({a}, {b}, {c})": A + (B - A) * C,
        "step({a}, {b})": 1.0 * (B >= A),
        "smoothstep({c} - 3, 2, {a})": smoothstep(C - 3, 2, A),
        "smoothstep(2, -1, {a})": smoothstep(2, -1, A),
        "sqrt({a})": np.sqrt(A),
        "pow({a}, {c})": A**C,
        "pow({a} / 2, floor({b}) + 2)": (A / 2) ** (np.floor(B) + 2),
        "pow({a} / 3, 5) + pow(x, 0)": (A / 3) ** 5 + 1,
        "exp({b})": np.exp(B),
        "log({a})": np.log(A),
        "log(exp(80 * x)) / 8": 10 * X,
        "sin({a} * {b})": np.sin(A * B),
        "cos({a} * {b})": np.cos(A * B),
        "atan({a}, {b})": np.arctan2(A, B),
        "length({a}, {b})": np.hypot(A, B),
        "length({a}, {b}, {c})": np.sqrt(A * A + B * B + C * C),
        "t * pi + 1e-1 + .5": T * np.pi + 0.6,
        "1 / (x - x) + exp(1000 + x) + log(x - x) + 3": 3 + 0 * X,
    }


def value_of(folder, text, *flags, **keys):
    """Beyond 0 to 1, too."""
    preset = {"size": SIZE, "tile": False, "formula": f"({text}) / 64 + 0.5", "range": [-32, 32], **keys}
    return bake(folder, preset, "--strict", *flags)


@pytest.mark.parametrize("text", FUNCTIONS)
def test_a_function_is_as_in_numpy(tmp_path, text):
    results = [value_of(tmp_path, text.format(**ARGUMENTS), "--isa", isa) for isa in isas()]
    expected = np.nan_to_num(FUNCTIONS[text], nan=0, posinf=0, neginf=0).clip(-32, 32)
    np.testing.assert_allclose(results[0], expected, atol=3e-5, rtol=3e-5)
    assert all(result.tobytes() == results[0].tobytes() for result in results)


def test_every_function_is_tested():
    functions = {name for name, arguments in LANGUAGE["formulaWords"].items() if arguments}
    assert {name for name in functions if not any(f"{name}(" in text for text in FUNCTIONS)} == set()


def test_names_are_fields_and_params_and_the_longest_counts(tmp_path):
    names = {"fields": {"a": 0.5, "b": "y", "a-b": "x", "soft glow": NOISE}, "params": {"k": 3, "k-2": 5, "on": True}}
    noise = bake(tmp_path, NOISE | {"size": SIZE, "tile": False})
    result = value_of(tmp_path, "a-b + 2 * (a - b) + $k-2 + ($k - 2) * $on + $k-1 + soft glow", **names)
    np.testing.assert_allclose(result, X + 2 * (0.5 - Y) + 5 + 1 + 2 + noise, atol=1e-5)


def test_v_is_the_picture_so_far_anywhere_in_a_step(tmp_path):
    plain = NOISE | {"size": SIZE}
    noise = bake(tmp_path, plain)
    layer = {"blend": "multiply", "top": {"formula": "v", "seed": 3, "power": 2}, "opacity": "v"}
    result = bake(tmp_path, plain | {"steps": [{"formula": "1 - v"}, layer]})
    v = 1 - noise
    np.testing.assert_allclose(result, v + (v**3 - v) * v, atol=1e-6)


def test_a_formula_is_clamped_as_a_field_and_not_as_a_place(tmp_path):
    volume = {"size": SIZE, "tile": False}
    np.testing.assert_allclose(
        bake(tmp_path, volume | {"channels": ["3 * x - 1"]}), np.clip(3 * X - 1, 0, 1), atol=1e-6
    )
    for place in ("3 * x - 1", {"formula": "3 * x - 1"}):
        result = bake(tmp_path, volume | {"formula": "(x + 1) / 3", "at": [place, -2]})
        np.testing.assert_allclose(result, X, atol=1e-6)


def test_a_formula_of_params_stands_for_a_number(tmp_path):
    params = {"cells": 3, "twice": "2 * $cells", "rise": 1}
    keys = {"size": ["pow(2, $cells)", "4*2", 4], "frequency": "$twice / 4", "scroll": [0, "-$rise"], "gain": "1/3"}
    plain = {"size": [8, 8, 4], "frequency": 1.5, "scroll": [0, -1], "gain": 1 / 3}
    noise = {"noise": "value", "octaves": 2}
    np.testing.assert_array_equal(bake(tmp_path, noise | keys | {"params": params}), bake(tmp_path, noise | plain))


@pytest.mark.parametrize(
    "marked, message",
    [
        ("1 + §wisp", 'unknown name "wisp"; did you mean wisps?'),
        ("§smothstep(0, 1, x)", "did you mean smoothstep?"),
        ("x * §min(x)", "min takes 2 arguments, not 1"),
        ("§length(x)", "length takes 2 or 3 arguments, not 1"),
        ("§sin()", "sin takes 1 argument, not 0"),
        ("§sin x", "sin is a function"),
        ("2 * §(x + (y)", "this bracket is not closed"),
        ("sin§(x", "this bracket is not closed"),
        ("x§) + 1", 'expected an operator, not ")"'),
        ("größe * 2 §y", 'expected an operator, not "y"'),
        ("x §^ 2", "write pow(a, b)"),
        ("x +§", "the formula ends"),
        ("x + §1.2.3", "no finite number"),
        ("1 - §v", "only in a step"),
        ("x * §t", "t is both a word of formulas and a named field"),
        ("x * §cells", "write $cells"),
        ("x * §$cels", 'no param "cels"'),
        ("x * §$list", 'the param "list" is a list of 2'),
        ("(" * 32 + "§(x" + ")" * 33, "over the limit of 32 levels"),
    ],
)
@pytest.mark.parametrize("key", ["formula", "zoom"])
def test_a_mistake_is_reported_at_its_column(tmp_path, marked, message, key):
    head = '{"params": {"cells": 2, "list": [1, 2]}, "fields": {"wisps": 1, "größe": 1, "t": 1}, '
    head += '"formula": "' if key == "formula" else '"noise": "value", "zoom": "'
    (error,) = errors(tmp_path, head + marked.replace("§", "") + '"}')
    assert (error.line, error.column) == (1, len(head) + marked.index("§") + 1)
    assert error.text.startswith(f"{key}: ") and message in error.text


def test_the_limits_of_a_formula(tmp_path):
    deepest = "mix(x, y, 1 + x * " * 32 + "x" + ")" * 32
    assert bake(tmp_path, {"size": 2, "formula": deepest}).shape == (2, 2, 2)
    assert bake(tmp_path, {"size": 2, "formula": "0" + "+x" * 511}).min() == 1
    (error,) = errors(tmp_path, {"formula": "0" + "+x" * 512})
    assert "over the limit of 1024 bytes" in error.text
    (error,) = errors(tmp_path, {"fields": {"a": "b + x", "b": "a * 2"}, "use": "a"})
    assert "cannot use itself: a -> b -> a" in error.text


@pytest.mark.parametrize(
    "text, seams",
    [
        ("fract(4 * x) * step(0.5, fract(3 * y - t))", ""),
        ("0.5 + 0.5 * sin(2 * pi * (x + 2 * y - t))", ""),
        ("mod(floor(8 * x) + floor(8 * y), 2)", ""),
        ("1 - 2 * length(x - 0.5, y - 0.5)", ""),
        ("x * y", "xy"),
        ("0.5 + 0.5 * sin(2 * pi * (x - 0.4 * t))", "z"),
    ],
)
def test_the_seam_warning_knows_what_repeats(tmp_path, text, seams):
    preset = write_json(tmp_path / "p.json", {"size": 32, "formula": text})
    warnings = run("bake", preset, "-o", tmp_path / "p.raw").stderr
    assert "".join(axis for axis in "xyz" if f"seam along {axis}" in warnings) == seams
