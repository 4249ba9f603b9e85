"""Which objects are in the level, in which collection, and whether they are drawn.

The level is what a render shows. The eye in the outliner only clears the artist's view.
"""

from itertools import repeat
from typing import Any, NamedTuple

import bpy
import numpy as np

from .columns import column


class Member(NamedTuple):
    thing: Any  # unsafe to touch after a deletion or an undo
    uid: int
    folder: str
    is_hidden: bool
    is_evaluated: bool


def members_of(view_layer: Any) -> dict[str, Member]:
    """By full name, which tells a linked object from a local one."""
    members: dict[str, Member] = {}
    pending = [(view_layer.layer_collection, "", False, False)]
    for layer, folder, is_unrendered, is_disabled in pending:  # grows
        if not layer.exclude:
            found = _within(layer.collection.objects, folder, is_unrendered, is_disabled)
            for name in found.keys() & members.keys():
                found[name] = min(members[name], found[name], key=_absence)
            members |= found
        pending += [
            (
                child,
                f"{folder}/{child.name.replace('/', ' ')}".lstrip("/"),
                is_unrendered or child.collection.hide_render,
                is_disabled or child.collection.hide_viewport,
            )
            for child in layer.children
        ]
    return members


def _within(objects: Any, folder: str, is_unrendered: bool, is_disabled: bool) -> dict[str, Member]:
    """Column by column, since Blender is slow to give one property of one object."""
    things = objects.values()
    names = [each.name_full for each in things] if bpy.data.libraries else objects.keys()
    off = column(objects, "hide_viewport", bool) | is_disabled
    hidden = column(objects, "hide_render", bool) | off | is_unrendered
    uids = column(objects, "session_uid", np.int32).tolist()
    rows = zip(things, uids, repeat(folder), hidden.tolist(), (~off).tolist())
    return dict(zip(names, map(Member._make, rows), strict=True))


def _absence(member: Member) -> tuple[bool, bool]:
    return member.is_hidden, not member.is_evaluated


def census(view_layer: Any) -> bytes:
    """Differs when objects have come or gone. It takes no Python for each."""
    return bytes(column(view_layer.objects, "session_uid", np.int32))
