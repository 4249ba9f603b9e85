"""What a camera shows, and what one thing sees of another."""

from collections.abc import Iterator

from levelsense.evaluation.bank.asking.drafts import Draft, call
from levelsense.evaluation.bank.asking.study import Study, judged, names, noun_slots, pair_slots
from levelsense.evaluation.bank.kits.layout import Thing
from levelsense.evaluation.bank.kits.views import View
from levelsense.evaluation.bank.records import Names, Number, Reading, YesNo

_SHOWN = Reading("sought.pixels", take="any", sign=("it is in this view",))
_PIXELS = 640 * 360  # of a picture whose size is not given


def _through(view: View) -> str:
    """A file has no viewport, so the asker says which camera stands for it."""
    return f"(I am looking through {view.camera.name}.)"


def view_largest(study: Study) -> Iterator[Draft]:
    for view in study.views():
        (thing, most), (_, next_most) = [*view.shares.items(), (None, 0.0)][:2]
        if thing and thing not in study.faulty and most > 1.15 * next_most:
            name = view.camera.name
            calls = call("capture_view", eye=name, lod=0)
            yield Draft({"camera": name}, Names((thing.name,)), calls, Reading("objects.0.name"))


def view_shows(study: Study) -> Iterator[Draft]:
    for view in study.views():
        for thing in study.props():
            if (shown := view.shows(thing)) is not None:
                name = view.camera.name
                calls = call("capture_view", eye=name, target=thing.name, lod=3)
                yield Draft({"camera": name, "a": thing.name}, YesNo(shown), calls, _SHOWN)


def view_sky(study: Study) -> Iterator[Draft]:
    for view in study.views():
        if view.sky > 0.05:
            name, share = view.camera.name, Number(round(100 * view.sky, 1), 2, "%")
            calls = call("capture_view", eye=name, lod=3)
            yield Draft({"camera": name}, share, calls, Reading("sky_pixels", scale=100 / _PIXELS))


def viewport_centre(study: Study) -> Iterator[Draft]:
    for view in study.views():
        if (thing := view.centre) and thing not in study.faulty:
            calls = call("capture_view", eye=view.camera.name, pixel="320,180", lod=3)
            yield Draft({}, Names((thing.name,)), calls, Reading("pixel.hit.name"), _through(view))


def viewport_shows(study: Study) -> Iterator[Draft]:
    for view in study.views():
        for noun, sure, might in study.nouns():
            shown = any(view.shows(each) for each in sure)
            if shown or all(view.shows(each) is False for each in might):
                calls = call("capture_view", eye=view.camera.name, target=noun, lod=3)
                yield Draft(noun_slots(noun), YesNo(shown), calls, _SHOWN, _through(view))


def _sightlines(study: Study) -> Iterator[tuple[Thing, Thing, bool]]:
    walled = [(each.a, each.b) for each in study.claims("behind a wall")]
    for a, b in [*walled, *list(study.pairs())[:12]]:
        if b.size[2] > 0.9 and (seen := study.judge.visible_from(a, b)) is not None:
            yield a, b, seen


def sees(study: Study) -> Iterator[Draft]:
    for a, b, seen in _sightlines(study):
        calls = call("relate", a=b.name, b=a.name)
        yield Draft(pair_slots(a, b), YesNo(seen), calls, Reading("visible", sign=("sight sees",)))


def sight_blocker(study: Study) -> Iterator[Draft]:
    for a, b, seen in _sightlines(study):
        if not seen:
            expected = Names(allowed=names(study.judge.sight(a, b, 4000)[1]))
            calls = call("relate", a=b.name, b=a.name)
            yield Draft(pair_slots(a, b), expected, calls, Reading("blocked_by.0"))


def in_sight(study: Study) -> Iterator[Draft]:
    for noun, sure, might, anchor in list(study.apart())[:12]:
        if len(might) <= 8 and anchor.size[2] > 0.9:
            expected = judged(
                {each: study.judge.visible_from(each, anchor) for each in might}, sure
            )
            if expected.value and len(expected.value + expected.allowed) < len(might):
                calls = call("find", what=noun, relation="visible_from", anchor=anchor.name)
                slots = noun_slots(noun) | {"a": anchor.name}
                yield Draft(slots, expected, calls, Reading("matches.name"))


def viewpoint(study: Study) -> Iterator[Draft]:
    known = [(each.a, False) for each in study.claims("shut in")]
    known += [(each.a, True) for each in study.claims("on a container", "on a block")]
    for thing, is_open in study.shuffled(known):
        calls = call("fly_to", target=thing.name)
        reading = Reading("verdict", has=("PASS",), sign=("framed PASS",))
        yield Draft({"a": thing.name}, YesNo(is_open), calls, reading, "(Answer yes or no.)")
