"""What a shader draws between two frames of a flipbook, in NumPy."""

import numpy as np
from scipy.ndimage import map_coordinates


def shifted(frame, by, tile):
    """The frame at uv + by, where `by` is [y, x, axis] in widths and heights with y down."""
    height, width = frame.shape[:2]
    y, x = np.mgrid[:height, :width]
    places = [y + by[..., 1] * height, x + by[..., 0] * width]
    places = [at if wraps else np.clip(at, 0, side - 1) for at, wraps, side in zip(places, tile[1::-1], frame.shape)]
    return np.stack(
        [map_coordinates(plane, places, order=1, mode="grid-wrap") for plane in np.moveaxis(frame, 2, 0)], 2
    )


def between(frames, motion, index, share, tile):
    after = (index + 1) % len(frames)
    first = shifted(frames[index], -share * motion[index], tile)
    second = shifted(frames[after], (1 - share) * motion[after], tile)
    return (1 - share) * first + share * second


def decoded(stored, scale):
    """From bytes whose green points up."""
    return (stored[..., :2] / 127.5 - 1) * scale * [1, -1]
