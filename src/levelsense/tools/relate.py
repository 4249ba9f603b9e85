from typing import Annotated

from msgspec import Meta

from levelsense.errors import ArgumentError
from levelsense.facts.relation import Relation, relation_between
from levelsense.level.revision import Revision
from levelsense.phrasing.relation import phrase_relation
from levelsense.places.remarks import remark
from levelsense.places.resolve import Place, resolve
from levelsense.places.sets import is_compact_from, together
from levelsense.tools.declaration import tool


@tool(phrase_relation)
def relate(
    level: Revision,
    a: Annotated[str, Meta(description="Name or x,y,z.")],
    b: Annotated[str, Meta(description="Another.")],
) -> Relation:
    """What a is to b: distance, direction, height; on, inside, beside, facing, touching; whether
    a sees b, and what blocks it."""
    places, faults = list[Place | None](), dict[int, str]()
    for at, text in enumerate((a, b)):  # both, so that one more call is enough
        try:
            places.append(resolve(level, text))
        except ArgumentError as error:
            places.append(together(level, text))
            faults[at] = str(error)
    first, second = places
    if first and second:
        pair = first, second
        if all(is_compact_from(pair[at], pair[1 - at]) for at in faults):
            if faults:
                remark("distance is to the nearest")
            return relation_between(level, first, second)
    sentences = ". Also, ".join(dict.fromkeys(faults.values())).split(". ")
    raise ArgumentError(". ".join(reversed(dict.fromkeys(reversed(sentences)))))
