"""What a live editor is looking at, or has selected."""

import numpy as np

from levelsense.arrays import box_around
from levelsense.errors import ArgumentError
from levelsense.level.revision import Revision
from levelsense.places.place import Place, at_point, of_fixture, of_object, of_set

VIEW, SELECTION = "@view", "@selection"


def in_editor(level: Revision, word: str) -> Place:
    scene, editor = level.scene, level.editor
    if editor is None:
        raise ArgumentError(
            f"{word} needs a live editor, and this level is a file; give a point or a name"
        )
    if word == VIEW:
        return at_point(np.round(editor.camera().eye, 4) + 0.0)
    rows, fixtures = editor.selection()
    if len(rows) == 1:
        return of_object(scene, int(rows[0]))
    if len(rows):
        return of_set(scene, SELECTION, rows)
    if len(fixtures) == 1:
        return of_fixture(scene, int(fixtures[0]))
    if len(fixtures):
        return Place(SELECTION, box_around(np.array([*map(scene.fixture_box, fixtures)])))
    raise ArgumentError("nothing that can be measured is selected in the editor; select something")
