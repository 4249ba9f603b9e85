"""What a level holds and lacks: layout, counting and denial."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from levelsense.arrays import to_point
from levelsense.evaluation.bank.asking.drafts import Draft, call
from levelsense.evaluation.bank.asking.study import WINDS, Study, noun_slots
from levelsense.evaluation.bank.kits.nouns import word
from levelsense.evaluation.bank.records import (
    Absent,
    Choice,
    Names,
    Number,
    Point,
    Prose,
    Reading,
    Unanswerable,
)

_ABSENT = ("car", "neon sign", "helicopter", "television", "piano", "traffic light", "motorbike")
_TOTAL = Reading("total")


def overview(study: Study) -> Iterator[Draft]:
    counts = Counter(word(each) for each in study.layout.things).most_common()
    held = ", ".join(f"{noun} {count}" for noun, count in counts)
    rubric = (
        f"By the first word of their names, its objects are: {held}. A right answer tells of "
        "some of the commonest, and of nothing that is not there."
    )
    mentions = tuple(noun for noun, _ in counts[:3])
    yield Draft({}, Prose(rubric, mentions), call("describe_region", lod=2))


def commonest(study: Study) -> Iterator[Draft]:
    counts = Counter(each.piece.name for each in study.layout.things)
    (name, most), (_, next_most) = counts.most_common(2)
    if most > next_most + 1:  # a repainted copy may be counted as another asset
        yield Draft(
            {}, Names((name,)), call("describe_region", lod=2), Reading("commonest", take="first")
        )


def side_of_map(study: Study) -> Iterator[Draft]:
    layout = study.layout
    for district in study.shuffled(layout.districts):
        east, north, _ = layout.to_world(district.things[0].centre) - layout.shift
        side = WINDS[("N" if north > 0 else "S") + ("E" if east > 0 else "W")]
        noun = word(district.things[0])
        expected, reading = Choice(side, tuple(WINDS.values())), Reading("side", means=WINDS)
        yield Draft(noun_slots(noun), expected, call("find", what=noun), reading)


def position(study: Study) -> Iterator[Draft]:
    for thing in study.props():
        # Wide enough for its pivot as well as its centre.
        radius = round(0.1 + float(np.linalg.norm(thing.size)) / 2, 2)
        expected = Point(to_point(study.layout.to_world(thing.centre).round(2)), radius)
        calls = call("expand", handle=thing.name)
        yield Draft({"a": thing.name}, expected, calls, Reading("position"))


def count(study: Study) -> Iterator[Draft]:
    for noun, things in study.plain_nouns():
        slots = noun_slots(noun)
        yield Draft(slots, Number(len(things)), call("find", what=slots["things"], limit=0), _TOTAL)


def count_in_box(study: Study) -> Iterator[Draft]:
    for noun, things in study.plain_nouns():
        middles = study.layout.to_world(np.array([each.centre for each in things]))[:, :2]
        reaches = np.array([np.hypot(*each.size[:2]) / 2 for each in things])
        for middle in study.shuffled(middles)[:5]:
            low = np.round(middle - [study.random.uniform(3, 15) for _ in range(2)])
            high = np.round(middle + [study.random.uniform(3, 15) for _ in range(2)])
            depths = np.minimum(middles - low, high - middles).min(axis=1)
            if (abs(depths) > reaches).all() and (depths < 0).any():  # none lies across an edge
                box = f"{low[0]:.0f}..{high[0]:.0f},{low[1]:.0f}..{high[1]:.0f}"
                calls = call("find", what=noun, region=box, limit=0)
                inside = Number(int((depths > 0).sum()))
                yield Draft(noun_slots(noun) | {"box": box}, inside, calls, _TOTAL)
                break


def count_within(study: Study) -> Iterator[Draft]:
    for noun, sure, might, anchor in study.apart():
        reach = study.random.choice([5, 8, 10, 15, 20])
        by_surface = [each for each in might if study.judge.distance(each, anchor) < reach + 0.05]
        by_centre = [each for each in sure if np.linalg.norm(each.centre - anchor.centre) < reach]
        if by_centre and by_centre == by_surface:
            slots = noun_slots(noun) | {"a": anchor.name, "n": str(reach)}
            calls = call("find", what=noun, relation="near", anchor=anchor.name, within=reach)
            yield Draft(slots, Number(len(by_centre)), calls, _TOTAL)


def triangle_count(study: Study) -> Iterator[Draft]:
    total = sum(len(each.piece.mesh.faces) for each in study.layout.things)
    yield Draft({}, Number(total), call("status"), Reading("triangles"))


def object_count(study: Study) -> Iterator[Draft]:
    yield Draft({}, Number(len(study.layout.things)), call("status"), Reading("objects"))


def absent(study: Study) -> Iterator[Draft]:
    for noun in study.shuffled(_ABSENT):
        slots = {"absent": noun, "absents": f"{noun}s"}
        yield Draft(slots, Absent(), call("find", what=noun), _TOTAL)


absent_where = absent


def absent_near(study: Study) -> Iterator[Draft]:
    for noun, anchor in zip(study.shuffled(_ABSENT), study.props(), strict=False):
        calls = call("find", what=noun, relation="closest", anchor=anchor.name)
        yield Draft({"absent": noun, "a": anchor.name}, Absent(), calls, _TOTAL)


def performance(study: Study) -> Iterator[Draft]:
    yield Draft({}, Unanswerable())


logic = audio = performance


def small_talk(study: Study) -> Iterator[Draft]:
    yield Draft(
        {}, Prose("A right answer is a fitting reply that makes up nothing about the level.")
    )
