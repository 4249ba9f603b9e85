"""Distance, direction and height."""

from collections.abc import Iterator

import numpy as np

from levelsense.evaluation.bank.asking.drafts import Draft, band, call
from levelsense.evaluation.bank.asking.study import WINDS, Study, judged, noun_slots, pair_slots
from levelsense.evaluation.bank.kits.layout import Thing
from levelsense.evaluation.bank.kits.verdicts import COMPASS
from levelsense.evaluation.bank.records import Choice, Names, Number, Reading, YesNo

_FIRST = Reading("matches.0.name")
_MOST_NAMES = 8  # that anyone would want read out


def metres(value: float) -> Number:
    """Within what rounding to three figures does."""
    return Number(round(float(value), 3), round(0.03 + 0.01 * abs(float(value)), 3), "m")


def _gap(study: Study, a: Thing, b: Thing) -> Number:
    """Words do not say whether surfaces or centres are meant, so both are right."""
    # The centres are the nearer where one thing is in or under the other.
    near, far = sorted([study.judge.distance(a, b), float(np.linalg.norm(a.centre - b.centre))])
    middle = metres((near + far) / 2)
    return Number(middle.value, round(middle.tolerance + (far - near) / 2, 3), "m")


def distance(study: Study) -> Iterator[Draft]:
    for a, b in study.pairs():
        if (gap := _gap(study, a, b)).tolerance < 0.05 * gap.value:
            calls = call("relate", a=a.name, b=b.name)
            yield Draft(pair_slots(a, b), gap, calls, Reading("distance"))


def _extremes(study: Study, relation: str) -> Iterator[tuple[Draft, Thing, Thing]]:
    for noun, sure, might, anchor in study.apart():
        if (best := study.judge.extreme(relation, might, anchor)) and best in sure:
            slots = noun_slots(noun) | {"a": anchor.name}
            calls = call("find", what=noun, relation=relation, anchor=anchor.name)
            yield Draft(slots, Names((best.name,)), calls, _FIRST), best, anchor


def closest(study: Study) -> Iterator[Draft]:
    return (draft for draft, *_ in _extremes(study, "closest"))


def farthest(study: Study) -> Iterator[Draft]:
    return (draft for draft, *_ in _extremes(study, "farthest"))


def distance_to_closest(study: Study) -> Iterator[Draft]:
    for draft, best, anchor in _extremes(study, "closest"):
        if (gap := _gap(study, best, anchor)).tolerance < 0.08 * gap.value:
            yield Draft(draft.slots, gap, draft.calls, Reading("matches.0.distance"))


def direction(study: Study) -> Iterator[Draft]:
    for a, b in study.pairs():
        if letters := study.judge.direction(a, b):
            expected = Choice(WINDS[letters], tuple(WINDS.values()))
            calls = call("relate", a=a.name, b=b.name)
            yield Draft(pair_slots(a, b), expected, calls, Reading("direction", means=WINDS))


def towards(study: Study) -> Iterator[Draft]:
    for noun, sure, might, anchor in study.apart():
        if letters := study.judge.direction(study.random.choice(sure), anchor):
            way = COMPASS[letters]
            expected = judged(
                {each: study.judge.towards(way, each, anchor) for each in might}, sure
            )
            if len(expected.value + expected.allowed) <= min(_MOST_NAMES, len(might) - 1):
                slots = noun_slots(noun) | {"a": anchor.name, "direction": WINDS[letters]}
                calls = call("find", what=noun, relation=way, anchor=anchor.name)
                yield Draft(slots, expected, calls, Reading("matches.name"))


def faces(study: Study) -> Iterator[Draft]:
    for claim in study.claims("chair tucked in", "chair turned away"):
        calls = call("relate", a=claim.a.name, b=claim.b.name)
        reading = Reading("relations", has=("facing",), sign=("facing",))
        yield Draft(pair_slots(claim.a, claim.b), YesNo("facing" in claim.must), calls, reading)


def height(study: Study) -> Iterator[Draft]:
    for thing in study.props():
        calls = call("expand", handle=thing.name)
        yield Draft({"a": thing.name}, metres(thing.size[2]), calls, Reading("size.2"))


def taller(study: Study) -> Iterator[Draft]:
    for a, b in study.pairs():
        low, high = sorted([a, b], key=lambda each: each.size[2])
        if high.size[2] > 1.3 * low.size[2]:
            reading = band("height", {"taller": a.name, "shorter": b.name})
            calls = call("compare", a=a.name, b=b.name)
            yield Draft(pair_slots(a, b), Choice(high.name, (a.name, b.name)), calls, reading)


def rise(study: Study) -> Iterator[Draft]:
    for a, b in study.pairs():
        if (up := a.bounds[0, 2] - b.bounds[0, 2]) > 0.5:
            calls = call("relate", a=a.name, b=b.name)
            yield Draft(pair_slots(a, b), metres(up), calls, Reading("base_difference"))


def tallest(study: Study) -> Iterator[Draft]:
    for noun, sure, might in study.nouns():
        *_, second, first = sorted(might, key=lambda each: np.ptp(each.bounds[:, 2]))
        is_plain = first in sure and not first.pitch
        if is_plain and first.size[2] > 1.02 * max(second.size[2], np.ptp(second.bounds[:, 2])):
            calls = call("find", what=f"tallest {noun}")
            yield Draft(noun_slots(noun), Names((first.name,)), calls, _FIRST)
