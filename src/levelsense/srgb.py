"""Between colours as a screen shows them and as light, both from 0 to 1."""

import numpy as np

from levelsense.arrays import Array

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])  # of linear red, green and blue


def to_linear(shown: Array) -> Array:
    return np.where(shown > 0.04045, ((shown + 0.055) / 1.055) ** 2.4, shown / 12.92)


def to_shown(linear: Array) -> Array:
    return np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
