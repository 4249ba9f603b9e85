"""How a place looks, a line for each side of it."""

from levelsense.facts.style import Finish, Style
from levelsense.gsdl.document import Comment, Line, say
from levelsense.gsdl.values import Class, Fields, Number, Tally, Text, Value, fields
from levelsense.phrasing import measures
from levelsense.scene.handles import shown

_SAMPLED = {"surfaces": "its objects' surfaces", "view": "what is seen from within"}


def style_lines(subject: str, style: Style, most: int) -> list[Line]:
    def graded(name: str, details: Fields) -> list[Line]:
        band = style.bands.get(name)
        return [say(subject, "style", name, Class(band), details)] if band else []

    clutter = measures.significant(style.clutter or 0, 2, "/m²")
    lines: list[Line] = [
        Comment(f"-- style: colours of {_SAMPLED[style.sampled]}, unlit; scales of 0 to 100 --"),
        *palette_lines(subject, style, max(most, 2)),
        *graded("brightness", fields(value=Number(style.brightness or 0), of="colours")),
        *graded("saturation", fields(value=Number(style.saturation or 0))),
        *graded(
            "light",
            fields(
                value=Number(style.light or 0, is_estimate=True),
                on="floor",
                open_sky=_percent(style.sky),
                lamplit=_percent(style.lamplit),
            ),
        ),
        *graded("clutter", fields(props=Number(style.props or 0), density=clutter)),
        *graded("cover", fields(share=_percent(style.cover), plants=_percent(style.plant_cover))),
    ]
    if style.ground and most:
        lines += palette_lines(subject, style.ground, most // 2 + 1, "ground_")
    return lines + [say(subject, "none", Text(words)) for words in _unmeasured(style)]


def palette_lines(subject: str, finish: Finish, most: int, prefix: str = "") -> list[Line]:
    palette = finish.palette[:most]
    shares = Tally({each.name: _percent(each.share) for each in palette})
    codes: dict[str, Value] = {each.name: Text(each.hex) for each in palette}
    worn = Tally({shown(each.name): _percent(each.share) for each in finish.materials[:most]})
    lines: list[Line] = []
    if palette:
        lines.append(say(subject, "style", f"{prefix}palette", shares, Fields(codes)))
    if worn.amounts:
        lines.append(say(subject, "style", f"{prefix}materials", worn))
    return lines


def _unmeasured(style: Style) -> list[str]:
    if not style.materials and style.light is None:
        return ["no surface is here"]
    reasons = {
        "no colours: their textures cannot be decoded": style.materials and not style.palette,
        "no light level: there is no floor here": style.light is None,
        "no clutter or cover: it is one merged mesh, or has no plan": style.cover is None,
    }
    return [words for words, holds in reasons.items() if holds]


def _percent(share: float | None) -> Number:
    return Number(100 * (share or 0), int(0 < (share or 0) < 0.01), "%")
