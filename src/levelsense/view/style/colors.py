"""Linear colours (N, 3) as people speak of them."""

import numpy as np

from levelsense.arrays import Array
from levelsense.srgb import LUMINANCE, to_shown

_GREYS = {"black": 14, "dark_grey": 38, "grey": 64, "light_grey": 88, "white": np.inf}  # lightness
_HUES = {
    "red": 14,
    "orange": 42,
    "yellow": 68,
    "green": 160,
    "teal": 195,
    "blue": 255,
    "purple": 315,
}


def lightness_of(luminances: Array | float) -> Array:
    """CIE's, from 0 for black to 100 for white."""
    return np.where(luminances > 0.008856, 116 * np.cbrt(luminances) - 16, 903.3 * luminances)


def brightness_of(colors: Array, weights: Array) -> float:
    return float(lightness_of(weights @ colors @ LUMINANCE))


def saturation_of(colors: Array, weights: Array) -> float:
    """The mean gap between the strongest and the weakest channel on screen, from 0 to 100."""
    return float(100 * weights @ np.ptp(to_shown(colors), axis=1))


def hex_of(color: Array) -> str:
    return "#" + bytes(np.rint(255 * to_shown(color)).astype(np.uint8)).hex()


def names_of(colors: Array) -> Array:
    shown, lightness = to_shown(colors), lightness_of(colors @ LUMINANCE)
    (red, green, blue), value, chroma = shown.T, shown.max(axis=1), np.ptp(shown, axis=1)
    hue = np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)) % 360
    vividness = chroma / np.maximum(value, 1e-9)
    grey, pure = (
        np.select([values < limit for limit in limits.values()], list(limits), "red")
        for values, limits in ((lightness, _GREYS), (hue, _HUES))
    )
    is_warm = (pure == "orange") | (pure == "yellow")
    rules = (
        ((chroma < 0.06) | (vividness < 0.13), grey),
        (is_warm & (vividness < 0.53) & (value >= 0.65), "beige"),
        ((pure == "yellow") & (value < 0.65) & (hue > 50), "olive"),
        (is_warm & ((value < 0.65) | (vividness < 0.75) & (value < 0.8)), "brown"),
        ((pure == "red") & (hue < 180) & (hue > 6) & (vividness < 0.65) & (value < 0.65), "brown"),
        ((hue > 290) & (lightness > 55) | (pure == "red") & (lightness > 65), "pink"),
    )
    return np.select([holds for holds, _ in rules], [name for _, name in rules], pure)
