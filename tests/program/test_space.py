"""`at`, `zoom`, `rotate`, `equirect` and `scatter`."""

import numpy as np
import pytest
from scipy import ndimage
from support import bake, isas, run, write_json, write_raw
from support.noise import sample
from support.presets import errors

SIZE = [24, 20, 12]
Z, Y, X = np.meshgrid(*[(np.arange(side) + 0.5) / side for side in SIZE[::-1]], indexing="ij")
T = Z - 0.5 / SIZE[2]
WORLEY = [{"feature": feature} for feature in ("f1", "f1-squared", "f2", "f2-f1", "edge", "cell")]
WORLEY += [{"metric": "manhattan"}, {"metric": "chebyshev", "axes": "xz"}, {"lattice": "hex", "axes": "xy"}]
NOISES = [{"noise": "worley", **keys} for keys in WORLEY] + [
    {"noise": name, **keys}
    for name in ("value", "perlin", "simplex")
    for keys in ({}, {"frequency": 1, "even-contrast": True}, {"fold": "ridged", "axes": "yz"})
]
# One for each kind of kernel: straight columns, columns with another z, and any points.
MOVES = [
    (["1.3 * x + y - 0.7", "y * y"], (1.3 * X + Y - 0.7, Y * Y, Z)),
    (["x * y", "x + y"], (X * Y, X + Y, 0.5 + (Z - 0.5) / 3)),
    (["x + t", "3 * y - z - 2", "x * y - z"], (X + T, 3 * Y - Z - 2, X * Y - Z)),
]
DISC = {"shape": "sphere", "axes": "xy"}
DETAIL = {"noise": "simplex", "frequency": 5, "octaves": 2, "amplitude": 0.5}


@pytest.mark.parametrize("tile", [True, False])
@pytest.mark.parametrize("noise", NOISES, ids=str)
def test_noise_at_points_is_the_runtimes(tmp_path, noise, tile):
    noise = {"frequency": 5, "octaves": 3, "amplitude": 0.4, "tile": tile, "size": SIZE} | noise
    for index, (at, points) in enumerate(MOVES):
        preset = noise | {"at": at} | ({"zoom": [1, 1, 3]} if index == 1 else {})
        results = [bake(tmp_path, preset, "--isa", isa) for isa in isas()]
        expected = sample(tmp_path, noise, np.stack(points, -1)).reshape(X.shape)
        misses = np.abs(results[0] - np.clip(expected, 0, 1)) > 3e-5
        assert misses.mean() <= (0.002 if noise.get("feature") == "cell" else 0)  # a point on a cell's very border
        assert all(result.tobytes() == results[0].tobytes() for result in results)


FIELDS = {
    "noise": DETAIL,
    "measured": {"blend": "screen", "base": DETAIL | {"renormalize": True}, "top": DETAIL | {"equalize": True}},
    "shapes": {"blend": "add", "base": {"shape": "box", "center": [0.3, 0.4, 0.7], "radius": 0.3}, "top": DISC},
    "ramp": {"shape": "ramp", "wave": {"count": 2, "cycles": 0}},
    "grain": {"blend": "normal", "base": {"noise": "white"}, "top": {"noise": "blue"}},
    "neighbours": DETAIL | {"distance": 0.2, "blur": 0.05},
    "moved": DETAIL | {"offset": [0.25, 0.5, 0.125], "scroll": [1, -1]},
    "formula": {"formula": "x * y * y + z / 4"},
}


@pytest.mark.parametrize("name", FIELDS)
@pytest.mark.parametrize("rotate, axes", [(90, (1, 2)), ([90, 0], (0, 1)), ([0, 90, 0], (2, 0))])
def test_a_quarter_turn_is_the_turned_array(tmp_path, name, rotate, axes):
    volume = {"size": 16, "fields": {"own": FIELDS[name]}, "use": "own"}
    turned = np.rot90(bake(tmp_path, volume), -1, axes)
    np.testing.assert_allclose(bake(tmp_path, volume | {"rotate": rotate}), turned, atol=2e-4)


def test_turns_apply_in_the_order_x_y_z(tmp_path):
    volume = DETAIL | {"size": 12}
    steps = [{"rotate": [30, 0, 0]}, {"rotate": [0, 50, 0]}, {"rotate": 70}]
    np.testing.assert_allclose(
        bake(tmp_path, volume | {"rotate": [30, 50, 70]}), bake(tmp_path, volume | {"steps": steps}), atol=2e-5
    )


@pytest.mark.parametrize("keys", [{}, {"noise": "worley"}, {"power": 3, "invert": True}])
def test_a_zoom_by_four_is_the_middle_of_a_larger_bake(tmp_path, keys):
    large = bake(tmp_path, DETAIL | keys | {"size": 64})
    np.testing.assert_allclose(
        bake(tmp_path, DETAIL | keys | {"size": 16, "zoom": 4}), large[24:40, 24:40, 24:40], atol=2e-5
    )


@pytest.mark.parametrize("keys", [{"polar": True}, {"warp": {"by": {"noise": "value", "frequency": 2}, "amount": 0.2}}])
def test_a_move_at_points_is_the_move_on_the_grid_without_its_blur(tmp_path, keys):
    field = {"size": [96, 96, 48], "noise": "perlin", "frequency": 2, **keys}
    np.testing.assert_allclose(bake(tmp_path, field | {"at": ["x", "y"]}), bake(tmp_path, field), atol=0.01)


@pytest.mark.parametrize("tile, mode", [(True, "grid-wrap"), (False, "nearest")])
@pytest.mark.parametrize("at, points", [MOVES[0], MOVES[2]])
def test_a_file_is_interpolated(tmp_path, tile, mode, at, points):
    voxels = np.random.default_rng(1).random(X.shape, "f4")
    preset = {"size": SIZE, "tile": tile, "file": write_raw(tmp_path / "in.raw", voxels).name, "at": at}
    places = [points[axis] * SIZE[axis] - 0.5 for axis in (2, 1, 0)]
    np.testing.assert_allclose(
        bake(tmp_path, preset), ndimage.map_coordinates(voxels, places, order=1, mode=mode), atol=3e-5
    )


def test_moving_space_leaves_the_time_and_a_zoom_of_zero_leaves_nothing(tmp_path):
    np.testing.assert_allclose(bake(tmp_path, {"size": SIZE, "formula": "t", "rotate": [40, 50, 60]}), T, atol=1e-6)
    grown = bake(tmp_path, DISC | {"size": SIZE, "zoom": "t"}).sum(axis=(1, 2))
    assert grown[0] == 0 and (np.diff(grown) > 0).all()


def test_equirect_maps_the_ball(tmp_path):
    around, down = 2 * np.pi * (X - 0.5), np.pi * Y
    ball = [np.sin(down) * np.sin(around), -np.cos(down), np.sin(down) * np.cos(around)]
    preset = {"size": SIZE, "tile": "xz", "channels": [{"formula": axis, "equirect": True} for axis in "xyz"]}
    result = bake(tmp_path, preset, "--strict", format="rgba32f")
    np.testing.assert_allclose(result[..., :3], 0.5 + 0.5 * np.stack(ball, -1), atol=1e-6)


@pytest.mark.parametrize(
    "keys, seams",
    [
        ({"at": ["x + y", "y"]}, ""),
        ({"at": ["x + 0.4 * y", "y"]}, "y"),
        ({"rotate": 90}, ""),
        ({"rotate": 30}, "xy"),
        ({"rotate": "100 * t", "axes": "xy"}, "xyz"),
        ({"zoom": 0.5}, ""),
        ({"zoom": [1.7, 1]}, "x"),
        ({"equirect": True}, ""),
        ({"equirect": True, "zoom": 1.3}, "y"),
        ({"scatter": {"count": 3, "rotate": [0, 90]}, "blur": 0.01, "distance": 0.2}, ""),
    ],
)
def test_the_seam_warning_covers_the_moves(tmp_path, keys, seams):
    preset = write_json(tmp_path / "p.json", {"size": 48, "noise": "value", "frequency": 3, **keys})
    warnings = run("bake", preset, "-o", tmp_path / "p.raw").stderr
    assert "".join(axis for axis in "xyz" if f"seam along {axis}" in warnings) == seams


@pytest.mark.parametrize("scatter", [{"size": 0.6}, {"size": 1}, {"size": 2.3}, {"size": 1.7, "rotate": [0, 360]}])
def test_no_scattered_copy_is_cut(tmp_path, scatter):
    """Faint squares that are added up hold all their area, corners too."""
    preset = {"size": [500, 500, 1], "formula": "1 / 32", "scatter": {"count": 5, "blend": "add", **scatter}}
    assert bake(tmp_path, preset).mean() * 32 == pytest.approx(scatter["size"] ** 2, rel=0.004)


def test_a_scatter_in_three_dimensions_holds_all_its_copies(tmp_path):
    preset = {"size": 90, "formula": "1 / 32", "scatter": {"count": 3, "size": 1.2, "blend": "add", "axes": "xyz"}}
    assert bake(tmp_path, preset).mean() * 32 == pytest.approx(1.2**3, rel=0.004)


def test_each_copy_shows_all_of_the_field_with_a_value_and_a_phase_of_its_own(tmp_path):
    scatter = {"count": [4, 3], "size": 0.1, "value": [0.5, 1]}
    result = bake(tmp_path, {"size": [400, 300, 8], "formula": "0.5 + z / 2", "scatter": scatter})
    labels, count = ndimage.label(np.roll(result[0], (5, 5), (0, 1)) > 0)
    lives = np.array([np.roll(result, (5, 5), (1, 2))[:, labels == label][:, 0] for label in range(1, count + 1)])
    assert (result[0] > 0).sum() == 12 * 100
    assert len(set(lives.argmax(axis=1))) > 3 and np.ptp(lives.max(axis=1)) > 0.2
    assert ((np.diff(lives, append=lives[:, :1]) < 0).sum(axis=1) == 1).all()


@pytest.mark.parametrize("axes, mode", [("xy", "lighten"), ("xyz", "normal"), ("x", "multiply")])
def test_scatter_tiles_and_loops(tmp_path, axes, mode):
    """A look a whole width further on, which nothing wraps on the way, must find the same copies."""
    scatter = {"count": 4, "size": [0.5, 1.5], "rotate": [0, 360], "axes": axes, "blend": mode}
    inner = {"shape": "sphere", "scatter": scatter, "tile": True}
    volume = {"size": 32, "tile": False, "fields": {"inner": inner}, "use": "inner"}
    plain = bake(tmp_path, volume)
    further = bake(tmp_path, volume | {"at": ["x + 1", "y - 1" if "y" in axes else "y", "z + 1"]})
    assert plain.std() > 0.03 and (np.abs(further - plain) > 1e-4).mean() < 1e-3


def test_a_seed_moves_the_copies_and_too_much_overlap_is_refused(tmp_path):
    stars = DISC | {"size": [32, 32, 1], "scatter": {}}
    assert not np.array_equal(bake(tmp_path, stars), bake(tmp_path, stars | {"seed": 1}))
    assert bake(tmp_path, stars | {"scatter": {"size": 10}}).min() > 0.5
    (error,) = errors(tmp_path, stars | {"scatter": {"size": 10.1}})
    assert "144 copies could overlap, which is over the limit of 128" in error.text
