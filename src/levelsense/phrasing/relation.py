"""How one thing stands to another."""

from collections.abc import Iterator

from levelsense.facts.front import GUESSED
from levelsense.facts.relation import Relation
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Class, Fields, Names, Number, Portion, Text, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request

_TOPOLOGIES = {
    "DC": "apart",
    "EC": "touching",
    "PO": "partly in it",
    "EQ": "in the very same place",
    "TPP": "within it, and touching",
    "NTPP": "within it",
    "TPPi": "around it, and touching",
    "NTPPi": "around it",
}


def phrase_relation(relation: Relation, request: Request) -> Iterator[Document]:
    a, b = relation.a, relation.b
    verdict = fields(
        to=b,
        meaning=Text(_TOPOLOGIES[relation.topology]) if relation.topology != "DC" else None,
        overlap=None if relation.overlap is None else measures.length(relation.overlap),
        parted_by=relation.parted_by,
    )
    held = (
        Names(tuple(relation.relations))
        if relation.relations or relation.topology != "DC"
        else Class("apart")
    )
    guess = Text(GUESSED) if relation.front_from == "convention" else None
    part_a, part_b = relation.closest_parts
    lines: list[Line] = [
        say(a, "relation", held, verdict),
        say(
            a,
            "distance",
            measures.length(relation.distance),
            fields(
                at=measures.point(relation.closest_points[0]),
                to=measures.point(relation.closest_points[1])
                if relation.distance >= 0.005
                else None,
                part=part_a if part_a != a else None,
                to_part=part_b if part_b != b else None,
            ),
        ),
        say(a, "direction", relation.direction or "plumb", _offset(relation), guess),
        say(a, "sight", Class("sees" if relation.visible else "cannot_see"), b, _sight(relation)),
    ]
    if "above" in relation.relations and not relation.clears_top:
        lines.insert(1, _tops(relation))
    if relation.touch_within and 0 < relation.distance <= 2 * relation.beside_within:
        reaches = fields(
            touch=measures.length(relation.touch_within),
            beside=measures.length(relation.beside_within),
        )
        lines.append(say(a, "rule", reaches))
    for kept in range(len(lines), 0, -1):
        cut = [say(a, "cut", Portion(kept, len(lines)), Text("lines"))] * (kept < len(lines))
        yield Document([*lines[:kept], *cut])


def _tops(relation: Relation) -> Line:
    lower, count = relation.tops_below or (0, 0)
    words = "above the part under it, but not clear of its top"
    words += f"; {lower} of the {count} are wholly lower than that" * bool(lower)
    rise = fields(top_up=measures.length(relation.top_difference))
    return say(relation.a, "relation", Text(words), rise)


def _offset(relation: Relation) -> Fields:
    angle = relation.facing_angle
    return fields(
        of=relation.b,
        centres_apart=measures.length(relation.centre_distance),
        centre_up=measures.length(relation.height_difference),
        base_up=measures.length(relation.base_difference),
        off_its_front=None
        if angle is None
        else Number(angle, 0, "°", relation.front_from != "shape"),
    )


def _sight(relation: Relation) -> Fields:
    is_a_peek = relation.head_share < relation.visible_share / 2
    return fields(
        share=Number(100 * relation.visible_share, 0, "%", is_estimate=True),
        from_its_head=Number(100 * relation.head_share, 0, "%", True) if is_a_peek else None,
        blocked_by=Names(tuple(relation.blocked_by)) if relation.blocked_by else None,
    )
