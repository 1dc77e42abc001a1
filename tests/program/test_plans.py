"""What lowering merges, and what the planner decides. Every bake also checks that its passes are sound."""

import pytest

from support import SANITIZED, baker
from support.plans import plan_of

NOISE = {"noise": "simplex", "octaves": 4}
STRETCHED = NOISE | {"renormalize": True}


def test_pointwise_operations_are_one_stage_of_one_pass(tmp_path):
    plan = plan_of(tmp_path, NOISE | {"invert": True, "power": 2, "range": [0, 1], "polar": False})
    assert plan.ops == ["noise", "clamp", "invert", "power"]
    assert plan.passes == {"last 4": dict.fromkeys(range(4), "computed")}


def test_equal_fields_are_merged_and_differently_seeded_ones_are_not(tmp_path):
    assert plan_of(tmp_path, {"channels": [NOISE, NOISE, NOISE | {"seed": 1}]}).ops.count("noise") == 2


def test_a_reduction_caches_its_input_if_the_budget_allows(tmp_path):
    plan = plan_of(tmp_path, STRETCHED)
    assert plan.passes == {"reduce 1": {0: "computed cached", 1: "computed"}, "last 2": {0: "read", 1: "computed"}}
    assert plan.bricks == 64**3 // 4096
    assert plan_of(tmp_path, STRETCHED, 0).passes["last 2"] == {0: "computed", 1: "computed"}


def test_a_cache_is_written_over_the_one_that_it_is_made_from(tmp_path):
    plan = plan_of(tmp_path, STRETCHED | {"steps": [{"power": 2}, {"renormalize": True}]})
    assert "computed cached over=0" in list(plan.passes.values())[1].values()


def test_a_coarse_reduction_leaves_out_most_bricks(tmp_path):
    plan, whole = plan_of(tmp_path, {"size": 256, "noise": "perlin", "renormalize": True}, 0), 256**3 // 4096
    assert "reduce 1 coarse" in plan.passes
    assert whole < plan.bricks < 1.3 * whole


def test_a_window_is_as_deep_as_its_reach(tmp_path):
    def ring(amount):
        plan = plan_of(tmp_path, {"size": [256, 256, 128], "noise": "value", "warp": {"by": 0.7, "amount": amount}})
        return list(plan.passes.values())[-1][0]

    assert ring([0.1, 0.1, 0]) == "computed stage=0 ring=32"
    assert ring([0, 0, 0.05]) == "computed stage=0 ring=46"
    assert ring([0, 0, 0.5]) == "computed stage=0 ring=128"


def test_many_windows_are_freed_by_a_caching_pass(tmp_path):
    steps = [{"warp": {"by": {"noise": "value", "seed": seed}, "amount": 0.4}} for seed in range(12)]
    plan = plan_of(tmp_path, {"size": 32, "noise": "value", "steps": steps})
    assert any(name.startswith("cache") for name in plan.passes)
    assert max(sum("ring=" in step for step in steps.values()) for steps in plan.passes.values()) <= 4


@pytest.mark.skipif(SANITIZED, reason="a library with a sanitizer cannot be loaded into Python")
def test_a_long_scroll_that_does_not_tile_needs_the_memory_of_a_tiled_one():
    preset = {"size": 128, "noise": "simplex", "scroll": [20, 20]}
    needs = []
    for tile in False, True:
        with baker.preset(preset | {"tile": tile}) as handle:
            needs.append(baker.least_memory(handle))
    assert needs[0] < 2 * needs[1]
