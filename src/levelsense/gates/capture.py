"""The capture gate: does a picture really show its target, and how does it stand out there?"""

import numpy as np
from PIL.Image import Image

from levelsense.arrays import Array, to_point
from levelsense.errors import LevelsenseError
from levelsense.facts.verdicts import Measured
from levelsense.facts.viewpoints import aim_from
from levelsense.gates.claims import Claim
from levelsense.gates.outcome import Outcome, UndecidedError
from levelsense.gates.relations import objects_of
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place, has_heading
from levelsense.spatial.bodies import bodies_of
from levelsense.srgb import LUMINANCE, to_linear
from levelsense.view.camera import Camera
from levelsense.view.captures import save_capture
from levelsense.view.framing.figures import Things
from levelsense.view.framing.measure import measured as measured_shot
from levelsense.view.framing.search import SIZE, frame
from levelsense.view.framing.shot import LEAST_VISIBLE, places_in_frame
from levelsense.view.framing.subject import Subject
from levelsense.view.mask import cast_mask
from levelsense.view.shading import shade

_LEAST_ON_SCREEN = 0.9
_LEAST_COVERAGE = 0.005  # of the frame: about 30 pixels square
_AROUND = 0.5  # of the target's box, on each side, is its surroundings
_FEWEST_PIXELS = 25
_THRESHOLD = (
    f"{_LEAST_ON_SCREEN:.0%} of it is in the frame, {LEAST_VISIBLE:.0%} of that is not hidden, and "
    f"its box covers {_LEAST_COVERAGE:.1%} of the frame"
)


def camera_for(level: Revision, claim: Claim, subject: Place) -> Camera:
    """The one that the claim names, or else the best that there is."""
    if not claim.other:
        return frame(level, subject).camera
    aim = claim.aim or (None if has_heading(level, claim.other) else subject.handle)
    return aim_from(level, claim.other, aim, None, SIZE).camera


def in_view(level: Revision, claim: Claim, subject: Place) -> Outcome:
    camera = camera_for(level, claim, subject)
    if claim.is_denied:
        pixels = int(pixels_of(level, camera, subject).sum())
        shown = shown_by(level, camera, subject, is_ours=False).measured  # also through glass
        return Outcome(
            bool(pixels or shown.get("visible_share")), {"pixels": pixels}, "some of it shows"
        )
    return shown_by(level, camera, subject, is_ours=not claim.other)


def shown_by(level: Revision, camera: Camera, subject: Place, *, is_ours: bool) -> Outcome:
    bodies, handles = bodies_of(level), level.scene.objects.handles
    things = Things(bodies, objects_of(subject))
    shot = measured_shot(bodies, Subject(things), camera, 3)
    on_screen = float(
        (np.abs(places_in_frame(camera, things.spots) - 0.5) <= 0.5).all(axis=1).mean()
    )
    hiders = [handles.handle(row) for row, share in shot.blockers.items() if share >= 0.02][:3]
    measured: Measured = {"on_screen_share": on_screen}
    if on_screen:
        measured |= {
            "visible_share": shot.visible,
            "frame_share": shot.coverage,
            "blocked_by": hiders,
        }
    if is_ours:
        measured |= {"eye": to_point(camera.eye), "look_at": to_point(camera.look_at)}
    if on_screen < _LEAST_ON_SCREEN:
        fault = f"it is {'partly ' * (on_screen > 0)}out of the frame"
    elif shot.coverage < _LEAST_COVERAGE:
        fault = "it is too small in the frame"
    elif shot.visible < LEAST_VISIBLE:
        fault = f"it is hidden by {', '.join(hiders) or 'other things'}"
    else:
        return Outcome(True, measured, _THRESHOLD)
    cure = "no camera shows it, so move it or them" if is_ours else "fly_to gives a camera for it"
    return Outcome(False, measured, _THRESHOLD, f"{fault}; {cure}")


def lit_picture(level: Revision, camera: Camera) -> Image:
    """A live editor's own, since ours would say nothing of its lighting."""
    if not level.editor:
        return shade(level, cast_mask(level, camera))
    try:
        return level.editor.capture(
            camera.eye, camera.look_at, camera.fov, camera.width, camera.height
        )
    except LevelsenseError as error:
        raise UndecidedError(f"the editor gave no picture: {error}") from error


def pixels_of(level: Revision, camera: Camera, subject: Place) -> Array:
    """Whether it owns each pixel (height, width)."""
    owners = cast_mask(level, camera).owners
    return np.isin(owners, objects_of(subject)).reshape(camera.height, camera.width)


def luminance(level: Revision, claim: Claim, subject: Place) -> Outcome:
    assert claim.range
    camera = camera_for(level, claim, subject)
    if not (seen := shown_by(level, camera, subject, is_ours=not claim.other)).holds:
        if claim.is_denied:
            raise UndecidedError(seen.change)
        return seen
    figure = pixels_of(level, camera, subject)
    around = np.zeros_like(figure)
    if figure.sum() >= _FEWEST_PIXELS:
        low, high = np.percentile(np.nonzero(figure), (0, 100), axis=1)
        (top, left), (bottom, right) = (
            np.rint([low - _AROUND * (high - low), high + _AROUND * (high - low) + 1])
            .clip(0)
            .astype(int)
        )
        around[top:bottom, left:right] = True
    if (around := around & ~figure).sum() < _FEWEST_PIXELS:
        raise UndecidedError("it owns too few pixels, or too nearly all of them; move the camera")
    picture = lit_picture(level, camera)
    light = to_linear(np.arange(256) / 255)[np.asarray(picture)] @ LUMINANCE
    ratio = float(light[figure].mean() / max(light[around].mean(), 1e-4))
    measured: Measured = {
        "luminance_ratio": ratio,
        "lit_by": "editor" if level.editor else "levelsense",
    }
    threshold = f"{claim.range.said('')} times the mean luminance round it"
    miss = claim.range.miss(ratio)
    own, other = ("lighter", "darker")[:: 1 if miss > 0 else -1]
    change = f"make it {own}, or what is round it {other}"
    return Outcome(not miss, measured, threshold, change, image=str(save_capture(picture)))
