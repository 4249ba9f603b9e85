"""The arguments of the tools that show things: `capture_view`, `fly_to` and `search_atlas`."""

import math
import re

import numpy as np

from levelsense.arrays import Array
from levelsense.facts.front import front_of
from levelsense.places.resolve import VIEW, resolve, whole_level
from levelsense.routing.pairs import route_ends
from levelsense.routing.slots import WIND, Plan, Slots, plan, wind_called
from levelsense.routing.things import Thing
from levelsense.routing.tokens import Sort
from levelsense.routing.unmeasured import STANDING
from levelsense.spatial.relations.bearings import WINDS

_EYE = r"from|through|(?:stand|standing|am|camera|eye) (?:at|on)"
_AIM = r"(?:look|looks|looking|aimed|aiming|pointed|pointing) (?:at|to|towards?)|towards?|facing"
MIDDLE = r"the (?:very )?(?:middle|centre|center)"
_MODES = {
    "depth": "depth",
    "normal": "normals?",
    "mask": "mask|segmentation",
    "labeled": r"label\w*",
}
_FAR = 50  # metres to the point that is looked at
_OVERLAYS = {
    "rooms": "room",
    "openings": "opening",
    "findings": "wrong",
    "clusters": "layout",
}
_CENTRE = "middle|centre|center|crosshair|reticle|straight at|straight ahead|pointed at|pointing at"
_PREAMBLE = re.compile(
    r"(?i).*?\b(?:somewhere|anywhere|place|spot|area|location|corner|part|bit|scene|atlas)\b"
    r"(?: (?:of|in|on) the (?:map|level))?(?: (?:that|which|where))?"
    r"(?: (?:with|has|had|shows|showing|looks like|like|for|there is|there are))?\s+"
)


def view(slots: Slots) -> Plan:
    if standing := _as_a_player(slots):
        return standing
    mentions = slots.subjects()
    cameras = [each for each in mentions if each.is_a_camera]
    camera = max(cameras, key=lambda each: each.sort is Sort.NAME or each.is_a_name, default=None)
    mentions = [each for each in mentions if not each.is_a_camera]
    seer = slots.says(r"what (?:does|can|would|will) #\d+ see") and slots.after(
        "does|can|would|will"
    )
    stand = camera or slots.after(_EYE) or slots.after("at") or seer or None
    if (not camera and stand is slots.after(_AIM)) or (
        stand and stand.sort is Sort.WORD and not slots.exists(stand)
    ):
        stand = None
    eye = stand and slots.things.meant(stand)
    subject = slots.place(each for each in mentions if each is not stand and (each.is_known))
    aim: Thing | str | None = None
    is_current = "screen" in slots.cues or slots.says(
        "from here|right now|at the moment|i see|can i see"
    )
    if not eye and is_current and (not subject or "picture" not in slots.cues):
        eye = _viewport(slots)
    elif eye and not camera:
        aim = subject or _ahead(slots, eye)
        if not aim and stand and stand.sort is Sort.POINT:
            return Plan(
                None,
                {},
                "a view from a point needs a direction; ask again "
                "with one, or with what to look at",
            )
        if not (aim or eye.text in slots.things.fixtures("player_start") or _faces(slots, eye)):
            return plan("find", what="*", relation="visible_from", anchor=eye)
    elif eye and slots.after(_AIM) and not slots.says("is|does"):
        aim = subject
    size, pixel = slots.says(r"\d+[x×]\d+"), slots.says(r"\d+,\d+")
    is_centre = eye and not (subject or size or seer) and slots.says(_CENTRE)
    is_of_one = slots.says(r"biggest|largest|greatest|most|domin\w+")  # and not of a cluster
    fov = slots.says(r"(?:fov|field of view)(?: of)? (\d+)|(\d+) (?:degrees?|fov)")
    return plan(
        "capture_view",
        eye=eye,
        look_at=aim,
        target=None if aim else _shown(subject, eye),
        mode=_mode(slots),
        size=size and size[0].replace("×", "x"),
        pixel=pixel[0] if pixel else "320,180" if is_centre else None,
        fov=fov and min(max(int(fov[1] or fov[2]), 1), 170),
        lod=3 if eye and (subject or is_centre) and not aim else 0 if is_of_one else None,
    )


def _faces(slots: Slots, eye: Thing) -> bool:
    """Whether the question is of what lies ahead of it, and it has a front."""
    if not (slots.says("ahead|forwards?|in front") and eye.many == 1 and eye.is_found):
        return False
    row = resolve(level := slots.things.level, eye.text).object
    return row is not None and front_of(level, row) is not None


def _mode(slots: Slots) -> str | None:
    return next((mode for mode, said in _MODES.items() if slots.says(said)), None)


def _as_a_player(slots: Slots) -> Plan | None:
    """As in `standing in the middle, looking north`."""
    wind = slots.reads(rf"(?:look|looks|looking|facing) (?:to the |due )?({WIND})")
    if not wind or not (foot := _foot(slots, _way(wind[1]))):
        return None
    from levelsense.routing.standing import eye_near  # loads numba

    if (eye := eye_near(slots.things.level, foot[0], has_height=foot[1])) is None:
        return None
    why = "the eye is a player's, on the nearest floor"
    if (place := slots.after(rf"{MIDDLE} of")) and place.is_known and not slots.exists(place):
        why = f"nothing is called {place.text!r}, so this is the level's middle; {why}"
    ahead = eye + _FAR * _way(wind[1])
    return plan("capture_view", why, eye=_spelt(eye), look_at=_spelt(ahead), mode=_mode(slots))


def _foot(slots: Slots, way: Array) -> tuple[Array, bool] | None:
    """About where the player stands, and whether that has a height."""
    level, is_in_the_middle = slots.things.level, slots.reads(rf"(?:{STANDING}|from) {MIDDLE}")
    stand = slots.after(rf"{MIDDLE} of" if is_in_the_middle else STANDING)
    if is_in_the_middle and not (stand and slots.exists(stand)):
        return whole_level(level).centre, False
    thing = stand and slots.things.meant(stand)
    if not thing or thing.many != 1 or not thing.is_found:
        return None
    place = resolve(level, thing.text)
    if place.fixture is not None or not np.isfinite(place.box).all():
        return None
    foot = np.append(place.centre[:2], place.box[0, 2])
    if place.object is None or is_in_the_middle:
        return foot, True
    if slots.after("on") is stand:
        return np.append(foot[:2], place.box[1, 2]), True
    return foot + way * np.ptp(place.box, axis=0) / 2, True  # so that it is not in the way


def _way(wind: str) -> Array:
    heading = math.radians(45 * WINDS.index(wind_called(wind)))
    return np.array([math.sin(heading), math.cos(heading), 0])


def _spelt(point: Array) -> str:
    return ",".join(f"{each:z.1f}" for each in point)


def _shown(subject: Thing | None, eye: Thing | None) -> Thing | None:
    """With an eye, the target is only looked for, and may be many things."""
    return subject._replace(many=min(subject.many, 1)) if subject and eye else subject


def _viewport(slots: Slots) -> Thing:
    if slots.things.level.editor:
        return Thing(VIEW)
    cameras = slots.things.fixtures("camera")
    advice = f"a camera such as {cameras[0]}" if cameras else "a point and what to look at"
    return Thing(
        VIEW, remark=f"only a live editor has a current view; for this file, give {advice}"
    )


def _ahead(slots: Slots, eye: Thing) -> str | None:
    """A point to look at, for `facing north`."""
    wind, place = slots.says(WIND), eye.many == 1 and eye.is_found and slots.things.centre(eye)
    if not (wind and place):
        return None
    return _spelt(place + _FAR * _way(wind[0]))


def plan_view(slots: Slots) -> Plan:
    if slots.says("(?:depth|normals?) (?:map|image|pass)|mask|segmentation"):
        return view(slots)
    if "walk" in slots.cues and (ends := route_ends(slots)):
        if unsettled := next((each for each in ends if each.many != 1), None):
            return plan("capture_view", mode="plan", target=unsettled)
        return plan("capture_view", mode="plan", show=f"route {ends[0].text} to {ends[1].text}")
    show = ", ".join(name for name, cue in _OVERLAYS.items() if cue in slots.cues)
    return plan("capture_view", mode="plan", target=slots.region(), show=show or None)


def fly(slots: Slots) -> Plan | None:
    things = [each for each in slots.subjects() if each.text not in ("camera", "cam")]
    return plan("fly_to", target=target) if (target := slots.place(things)) else None


def atlas(slots: Slots) -> Plan:
    if image := slots.question.written(Sort.IMAGE):
        return plan("search_atlas", image=image)
    if slots.says("this (?:screenshot|picture|image|photo)"):
        return Plan(None, {}, "search_atlas needs the picture as a file; ask again with its path")
    text = slots.question.text.strip()
    lead = _PREAMBLE.match(text)
    # What is said before the word `place` may be all that there is to go by.
    is_idle = lead and "feeling" not in slots.cues and len(text[lead.end() :].split()) > 1
    wish = re.split(r"[.?!](?:\s|$)|, where\b", text[lead.end() :] if lead and is_idle else text)[0]
    return plan("search_atlas", text=(wish or text)[:500])
