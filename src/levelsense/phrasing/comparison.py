"""Two things side by side: the differences first, and what is alike in one line."""

from collections.abc import Iterator

from levelsense.facts.bands import SIMILAR, UNKNOWN, Measure
from levelsense.facts.comparison import AssetPair, Comparison
from levelsense.facts.listing import Listing, check_page
from levelsense.gsdl.budget import DEFAULT_BUDGET, MOST_BYTES
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Class, Names, Number, Portion, Text, Value, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request
from levelsense.phrasing.style import palette_lines

_USUAL_NAMES = 8
_BRIGHTNESS = "brightness is surface colour, and light is how well it is lit, both 0 to 100"


def phrase_comparison(facts: Comparison, request: Request) -> Iterator[Document]:
    check_page(request.page, 1)
    legend = [say("A", "is", facts.a[:200]), say("B", "is", facts.b[:200])]
    if facts.shared:
        legend.append(say("A", "overlaps", "B", fields(objects=Number(facts.shared))))
    known = {name: each for name, each in facts.measures.items() if each.band != UNKNOWN}
    rule = say("A", "rule", Text(f"bands say what A is against B; {_BRIGHTNESS}"))
    unknown = [
        say("A", "none", Names(tuple(names)), Text("cannot be measured in both"))
        for names in [[name for name in facts.measures if name not in known]]
        if names
    ]
    every = [_line(name, each) for name, each in known.items() if each.a or each.b]
    looks = [
        line
        for side, style in zip("AB", facts.styles or (), strict=False)
        for line in palette_lines(side, style, 4)[: 2 - (facts.kind == "objects")]
    ]
    more: list[Line] = []
    if request.budget.characters > DEFAULT_BUDGET:
        for most in 150, 75, 30:
            yield Document([*legend, *every, *unknown, *_holdings(facts, most), *looks, rule])
    elif max(len(facts.only_a), len(facts.only_b)) > _USUAL_NAMES:
        more = [say("A", "next", Text(f"the same call with budget={MOST_BYTES} names more"))]
    yield Document(
        [*legend, *every, *unknown, *_holdings(facts, _USUAL_NAMES), *looks, rule, *more]
    )
    differing = [_line(name, each) for name, each in known.items() if each.band != SIMILAR]
    alike = Names(tuple(name for name, each in known.items() if each.band == SIMILAR))
    rest = [say("A", "compared", alike, Class(SIMILAR))] if alike.names else []
    yield Document([*legend, *differing, *rest, *_holdings(facts, 3), rule])
    for count in reversed(range(len(differing) + 1)):
        cut = say("A", "cut", Portion(count, len(known)), Text("over the budget"))
        yield Document([*differing[:count], cut])


def _number(value: float | None, unit: str) -> Number:
    if isinstance(value, int):
        return Number(value)
    if unit in ("m", "°"):
        return measures.length(value or 0) if unit == "m" else measures.degrees(value or 0)
    return measures.significant(value or 0, 2, unit, most_digits=6)


def _line(name: str, measure: Measure) -> Line:
    unit = measure.unit.replace("m³", "")  # GSDL has no cubic metre
    values = fields(a=_number(measure.a, unit), b=_number(measure.b, unit))
    name = f"{name}_m3" if unit != measure.unit else name
    return say("A", "compared", name, values, Text(measure.band))


def _holdings(facts: Comparison, most: int) -> list[Line]:
    if facts.assets and facts.materials:
        return [
            line
            for side, asset, worn in zip("AB", facts.assets, facts.materials, strict=True)
            for line in [
                say(side, "asset", asset),
                *([say(side, "materials", *_some(worn, most))] if worn else []),
            ]
        ]
    lists = (
        ("A", facts.only_a, "B has none"),
        ("B", facts.only_b, "A has none"),
        ("A", facts.more_a, "at least twice as many as B"),
        ("B", facts.more_b, "at least twice as many as A"),
    )
    return [_assets(side, listing, words, most) for side, listing, words in lists if len(listing)]


def _some(names: list[str], most: int) -> list[Value | None]:
    return [measures.names(names[:most]), Portion(most, len(names)) if len(names) > most else None]


def _assets(side: str, listing: Listing[AssetPair], words: str, most: int) -> Line:
    held = measures.tally({each.name: max(each.a, each.b) for each in listing.first(most)})
    cut = Portion(most, len(listing)) if len(listing) > most else None
    return say(side, "holds", held, cut, Text(words))
