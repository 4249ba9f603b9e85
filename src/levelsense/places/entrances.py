"""The way into a level, which seldom has a name."""

import re

import numpy as np

from levelsense.catalog.how import How
from levelsense.errors import ArgumentError
from levelsense.gsdl.values import encode
from levelsense.level.revision import Revision
from levelsense.places.called import is_plainly_called, objects_called
from levelsense.places.measured import of_empty_space
from levelsense.places.place import Place
from levelsense.places.remarks import remark
from levelsense.places.traces import names_a_site
from levelsense.scene.frame import compass_point

_WAY_IN = re.compile(r"(?:(?:main|front) )?(?:entrance|entry(?:way)?|exit)|way (?:in|out)", re.I)
_MOST = 4


def as_entrance(level: Revision, text: str) -> Place | None:
    """The one opening to the outside. A gate may stand anywhere, so it is never taken for that."""
    if not _WAY_IN.fullmatch(text) or is_plainly_called(level, text) or names_a_site(level, text):
        return None
    openings, is_complete = _outer_openings(level)
    if len(openings) == 1 and is_complete:
        (handle,) = openings
        remark(f"{text!r} is taken as {handle}, the only doorway to the outside")
        return of_empty_space(level, handle)
    none = "" if openings else ", and no doorway to the outside was found"
    raise ArgumentError(f"nothing is called {text!r}{none}. Give {starts_offered(level)}")


def starts_offered(level: Revision) -> str:
    """Where a walk through the level may begin."""
    scene, openings = level.scene, _outer_openings(level)[0]
    starts = [scene.sites.handles.handle(each) for each in scene.fixtures_in(None, "player_start")]
    for word in "player", "character":
        called = objects_called(level, word).things
        starts += map(scene.objects.handles.handle, called.rows[called.ways == How.NAME][:_MOST])
    offers = {
        "a doorway to the outside": [f"{handle} ({how})" for handle, how in openings.items()],
        "a player start or character": [*map(encode, dict.fromkeys(starts))],
    }
    told = [
        f"{sort}: {', '.join(names[:_MOST])}{', ...' * (len(names) > _MOST)}; or "
        for sort, names in offers.items()
        if names
    ]
    return f"{''.join(told)}a room or a point x,y,z"


def _outer_openings(level: Revision) -> tuple[dict[str, str], bool]:
    """Handles with a few words each, the passable first; and whether all spaces were measured."""
    from levelsense.spatial.space.spaces import spaces_of

    spaces, unmeasured = spaces_of(level).within(None)
    found = [(s.site, each) for s in spaces for each in s.openings if each.kind == "entrance"]
    return {
        site.handle(each.kind, each.middle, each.width): (
            f"at {','.join(f'{value:.0f}' for value in np.round(each.middle[:2]) + 0.0)}, "
            f"faces {compass_point(each.outward)}{', impassable' * bool(each.obstacle)}"
        )
        for site, each in sorted(found, key=lambda pair: bool(pair[1].obstacle))
    }, not unmeasured
