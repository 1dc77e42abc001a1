"""`steps`, `name` and `enabled`."""

import json

import numpy as np
import pytest
from support import SANITIZED, bake, baker, run, write_json
from support.random_presets import Generator

NOISE = {"size": [12, 10, 6], "noise": "perlin", "frequency": 2}
OTHER = {"noise": "value", "frequency": 3}
STACK = NOISE | {"steps": [{"invert": True}, {"power": 3}, {"name": "Soft glow", "blend": "add", "top": OTHER}]}


def nested(field, steps, named):
    """The same without `steps`: each is a `use` of the picture so far, or a blend over it."""
    for step in steps:
        if step.get("enabled", True):
            name = f"so-far-{len(named)}"
            named[name] = field
            keys = {key: value for key, value in step.items() if key != "enabled"}
            field = keys | ({"base": {"use": name}} if "blend" in step else {"use": name})
    return field


@pytest.mark.parametrize("case", range(15 if SANITIZED else 80))
def test_random_steps_give_the_voxels_of_their_nested_form(tmp_path, case):
    random = Generator(case).start(tmp_path)
    field = {key: value for key, value in random.field_object(2).items() if key not in ("seed", "tile", "steps")}
    steps = []
    for _ in range(random.randint(1, 8)):
        random.fields = 0
        steps.append(random.step(2, reads_so_far=False))
    volume = {"size": [random.randint(1, 20) for _ in range(3)], "tile": random.tile()}
    stacked = bake(tmp_path, volume | field | {"steps": steps, "fields": random.named})
    named = dict(random.named)
    np.testing.assert_array_equal(stacked, bake(tmp_path, volume | nested(field, steps, named) | {"fields": named}))


def test_the_order_of_steps_counts(tmp_path):
    plain = bake(tmp_path, NOISE)
    first, second = ({"steps": [{"power": 2}, {"invert": True}][::way]} for way in (1, -1))
    np.testing.assert_allclose(bake(tmp_path, NOISE | first), 1 - plain**2, atol=1e-6)
    np.testing.assert_allclose(bake(tmp_path, NOISE | second), (1 - plain) ** 2, atol=1e-6)


def test_a_seed_and_a_tiling_reach_the_steps_and_leave_the_field_its_own(tmp_path):
    own = {"seed": 5, "tile": "x"}
    layer = {"blend": "multiply", "top": OTHER}
    expected = layer | {"base": {"noise": "perlin", **own}, "top": {"use": "other", **own}}
    volume = {"size": 8, "fields": {"other": OTHER}}
    stacked = bake(tmp_path, volume | {"channels": [{"noise": "perlin", **own, "steps": [layer]}]})
    np.testing.assert_array_equal(stacked, bake(tmp_path, volume | expected))


@pytest.mark.parametrize(
    "setting, index, change",
    [
        ("steps.1.power=4", 1, {"power": 4}),
        ("steps[0].range=0.2,0.6", 0, {"range": [0.2, 0.6]}),
        ("steps.soft-glow.opacity=0.5", 2, {"opacity": 0.5}),
        ("steps.Soft glow.top.frequency=5", 2, {"top": OTHER | {"frequency": 5}}),
        ("steps.softGlow.enabled=false", 2, {"enabled": False}),
    ],
)
def test_a_setting_reaches_a_step_by_number_or_name(tmp_path, setting, index, change):
    steps = [step | change if i == index else step for i, step in enumerate(STACK["steps"])]
    expected = bake(tmp_path, STACK | {"steps": steps})
    assert not np.array_equal(expected, bake(tmp_path, STACK))
    np.testing.assert_array_equal(bake(tmp_path, STACK, "--set", setting), expected)
    write_json(tmp_path / "stack.json", STACK)
    np.testing.assert_array_equal(bake(tmp_path, {"preset": "stack.json"}, "--set", setting), expected)


def test_a_disabled_step_is_checked_but_reads_no_file(tmp_path):
    step = {"enabled": False, "blend": "add", "top": {"file": "absent.png"}}
    np.testing.assert_array_equal(bake(tmp_path, NOISE | {"steps": [step]}), bake(tmp_path, NOISE))
    run("bake", write_json(tmp_path / "a.json", NOISE | {"steps": [step | {"power": 0}]}), status=3)


@pytest.mark.parametrize(
    "steps, setting, message",
    [
        ([{"name": "glow", "powr": 2}], "seed=0", 'steps.0.powr (glow): unknown key; did you mean "power"?'),
        ([{"seed": 2}], "seed=0", 'a step does not have this key; it belongs to a field; put it beside "steps"'),
        ([{"noise": "value"}], "seed=0", 'a layer is {"blend": "normal", "top": {...}}'),
        ([{"top": 1}], "seed=0", 'a layer needs "blend"'),
        ([{"blend": "add"}], "seed=0", 'a layer needs "top"'),
        ([2], "seed=0", 'must be an object such as {"invert": true}'),
        ([{}] * 257, "seed=0", "must be a list of 0 to 256 steps"),
        ([{"name": "a"}], "steps.b.power=2", 'no step is named "b"'),
        ([{"name": "a"}, {"name": "A"}], "steps.a.power=2", 'more than one step is named "a"'),
    ],
)
def test_a_mistake_is_named(tmp_path, steps, setting, message):
    path = write_json(tmp_path / "a.json", NOISE | {"steps": steps})
    assert message in run("bake", path, "--set", setting, status=3).stderr


def test_a_warning_names_its_step(tmp_path):
    steps = [{"name": "loud", "blend": "multiply", "top": OTHER | {"amplitude": 9}}]
    path = write_json(tmp_path / "a.json", NOISE | {"steps": steps})
    assert "steps.0.top (loud): " in run("bake", path, "-o", tmp_path / "a.raw").stderr


@pytest.mark.skipif(SANITIZED, reason="a library with a sanitizer cannot be loaded into Python")
class TestInTheLibrary:
    def test_each_picture_so_far_can_be_baked_alone(self, tmp_path):
        with baker.preset(STACK) as preset:
            paths = ["steps", "steps.0", "steps.1", "steps.Soft glow"]
            alone = [baker.bake(preset, field=path, format="r32f")[..., 0] for path in [*paths, "steps.2.top"]]
        for count in range(4):
            np.testing.assert_array_equal(alone[count], bake(tmp_path, STACK | {"steps": STACK["steps"][:count]}))
        np.testing.assert_array_equal(alone[4], bake(tmp_path, NOISE | OTHER))

    @pytest.mark.parametrize(
        "step",
        [
            {"power": 1.01},
            {"blend": "overlay", "top": OTHER, "renormalize": True},
            {"warp": {"by": OTHER, "amount": 0.2}},
            {"scroll": [1, 1]},
        ],
        ids=json.dumps,
    )
    def test_a_stack_of_200_steps_needs_the_memory_of_a_few(self, step):
        def least_memory(count):
            with baker.preset({"size": [128, 128, 64], "noise": "perlin", "steps": [step] * count}) as preset:
                return baker.least_memory(preset, format="r8")

        volume = 4 * 128 * 128 * 64
        assert least_memory(200) < least_memory(5) + 2 * volume
        with baker.preset(NOISE | {"steps": [step] * 200}) as preset:
            assert np.isfinite(
                baker.bake(preset, format="r32f", memory_budget=baker.least_memory(preset, format="r32f"))
            ).all()
