"""Moves, polar coordinates, curves, waves, levels by fields and normal maps, each against NumPy."""

import numpy as np
import pytest

from support import bake, run, write_json, write_raw
from support.noise import NOISES, seam
from support.presets import baked, errors

WIDTH, HEIGHT, DEPTH = SIZE = [36, 20, 40]
CLOUD = {"noise": "simplex", "frequency": 3, "octaves": 2, "amplitude": 0.6}
SPOTS = {"noise": "worley", "seed": 4, "renormalize": True}
LAYERS = {"blend": "multiply", "base": CLOUD, "top": {"shape": "sphere", "radius": [0.9, 0.6, 0.8], "power": 0.5}}
TIME = (np.arange(DEPTH) / DEPTH)[:, None, None]


@pytest.fixture
def field(tmp_path):
    return lambda keys, **options: bake(tmp_path, {"size": SIZE, **keys}, **options).astype("f8")


def assert_close(actual, expected, tolerance=1e-6):
    np.testing.assert_allclose(actual, np.broadcast_to(expected, actual.shape), rtol=0, atol=tolerance)


@pytest.mark.parametrize("keys", [CLOUD, SPOTS, LAYERS], ids=["cloud", "spots", "layers"])
@pytest.mark.parametrize("voxels", [(12, 0, 0), (-5, 7, 0), (0, 0, 3), (100, -41, -27)])
def test_an_offset_by_whole_voxels_rolls(field, keys, voxels):
    moved = field(keys | {"offset": [count / side for count, side in zip(voxels, SIZE)]})
    np.testing.assert_array_equal(moved, np.roll(field(keys), voxels, (2, 1, 0)))


@pytest.mark.parametrize("size, scroll", [([40, 80, 40], [1, -1]), ([150, 7, 75], [-2, 0]), ([3, 70, 70], [0, 3])])
def test_a_scroll_by_whole_voxels_rolls_each_slice(field, size, scroll):
    plain, moved = field(SPOTS | {"size": size}), field(SPOTS | {"size": size, "scroll": scroll, "offset": [0, 0, 0.2]})
    for z, slice in enumerate(np.roll(plain, size[2] // 5, 0)):
        steps = [speed * side * z // size[2] for speed, side in zip(scroll, size)]
        np.testing.assert_array_equal(moved[z], np.roll(slice, steps, (1, 0)))


def shifted_by_fourier(values, axis, voxels):
    turns = np.fft.fftfreq(values.shape[axis]).reshape([-1 if n == axis else 1 for n in range(3)]) * voxels
    return np.fft.ifft(np.fft.fft(values, axis=axis) * np.exp(-2j * np.pi * turns), axis=axis).real


def test_a_move_by_part_of_a_voxel_lands_between_the_voxels(field):
    smooth = {"noise": "perlin", "frequency": 3, "amplitude": 0.8}
    expected = shifted_by_fourier(field(smooth), 0, 0.31 * DEPTH)
    expected = shifted_by_fourier(shifted_by_fourier(expected, 2, (0.1 - TIME) * WIDTH), 1, 2 * TIME * HEIGHT)
    assert_close(field(smooth | {"offset": [0.1, 0, 0.31], "scroll": [-1, 2]}), expected, 0.004)


@pytest.mark.parametrize("size", [[2309, 9, 7], [1024, 13, 7], [22, 400, 7], [5, 900, 7]], ids=str)
def test_a_diagonal_scroll_is_one_along_x_and_then_one_along_y(tmp_path, field, size):
    source = np.random.default_rng(0).uniform(0.3, 0.7, size[::-1]).astype("<f4")  # so that no overshoot is clamped
    write_raw(tmp_path / "source.raw", source)
    write_raw(tmp_path / "half.raw", field({"size": size, "file": "source.raw", "scroll": [2, 0]}).astype("<f4"))
    expected = field({"size": size, "file": "half.raw", "scroll": [0, -1]})
    np.testing.assert_array_equal(field({"size": size, "file": "source.raw", "scroll": [2, -1]}), expected)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("tile", [True, "z"])
def test_a_scroll_softens_no_slice(field, noise, tile):
    """The noise is the same in every slice, so that the scroll is all that can change the contrast."""
    keys = {"size": [48, 48, 64], "noise": noise, "frequency": 12, "amplitude": 0.5, "scale": [1, 1, 1e9], "tile": tile}
    moved = field(keys | {"scroll": [1, -1]})
    if tile is not True:  # each slice shows another part of it, which an offset gives exactly
        moved /= np.array([field(keys | {"offset": [z / 64, -z / 64, 0]})[z].std() for z in range(64)])[:, None, None]
    else:
        moved /= field(keys).std((1, 2), keepdims=True)
    contrast = moved.std((1, 2))
    assert contrast.max() / contrast.min() < 1.03


@pytest.mark.parametrize("keys", [CLOUD, LAYERS, CLOUD | {"warp": {"by": CLOUD, "amount": 0.02}}], ids=str)
def test_what_does_not_tile_shows_more_of_itself(field, keys):
    keys = keys | {"tile": False}
    plain = field(keys)
    moved = field({"tile": False, "blend": "add", "base": keys, "top": 0, "offset": [9 / WIDTH, 0, -4 / DEPTH]})
    assert_close(moved[2:-6, :, 11:-2], plain[6:-2, :, 2:-11])
    assert np.abs(np.diff(moved[:, :, :9])).mean() > 0.3 * np.abs(np.diff(plain)).mean()
    scrolled = field({"tile": False, "blend": "add", "base": keys, "top": 0, "scroll": [0, -2]})
    for z in 0, 7, 39:
        expected = field({"tile": False, "blend": "add", "base": keys, "top": 0, "offset": [0, -z / HEIGHT, 0]})
        assert_close(scrolled[z, 1:-1], expected[z, 1:-1])


def test_a_moved_shape_is_the_shape_at_another_centre(field):
    keys = {"tile": False, "shape": "sphere", "radius": [0.3, 0.7, 0.5]}
    center = [0.5 + 0.37 * WIDTH / (WIDTH - 1), 0.5, 0.5 - 0.2 * DEPTH / (DEPTH - 1)]
    assert_close(field(keys | {"offset": [0.37, 0, -0.2]}), field(keys | {"center": center}))
    z, y, x = np.meshgrid(*(np.linspace(-0.5, 0.5, side) for side in SIZE[::-1]), indexing="ij")
    assert_close(field(keys), (1 - np.sqrt((x / 0.3) ** 2 + (y / 0.7) ** 2 + (z / 0.5) ** 2)).clip(0, 1))


def test_a_file_that_does_not_tile_shows_its_border(tmp_path, field):
    source = np.random.default_rng(0).random(SIZE[::-1]).astype("<f4")
    write_raw(tmp_path / "source.raw", source)
    expected = np.pad(source, [(0, 4), (0, 0), (9, 0)], "edge")[4:, :, :WIDTH]
    moved = {"offset": [9 / WIDTH, 0, -4 / DEPTH], "tile": False}
    np.testing.assert_array_equal(field(moved | {"file": "source.raw"}), expected)
    np.testing.assert_array_equal(field(moved | {"blend": "add", "base": {"file": "source.raw"}, "top": 0}), expected)


def test_a_field_may_tile_where_its_volume_does_not(field):
    flames = CLOUD | {"scroll": [0, -2]}
    np.testing.assert_array_equal(field({"tile": False, "channels": [flames | {"tile": True}]}), field(flames))
    inside = {"blend": "add", "base": CLOUD, "top": 0, "tile": "z"}
    np.testing.assert_array_equal(field({"channels": [inside]}), field(CLOUD | {"tile": "z"}))
    outer = {"tile": False, "blend": "add", "base": CLOUD | {"tile": True}, "top": 0, "scroll": [0, -2]}
    np.testing.assert_array_equal(field(outer), field(flames))


def test_an_included_preset_still_tiles_as_its_volume_does(tmp_path, field):
    write_json(tmp_path / "part.json", CLOUD | {"tile": False})
    np.testing.assert_array_equal(field({"channels": [{"preset": "part.json"}]}), field(CLOUD))


def test_whole_scrolls_and_cycles_loop(field):
    assert seam(field(CLOUD | {"scroll": [1, -3], "wave": {"count": 2, "cycles": 2}}), 0) < 1.25


@pytest.mark.parametrize("tile", [True, False])
def test_polar(field, tile):
    plain = field(CLOUD | {"tile": tile})
    down, right = np.meshgrid(*((np.arange(side) + 0.5) / side - 0.5 for side in (HEIGHT, WIDTH)), indexing="ij")
    x = np.arctan2(right, -down) / (2 * np.pi) % 1 * WIDTH - 0.5
    y = np.minimum(2 * np.hypot(right, down), 1) * HEIGHT - 0.5
    expected = 0
    for column, row in ((np.floor(x) + i, np.floor(y) + j) for i in (0, 1) for j in (0, 1)):
        columns = (column % WIDTH if tile else column.clip(0, WIDTH - 1)).astype(int)
        expected += plain[:, row.clip(0, HEIGHT - 1).astype(int), columns] * (1 - abs(x - column)) * (1 - abs(y - row))
    assert_close(field(CLOUD | {"tile": tile, "polar": True}), expected)


WAVES = {
    "sine": lambda p: 0.5 - 0.5 * np.cos(2 * np.pi * p),
    "triangle": lambda p: 1 - abs(2 * p - 1),
    "saw": lambda p: p,
    "square": lambda p: 1.0 * (p >= 0.5),
}


@pytest.mark.parametrize("form", WAVES)
@pytest.mark.parametrize("count, cycles", [(1, 0), (3.5, 2), (-2, -0.75)])
def test_wave(field, form, count, cycles):
    phase = (count * field(CLOUD) - cycles * TIME) % 1
    smooth = abs(2 * phase % 1 - 0.5) < 0.4999  # away from the jumps, where rounding decides
    waves = field(CLOUD | {"wave": {"form": form, "count": count, "cycles": cycles}})
    assert smooth.mean() > 0.99
    assert_close(waves[smooth], WAVES[form](phase)[smooth], 3e-6)


def test_a_wave_has_defaults(field):
    assert_close(field(CLOUD | {"wave": {}}), WAVES["sine"](field(CLOUD)))


def pchip(points, values):
    """Fritsch and Butland's slopes, with a parabola's at the ends, in the Hermite basis."""
    x, y = np.array(points, float).T
    h, d = np.diff(x), np.diff(y) / np.diff(x)
    slopes = np.full(len(x), d[0])
    for k in range(1, len(h)):
        a, b = 2 * h[k] + h[k - 1], h[k] + 2 * h[k - 1]
        slopes[k] = (a + b) / (a / d[k - 1] + b / d[k]) if d[k - 1] * d[k] > 0 else 0
    for end, near, far in [(0, 0, 1), (-1, -1, -2)] if len(h) > 1 else []:
        slope = d[near] + (d[near] - d[far]) * h[near] / (h[near] + h[far])
        slopes[end] = np.clip(slope, *sorted([0, 3 * d[near]]))
    k = (np.searchsorted(x, values, "right") - 1).clip(0, len(h) - 1)
    t = ((values - x[k]) / h[k]).clip(0, 1)
    ends = (1 + 2 * t) * (1 - t) ** 2 * y[k] + t * t * (3 - 2 * t) * y[k + 1]
    return ends + h[k] * t * (1 - t) * ((1 - t) * slopes[k] - t * slopes[k + 1])


@pytest.mark.parametrize(
    "points",
    [
        [[0.2, 1], [0.7, 0]],
        [[0, 0], [0.5, 1], [1, 0]],
        [[0.1, 0], [0.15, 0.01], [0.2, 0.9], [0.6, 0.9], [0.8, 0.95], [0.9, 0.2]],
        [[n / 63, n * 37 % 64 / 63] for n in range(64)],
    ],
    ids=len,
)
def test_curve(field, points):
    ramp = {"size": [4001, 1, 1], "tile": False, "shape": "ramp", "axes": "x"}
    values, curved = field(ramp).ravel(), field(ramp | {"curve": points}).ravel()
    assert_close(curved, pchip(points, values), 1e-5)
    for (start, first), (end, last) in zip(points, points[1:]):
        part = curved[(values > start) & (values < end)]
        assert min(first, last) - 1e-7 <= part.min() and part.max() <= max(first, last) + 1e-7
        assert (np.diff(part) * np.sign(last - first) >= -2e-7).all()


@pytest.mark.parametrize("black, white", [(SPOTS, 1), (0.3, SPOTS), (SPOTS | {"range": [-1, 0.6]}, LAYERS)])
def test_levels_by_fields(field, black, white):
    values = field(CLOUD)
    low, high = (field(end) if isinstance(end, dict) else np.float32(end) + 0 * values for end in (black, white))
    with np.errstate(all="ignore"):
        expected = np.where(high > low, ((values - low) / (high - low)).clip(0, 1), values > low)
    assert_close(field(CLOUD | {"levels": [black, white]}), expected)


def test_divide(field):
    top = SPOTS | {"levels": [0.3, 1]}
    a, b = field(CLOUD | {"levels": [0.4, 1]}), field(top)
    assert ((a == 0) & (b == 0)).any()
    expected = np.where(b > 0, a / np.maximum(b, 1e-30), 1).clip(0, 1)
    assert_close(field({"blend": "divide", "base": CLOUD | {"levels": [0.4, 1]}, "top": top}), expected)


@pytest.mark.parametrize("keys", [{}, {"strength": 0.4, "green": "down"}, {"tile": False}], ids=str)
def test_normal(field, keys):
    tile, strength = keys.get("tile", True), keys.get("strength", 0.05)
    height = field(CLOUD | {"tile": tile})
    dy, dx = (
        height.shape[n]
        * ((np.roll(height, -1, n) - np.roll(height, 1, n)) / 2 if tile else np.gradient(height, axis=n))
        for n in (1, 2)
    )
    normals = np.stack([-strength * dx, strength * dy * (-1 if "green" in keys else 1), np.ones_like(dx)], -1)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    assert_close(field(CLOUD | keys | {"vector": "normal"}, format="rgba32f")[..., :3], normals)
    assert_close(field(CLOUD | keys | {"vector": "normal"}, format="rgba8")[..., :3], 127.5 * (1 + normals), 0.501)


def test_settings_reach_the_new_keys(tmp_path, field):
    settings = ["scroll=0,-1", "wave.count=2", "curve=[[0,1],[1,0]]", "levels.0=0.1", "vector=null"]
    start = CLOUD | {"size": SIZE, "levels": [0, 1], "vector": "normal", "strength": 1}
    changed = bake(tmp_path, start, *[word for setting in settings for word in ("--set", setting)])
    expected = CLOUD | {"scroll": [0, -1], "wave": {"count": 2}, "curve": [[0, 1], [1, 0]], "levels": [0.1, 1]}
    np.testing.assert_array_equal(changed, field(expected))


@pytest.mark.parametrize(
    "text, column, key, cause",
    [
        ('"curve": [[0, 0], [0.6, 1], [0.5, 1]]', 49, "curve.2.0", "must be above the 0.6 before it"),
        ('"curve": [[0, 0], [0, 1]]', 39, "curve.1.0", "left to right"),
        ('"curve": [[0, 0], [1, 2]]', 42, "curve.1.1", "from 0 to 1"),
        ('"curve": [[0, 0], 1]', 38, "curve.1", "must be a point"),
        ('"curve": [[0, 0]]', 29, "curve", "2 to 64 points"),
        ('"wave": "sine"', 28, "wave", "must be an object"),
        ('"wave": {"form": "sin"}', 37, "wave.form", 'did you mean "sine"'),
        ('"wave": {"cycle": 1}', 29, "wave.cycle", 'did you mean "cycles"'),
        ('"scroll": 1', 30, "scroll", "[x, y]"),
        ('"offset": [0, 65, 0]', 34, "offset.1", "from -64 to 64"),
        ('"levels": [{"nois": "value"}, 1]', 32, "levels.0.nois", 'did you mean "noise"'),
        ('"strength": 2', 20, "strength", '"vector": "normal"'),
        ('"vector": "curl", "green": "up"', 38, "green", '"vector": "normal"'),
    ],
)
def test_errors_name_the_place(tmp_path, text, column, key, cause):
    (error,) = errors(tmp_path, '{"noise": "value", ' + text + "}")
    assert (error.line, error.column) == (1, column) and error.text.startswith(f"{key}: ") and cause in error.text


@pytest.mark.parametrize("depth", [1, 2, 20])
@pytest.mark.parametrize(
    "keys", [{"vector": None}, {"vector": "curl"}, {"colors": [[0, "#000"], [1, "#fff"]]}], ids=str
)
def test_the_keys_of_a_normal_map_go_with_it(tmp_path, keys, depth):
    write_json(tmp_path / "1.json", CLOUD | {"size": 4, "vector": "normal", "strength": 1, "green": "down"})
    for index in range(1, depth):
        write_json(tmp_path / f"{index + 1}.json", {"preset": f"{index}.json"})
    written_out = CLOUD | {"size": 4} | {key: value for key, value in keys.items() if value}
    assert baked(tmp_path, {"preset": f"{depth}.json", **keys}) == baked(tmp_path, written_out)
    (error,) = errors(tmp_path, {"preset": f"{depth}.json", **keys, "green": "up"})
    assert error.text.startswith('green: this key needs "vector": "normal" or')


def test_a_scroll_that_would_uncover_too_much_is_refused(tmp_path):
    path = write_json(tmp_path / "far.json", CLOUD | {"size": [1024, 4, 4], "tile": False, "scroll": [20, 0]})
    assert "scrolls into view" in run("bake", path, "--out-dir", tmp_path, status=3).stderr


@pytest.mark.parametrize("scroll", [[5, 0], [0, -10], [-5, 10]])
def test_a_long_scroll_that_does_not_tile_shows_each_slice_at_its_offset(field, scroll):
    size = {"size": [40, 24, 40], "tile": False}
    scrolled = field(CLOUD | size | {"scroll": scroll})
    for z in 0, 1, 17, 39:
        assert_close(scrolled[z], field(CLOUD | size | {"offset": [widths * z / 40 for widths in scroll]})[z])
