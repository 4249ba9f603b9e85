"""Reads "the 3 tallest trees", "which room is darkest" and "the two closest houses"."""

import re
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array

# The measure that each word ranks by, and whether the most (1) or the least comes first.
MEASURES = {
    word: (measure, sign)
    for measure, most, least in (
        ("height", "tallest", "shortest"),
        ("size", "largest,biggest", "smallest,tiniest"),
        ("length", "longest", ""),
        ("width", "widest", "narrowest"),
        ("elevation", "highest,topmost,uppermost", "lowest,bottommost"),
        ("x", "easternmost,eastmost", "westernmost,westmost"),
        ("y", "northernmost,northmost", "southernmost,southmost"),
        ("light", "brightest,best lit,lightest", "darkest,dimmest,worst lit"),
        ("clutter", "most cluttered,busiest,messiest,most crowded", "emptiest,least cluttered"),
        ("triangles", "most triangles,most detailed", "fewest triangles"),
    )
    for sign, words in ((1, most), (-1, least))
    for word in filter(None, words.split(","))
}
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
TIED = 0.001  # metres, or of the best value; what differs by less is tied with it

_THINNEST = 0.01  # metres, so that flat things rank by their area
_COUNT = rf"(?:(?:top )?(?P<count>[1-9]\d{{0,2}}|{'|'.join(NUMBERS)}) )?"
_ASKING = r"(?:(?:find|list|show|me|which|what(?:'s)?|where(?:'s)?|how \w+|apart|is|are|the) )*"
_OF = r"(?:(?:ones? )?of (?:all )?(?:the )?)?"
_WORD = rf"(?P<word>{'|'.join(MEASURES)})"
_CLOSEST = r"(?P<word>closest|nearest)"
_MUTUALLY = r"(?:together|to (?:each other|one another))"
_POLYGONS = r"(?:triangles?|tris?|poly(?:gon)?s?)(?: ?counts?)?"
_COSTLY = (
    rf"(?:(?P<least>fewest|least|lowest)|most|highest|largest|biggest)[ -]{_POLYGONS}"
    r"|heaviest|most (?:detailed|complex)"
)
_BY_TRIANGLES = [
    re.compile(_ASKING + form, re.IGNORECASE)
    for form in (
        rf"{_COUNT}(?:{_COSTLY})(?: {_OF}(?P<what>.+))?",
        rf"{_COUNT}(?:(?P<what>.+?) )??(?:with|by|has|have|uses?|costs?|is|are) (?:the )?"
        rf"(?:{_COSTLY}|(?<=by ){_POLYGONS})",
    )
]
_ANY_MESH = re.compile(r"^(?:mesh(?:es)?|(?:prop|asset|model)s?)(?= |$)", re.IGNORECASE)
_FORMS = [
    re.compile(_ASKING + form, re.IGNORECASE)
    for form in (
        rf"{_COUNT}{_OF}(?P<what>.+?) (?:is|are) (?:the )?{_WORD}",
        rf"{_COUNT}{_WORD}(?: {_OF}(?P<what>.+))?",
        rf"{_CLOSEST} (?:pairs? of|two|2) (?P<what>(?:(?! (?:to|from) ).)+)",
        rf"(?:two|2) {_CLOSEST} (?P<what>(?:(?! (?:to|from) ).)+)",
        rf"(?:two |2 )?(?P<what>.+?) (?:are )?{_CLOSEST} {_MUTUALLY}",
    )
]


class Superlative(NamedTuple):
    word: str
    what: str  # which may hold a relation
    limit: int | None = None

    @property
    def is_of_pairs(self) -> bool:
        return self.word not in MEASURES

    @property
    def is_of_triangles(self) -> bool:
        return not self.is_of_pairs and MEASURES[self.word][0] == "triangles"

    @property
    def sign(self) -> int:
        return -1 if self.is_of_pairs else MEASURES[self.word][1]


class BoxMeasure(NamedTuple):
    name: str
    unit: str
    rule: str
    values: Array


def box_measure(asked: Superlative, boxes: Array, sizes: Array) -> BoxMeasure | None:
    """None where boxes do not tell, as of the darkest."""
    match MEASURES[asked.word]:
        case "height", _:
            return BoxMeasure("height", "m", "from its lowest point to its highest", sizes[:, 2])
        case "size", _:
            volumes = np.maximum(sizes, _THINNEST).prod(axis=1)
            return BoxMeasure("volume", "m³", "of its box, turned with it", volumes)
        case (("length" | "width") as name, _):
            return BoxMeasure(name, "m", "its longer level side", sizes[:, :2].max(axis=1))
        case "elevation", 1:
            return BoxMeasure("top_z", "m", "its highest point; tallest is by size", boxes[:, 1, 2])
        case "elevation", _:
            bases = boxes[:, 0, 2]
            return BoxMeasure("base_z", "m", "its lowest point; shortest is by size", bases)
        case (("x" | "y") as name, _):
            return BoxMeasure(
                name, "m", "of its centre", boxes[:, :, "xy".index(name)].mean(axis=1)
            )
    return None


def superlative_in(text: str) -> Superlative | None:
    text = " ".join(text.split()).rstrip("?.")
    for form in _BY_TRIANGLES:
        if found := form.fullmatch(text):
            what = _ANY_MESH.sub("*", found["what"] or "*")
            most = "most detailed" if re.search("detailed|complex", text) else "most triangles"
            word = "fewest triangles" if found["least"] else most
            return Superlative(word, what, _count_in(found))
    for form in _FORMS:
        if found := form.fullmatch(text):
            return Superlative(found["word"].casefold(), found["what"] or "*", _count_in(found))
    return None


def _count_in(found: re.Match[str]) -> int | None:
    said = (found.groupdict().get("count") or "").casefold()
    return NUMBERS.index(said) + 1 if said in NUMBERS else int(said or 0) or None
