"""Assemblies, style and the search for a place."""

from collections.abc import Callable, Iterator
from itertools import permutations

import numpy as np

from levelsense.arrays import to_point
from levelsense.evaluation.bank.asking.drafts import Draft, band, call
from levelsense.evaluation.bank.asking.study import Study, names, noun_slots
from levelsense.evaluation.bank.kits.districts import COLOURS
from levelsense.evaluation.bank.kits.layout import District, Group
from levelsense.evaluation.bank.kits.nouns import word
from levelsense.evaluation.bank.records import Call, Choice, Names, Number, Point, Reading

_PATTERNS = "row", "ring", "grid", "scatter"
_LUMINANCE = 0.2126, 0.7152, 0.0722


def _assemblies(study: Study) -> Iterator[tuple[Group, dict[str, str], tuple[Call]]]:
    if not study.layout.faults:  # which may push another thing into one
        for group in study.shuffled(study.layout.assemblies):
            name = study.random.choice(group.things).name
            yield group, {"a": name}, call("describe_region", region=name, channels="assemblies")


def members(study: Study) -> Iterator[Draft]:
    for group, slots, calls in _assemblies(study):
        listed = call("expand", handle="$assemblies.0.handle", lod=0)
        yield Draft(slots, Names(names(group.things)), calls + listed, Reading("instances.name"))


def member_count(study: Study) -> Iterator[Draft]:
    for group, slots, calls in _assemblies(study):
        yield Draft(slots, Number(len(group.things)), calls, Reading("assemblies.0.count"))


def pattern(study: Study) -> Iterator[Draft]:
    layout = study.layout
    groups = [(each.kind, each.things) for each in layout.arrangements]
    groups += [("grid" if each.is_ordered else "scatter", each.things) for each in layout.districts]
    for kind, things in study.shuffled(groups):
        asset = things[0].piece.name
        is_all = sum(asset in each.piece.name for each in layout.things) == len(things)
        if is_all and not study.faulty.intersection(things):
            slots = (
                {"things": f"{asset} pieces"}
                if layout.arrangements
                else noun_slots(word(things[0]))
            )
            reading = Reading("arrangements.kind", {"objects": (things[0].name,)}, "first")
            calls = call("describe_region", channels="assemblies")
            yield Draft(slots, Choice(kind, _PATTERNS), calls, reading)


def _compared(
    study: Study, measure: str, words: tuple[str, str], lead: Callable[[District, District], bool]
) -> Iterator[Draft]:
    """`lead` says whether the first district is plainly what the first word says."""
    for first, second in study.shuffled(permutations(study.layout.districts, 2)):
        if lead(first, second):
            a, b = study.shuffled([study.box(first), study.box(second)])
            reading = band(measure, {words[0]: a, words[1]: b})
            expected = Choice(study.box(first), (a, b))
            yield Draft({"box": a, "other_box": b}, expected, call("compare", a=a, b=b), reading)


def busier(study: Study) -> Iterator[Draft]:
    def lead(a: District, b: District) -> bool:
        return len(a.things) > 2 * len(b.things)

    return _compared(study, "density", ("denser", "sparser"), lead)


def darker(study: Study) -> Iterator[Draft]:
    def lead(a: District, b: District) -> bool:
        return 2 * np.dot(COLOURS[a.colour], _LUMINANCE) < np.dot(COLOURS[b.colour], _LUMINANCE)

    return _compared(study, "brightness", ("darker", "brighter"), lead)


def tidier(study: Study) -> Iterator[Draft]:
    def lead(a: District, b: District) -> bool:
        return a.is_ordered and not b.is_ordered

    return _compared(study, "order", ("more ordered", "less ordered"), lead)


def colour(study: Study) -> Iterator[Draft]:
    for district in study.shuffled(study.layout.districts):
        box, expected = study.box(district), Choice(district.colour, tuple(COLOURS))
        calls = call("describe_region", region=box, channels="style")
        yield Draft({"box": box}, expected, calls, Reading("style.palette.0.name"))


def material(study: Study) -> Iterator[Draft]:
    for thing in study.props():
        used = tuple(sorted({each.material for each in thing.piece.surfaces}))
        calls = call("expand", handle=thing.name)
        yield Draft({"a": thing.name}, Names(used), calls, Reading("materials"))


def place(study: Study) -> Iterator[Draft]:
    for corner in study.shuffled(study.layout.corners):
        a, b = (word(each) for each in study.shuffled(corner.things))
        words = f"a {a} {study.random.choice(['and', 'beside', 'near'])} a {b}"
        middle = study.layout.to_world(np.mean([each.centre for each in corner.things], axis=0))
        expected = Point(to_point(middle.round(2)), 6)  # corners are 22 m apart
        calls, reading = call("search_atlas", text=words), Reading("results.0.look_at")
        yield Draft({"place": words}, expected, calls, reading, needs=("atlas",))
