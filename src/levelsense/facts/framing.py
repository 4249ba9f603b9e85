"""Facts about how well a camera shows its target."""

from msgspec import Struct, structs

from levelsense.arrays import Point, to_point
from levelsense.facts.camera import NativeCamera, native_camera
from levelsense.facts.things import heading_and_pitch
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place
from levelsense.view.framing.shot import Shot

_MOST_BLOCKERS = 5
_LEAST_SHARE = 0.01


class Blocker(Struct, kw_only=True):
    handle: str
    name: str
    share: float  # of the target that it hides


class Framed(Struct, kw_only=True):
    target: str
    shows: str | None  # of a finding, the object or the spot of its worst event
    verdict: str
    failed: bool
    unmet: list[str]  # free_space, in_room, whole, visible, front, coverage
    coverage: float
    visible: float
    margin: float | None
    on_screen: float
    front_angle: float | None
    front_from: str | None
    front_faces: str | None  # what stands before its front, where that could not be seen
    room: str | None
    blocked_by: list[str]  # names
    blockers: list[Blocker]
    digits: int  # that the camera's points have


class Viewpoint(Framed, kw_only=True):
    eye: Point
    look_at: Point
    fov: float
    heading: float
    pitch: float
    width: int
    height: int
    native: NativeCamera
    viewport_moved: bool | None = None  # a live editor's
    viewport_note: str | None = None


class SavedView(Struct, kw_only=True):
    """A camera that was remembered. It has no target, so nothing is judged."""

    eye: Point
    look_at: Point
    fov: float
    heading: float
    pitch: float
    width: int
    height: int
    native: NativeCamera
    coverage: None = None
    visible: None = None
    verdict: None = None
    viewport_moved: bool | None = None
    viewport_note: str | None = None


def framed_of(level: Revision, place: Place, shot: Shot) -> Framed:
    handles, faced = level.scene.objects.handles, shot.before_its_front
    blockers = [
        Blocker(handle=handles.handle(row), name=handles.name(row), share=float(share))
        for row, share in list(shot.blockers.items())[:_MOST_BLOCKERS]
        if share >= _LEAST_SHARE
    ]
    names = [each.name for each in blockers]
    if faced is not None and "front" in shot.unmet:
        names.insert(0, handles.name(faced))
    return Framed(
        target=place.handle,
        shows=place.focus.handle if place.focus else None,
        verdict="FAIL" if shot.unmet else "PASS",
        failed=bool(shot.unmet),
        unmet=shot.unmet,
        coverage=shot.coverage,
        visible=shot.visible,
        margin=shot.margin,
        on_screen=shot.on_screen,
        front_angle=shot.front_angle,
        front_from=shot.front_from,
        front_faces=None if faced is None else handles.handle(faced),
        room=shot.room,
        blocked_by=list(dict.fromkeys(names)),
        blockers=blockers,
        digits=shot.digits,
    )


def viewpoint_of(level: Revision, place: Place, shot: Shot) -> Viewpoint:
    camera = shot.camera
    heading, pitch = heading_and_pitch(camera.look_at - camera.eye)
    return Viewpoint(
        **structs.asdict(framed_of(level, place, shot)),
        eye=to_point(camera.eye),
        look_at=to_point(camera.look_at),
        fov=float(camera.fov),
        heading=heading,
        pitch=pitch,
        width=camera.width,
        height=camera.height,
        native=native_camera(level.scene.frame, camera),
    )
