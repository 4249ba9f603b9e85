from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, TypeAlias

from msgspec import Meta

from levelsense.facts.front import front_of
from levelsense.facts.region import CHANNELS_AT, Description, describe
from levelsense.facts.things import FixtureDetail, ObjectDetail, fixture_detail, object_detail
from levelsense.gsdl.budget import DEFAULT_BUDGET
from levelsense.gsdl.document import Document
from levelsense.level.descriptions import descriptions_of
from levelsense.level.revision import Revision
from levelsense.phrasing.openings import phrase_openings
from levelsense.phrasing.paging import Request
from levelsense.phrasing.region import phrase_region
from levelsense.phrasing.things import phrase_fixture, phrase_object
from levelsense.places.resolve import resolve, resolve_region
from levelsense.scene.frame import compass_point
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.tools.arguments import Characters, Page
from levelsense.tools.declaration import tool

if TYPE_CHECKING:
    from levelsense.facts.openings import FoundOpenings

Expansion: TypeAlias = "ObjectDetail | FixtureDetail | Description | FoundOpenings"


def _phrase(facts: Expansion, request: Request) -> Iterator[Document]:
    if isinstance(facts, ObjectDetail):
        return phrase_object(facts, request)
    if isinstance(facts, FixtureDetail):
        return phrase_fixture(facts, request)
    if isinstance(facts, Description):
        return phrase_region(facts, request)
    return phrase_openings(facts, request)


@tool(_phrase)
def expand(
    level: Revision,
    handle: Annotated[str, Meta(description="A name from a reply.")],
    lod: Annotated[
        int | None,
        Meta(description="For a set. 0: objects. 1: layout. 2: assets.", ge=0, le=3),
    ] = None,
    budget: Characters = DEFAULT_BUDGET,
    page: Page = 1,
) -> Expansion:
    """A set's members or an object's place, size, facing, asset, materials, engine id."""
    place = resolve(level, handle)
    if place.object is not None:
        detail = object_detail(level.scene, place.object, descriptions_of(level))
        if front := front_of(level, place.object):
            detail.faces, detail.front_from = compass_point(front[0]), front[1]
        return detail
    if place.fixture is not None:
        return fixture_detail(level.scene, place.fixture)
    if place.beside and not place.handle.startswith(("stairs", "ramp")):
        from levelsense.facts.openings import find_openings

        return find_openings(level, place)
    if place.members is None:
        place = resolve_region(level, handle)
    if lod is None:
        lod = 2 if place.handle == WHOLE_LEVEL else 0
    return describe(level, place, lod, CHANNELS_AT[lod])
