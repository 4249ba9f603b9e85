"""Takes a live editor's viewport to a view of a target."""

from levelsense.arrays import Array, to_point
from levelsense.bridge.editor import Editor
from levelsense.bridge.link import EditorError
from levelsense.facts.camera import native_camera
from levelsense.facts.framing import SavedView, Viewpoint, viewpoint_of
from levelsense.facts.things import heading_and_pitch
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place
from levelsense.view.camera import Camera
from levelsense.view.framing.search import SIZE, frame

_SAME_PLACE, _SAME_FOV = 0.01, 0.5  # metres, degrees


def fly(level: Revision, editor: Editor, place: Place) -> Viewpoint:
    """Where the viewport cannot be moved, the view is still given, with the reason."""
    try:
        _check_answers(level)
        return _flown(level, editor, place)
    except EditorError as error:
        viewpoint = viewpoint_of(level, place, frame(level, place))
        viewpoint.viewport_moved, viewpoint.viewport_note = False, str(error)
        return viewpoint


def fly_back(level: Revision, eye: Array, look_at: Array, fov: float) -> SavedView:
    heading, pitch = heading_and_pitch(look_at - eye)
    view = SavedView(
        eye=to_point(eye),
        look_at=to_point(look_at),
        fov=fov,
        heading=heading,
        pitch=pitch,
        width=SIZE[0],
        height=SIZE[1],
        native=native_camera(level.scene.frame, Camera.looking(eye, look_at, fov, *SIZE)),
    )
    if level.editor:
        try:
            _check_answers(level)
            _move(level.editor, eye, look_at, fov)
            view.viewport_moved = True
        except EditorError as error:
            view.viewport_moved, view.viewport_note = False, str(error)
    return view


def _check_answers(level: Revision) -> None:
    if level.staleness:
        raise EditorError("the editor does not answer")


def _move(editor: Editor, eye: Array, look_at: Array, fov: float | None) -> None:
    after = editor.set_camera(eye, look_at, fov)
    if abs(eye - after.eye).max() > _SAME_PLACE or after.is_orthographic:
        raise EditorError("the viewport did not follow; unlock it, and switch it to perspective")


def _flown(level: Revision, editor: Editor, place: Place) -> Viewpoint:
    """The verdict is about what the user then sees, so it is for the viewport's shape and lens."""
    before = editor.camera()
    width, height = before.size or SIZE
    size = SIZE[0], min(max(round(SIZE[0] * height / max(width, 1)), 64), 2 * SIZE[0])
    shot, note, fov = frame(level, place, *size, before.fov), None, None
    if not before.fov_is_known:
        note = f"the editor does not tell its fov, so {before.fov:g}° is assumed"
    elif shot.unmet and not (other := frame(level, place, *size)).unmet:
        camera, fov = other.camera, before.fov  # put back, if the editor takes another than asked
        if (
            abs(editor.set_camera(camera.eye, camera.look_at, camera.fov).fov - camera.fov)
            < _SAME_FOV
        ):
            shot, note, fov = other, f"its fov was changed from {before.fov:.0f}°", None
    _move(editor, shot.camera.eye, shot.camera.look_at, fov)
    viewpoint = viewpoint_of(level, place, shot)
    viewpoint.viewport_moved, viewpoint.viewport_note = True, note
    return viewpoint
