"""sRGB and linear light, by the formulas of IEC 61966-2-1."""

import numpy as np


def decode(values):
    return np.where(values <= 0.04045, values / 12.92, ((np.maximum(values, 0) + 0.055) / 1.055) ** 2.4)


def encode(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055)


def unit(voxels):
    """Stored samples as doubles, with 8 and 16 bits from 0 to 1."""
    return voxels / np.iinfo(voxels.dtype).max if voxels.dtype.kind == "u" else voxels.astype("f8")
