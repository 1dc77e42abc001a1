"""`blur` and `distance` against SciPy, and the channels that `alpha`, `intensity` and a flow make."""

import numpy as np
import pytest
from scipy import ndimage, spatial
from support import bake, run, write_json, write_raw
from support.light import decode

SIZE = [70, 45, 37]
NOISE = {"size": SIZE, "noise": "simplex", "frequency": 2}
BOXES = np.zeros(SIZE[::-1], "f4")
BOXES[2:20, 30:, :25] = BOXES[25:, 3:17, 40:66] = 1


def of_file(folder, voxels, **keys):
    size = list(voxels.shape[::-1])
    return bake(folder, {"size": size, "file": write_raw(folder / "in.raw", voxels).name, **keys})


@pytest.mark.parametrize("tile", [True, False, "y"])
@pytest.mark.parametrize("blur", [0.02, 0.1, [0.05, 0.3], [0, 0, 0.06], [1, 0]])
def test_blur_is_a_gaussian(tmp_path, tile, blur):
    sigmas = (np.broadcast_to(blur + [0] * (3 - len(blur)) if isinstance(blur, list) else blur, 3) * SIZE)[::-1]
    modes = ["wrap" if tile is True or axis in (tile or "") else "nearest" for axis in "zyx"]
    expected = ndimage.gaussian_filter(BOXES, sigmas, mode=modes, truncate=6)
    # A corner is three edges.
    assert np.abs(of_file(tmp_path, BOXES, tile=tile, blur=blur) - expected).max() < 3 * 0.02


@pytest.mark.parametrize("sigma", [0.3, 0.5, 0.6, 0.7, 0.8, 1, 1.5, 2.2, 4, 16, 40])
def test_the_profile_of_an_edge_is_within_its_bound(tmp_path, sigma):
    edge = np.repeat(np.float32([0, 1]), 200).reshape(1, 1, -1)
    blurred = of_file(tmp_path, edge, tile=False, blur=sigma / 400)
    assert np.abs(blurred - ndimage.gaussian_filter1d(edge, sigma, mode="nearest")).max() < 0.02
    assert blurred[0, 0, 0] == 0 and blurred[0, 0, -1] == 1


def outline_of(voxels, axes, tile):
    """Every place, in widths, where a line of voxels crosses 0.5."""
    shape, points = np.array(voxels.shape), []
    for axis in axes:
        after = np.roll(voxels, -1, axis)
        index = np.argwhere((voxels > 0.5) != (after > 0.5))
        index = index if tile else index[index[:, axis] < shape[axis] - 1]
        here, there = voxels[tuple(index.T)], after[tuple(index.T)]
        points.append((index + np.outer((0.5 - here) / (there - here), np.eye(3)[axis])) / shape)
    return np.concatenate(points)


@pytest.mark.parametrize("tile", [True, False])
@pytest.mark.parametrize("axes", ["xyz", "xy", "z"])
def test_distance_is_that_to_the_nearest_place_on_the_outline(tmp_path, tile, axes):
    voxels = bake(tmp_path, NOISE | {"tile": tile})
    used = ["zyx".index(axis) for axis in axes]
    apart = np.where(np.isin(range(3), used), 1, 1000)  # so that the other axes are out of range
    tree = spatial.cKDTree(outline_of(voxels, used, tile) * apart, boxsize=apart if tile else None)
    nearest = tree.query(np.moveaxis(np.indices(voxels.shape), 0, -1) / voxels.shape * apart)[0]
    expected = 0.5 + 0.5 * np.where(voxels > 0.5, 1, -1) * np.minimum(nearest / 0.2, 1)
    result = of_file(tmp_path, voxels, tile=tile, distance={"range": 0.2, "axes": axes})
    misses = np.abs(result - expected) * 2 * 0.2 * min(SIZE)  # in the largest voxels
    # The transform knows a crossing in the next line only where that lies along an earlier axis.
    assert misses.max() < (1 if len(axes) > 1 else 1e-4) and misses.mean() < 0.05


@pytest.mark.parametrize("tile", [True, False])
def test_distance_is_scipys_to_within_half_a_voxel(tmp_path, tile):
    inside = bake(tmp_path, NOISE | {"size": 40, "tile": tile}) > 0.6
    padded = np.pad(inside, 20, "wrap") if tile else inside
    voxels = ndimage.distance_transform_edt(padded) - ndimage.distance_transform_edt(~padded)
    voxels = (voxels[20:-20, 20:-20, 20:-20] if tile else voxels) - np.where(inside, 0.5, -0.5)
    result = (of_file(tmp_path, inside.astype("f4"), tile=tile, distance=0.25) - 0.5) * 2 * 10
    assert np.abs(result - np.clip(voxels, -10, 10)).max() <= 0.5


def test_a_field_without_an_outline_is_out_of_range(tmp_path):
    assert (bake(tmp_path, {"size": 5, "formula": "0.7", "distance": 0.1}) == 1).all()
    assert (bake(tmp_path, {"size": 5, "formula": "0.2", "distance": 0.1}) == 0).all()


@pytest.mark.parametrize("green, sign", [("down", 1), ("up", -1)])
def test_a_flow_has_no_divergence(tmp_path, green, sign):
    flow = bake(tmp_path, NOISE | {"vector": "flow", "green": green}, format="rg32f").astype(float)

    def slope(values, axis):
        return (np.roll(values, -1, axis) - np.roll(values, 1, axis)) * values.shape[axis] / 2

    field = bake(tmp_path, NOISE).astype(float)
    curl = np.stack([slope(field, 1), -sign * slope(field, 2)], -1)
    np.testing.assert_allclose(flow, curl / np.abs(curl).max(), atol=1e-5)
    assert np.abs(flow).max() == 1
    assert np.abs(slope(flow[..., 0], 2) + sign * slope(flow[..., 1], 1)).max() < 1e-3


def test_flipping_a_flow_keeps_what_green_means(tmp_path):
    preset = NOISE | {"vector": "flow"}
    flipped = bake(tmp_path, preset, "--flip-y", format="rg32f")
    np.testing.assert_array_equal(flipped, bake(tmp_path, preset, format="rg32f")[:, ::-1])


def test_a_normal_takes_its_height_in_alpha_or_fits_two_channels(tmp_path):
    height = {"size": SIZE, "seed": 4, "fields": {"height": {"noise": "perlin"}}, "use": "height"}
    normal = bake(tmp_path, height | {"vector": "normal"}, format="rgba32f")
    for alpha in ("v", "height"):
        both = bake(tmp_path, height | {"vector": "normal", "alpha": alpha}, format="rgba32f")
        np.testing.assert_array_equal(both, np.concatenate([normal[..., :3], bake(tmp_path, height)[..., None]], -1))
    np.testing.assert_array_equal(bake(tmp_path, height | {"vector": "normal"}, format="rg32f"), normal[..., :2])


def test_alpha_and_intensity_multiply_a_ramp(tmp_path):
    ramp = NOISE | {"colors": [[0, "#10305080"], [1, "#ff8020"]], "tile": False}
    plain = bake(tmp_path, ramp, format="rgba32f")
    result = bake(tmp_path, ramp | {"alpha": "x", "intensity": "8 * v"}, format="rgba32f")
    field = bake(tmp_path, NOISE | {"tile": False})[..., None]
    np.testing.assert_allclose(result[..., 3], plain[..., 3] * (np.arange(70) + 0.5) / 70, atol=1e-6)
    np.testing.assert_allclose(decode(result[..., :3]), decode(plain[..., :3]) * 8 * field, rtol=1e-4, atol=1e-6)
    assert "rgba16f" in run("info", write_json(tmp_path / "hdr.json", ramp | {"intensity": 4})).stdout
