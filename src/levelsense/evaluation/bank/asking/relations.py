"""What holds what, what is where among other things, and claims about both."""

from collections.abc import Iterator

from levelsense.evaluation.bank.asking.drafts import Draft, call
from levelsense.evaluation.bank.asking.study import Study, judged, names, noun_slots, pair_slots
from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.layout import Claim, Thing
from levelsense.evaluation.bank.kits.nouns import named, word
from levelsense.evaluation.bank.records import Names, Reading, YesNo

_SET_ON = "on a table", "on a container", "on a shelf", "on a block", "on a bridge", "stacked"
_NOT_ON = "under a table", "floating over", "hanging over", "two tiers up", "under a bridge"
_OTHERS = {"stairs": "staircase", "table": "table", "tent": "tent"}
_MATCHES = Reading("matches.name")
_PASSED = Reading("verdict", has=("PASS",), sign=("verify verdict PASS",))


def _what_is(relation: str, anchor: str, expected: Names) -> Draft:
    calls = call("find", what="*", relation=relation, anchor=anchor)
    return Draft({"a": anchor}, expected, calls, _MATCHES)


def rests_on(study: Study) -> Iterator[Draft]:
    for claim in study.claims(*_SET_ON):
        if claim.b not in study.faulty:
            yield _what_is("supporting", claim.a.name, Names((claim.b.name,)))


def fixed_to(study: Study) -> Iterator[Draft]:
    for claim in study.claims("on a wall", "hanging"):
        touched = set(oracle.around(claim.a, study.layout.things, 0.04)) - {claim.b}
        yield _what_is("supporting", claim.a.name, Names((claim.b.name,), names(touched)))


def carries(study: Study) -> Iterator[Draft]:
    for claim in study.claims(*_SET_ON):
        load = {each for each in study.layout.things if claim.b in each.carriers}
        if not load & study.faulty:
            direct = {each for each in load if each.support is claim.b}
            yield _what_is("on", claim.b.name, Names(names(direct), names(load - direct)))


def _on_or_not(study: Study) -> Iterator[tuple[Claim, YesNo]]:
    for claim in study.claims(*_SET_ON, *_NOT_ON):
        if "on" in claim.must | claim.never:
            yield claim, YesNo("on" in claim.must)


def is_on(study: Study) -> Iterator[Draft]:
    for claim, truth in _on_or_not(study):
        calls = call("relate", a=claim.a.name, b=claim.b.name)
        reading = Reading("relations", has=("on",), sign=("[on",))
        yield Draft(pair_slots(claim.a, claim.b), truth, calls, reading)


def beside(study: Study) -> Iterator[Draft]:
    for claim in study.claims("beside the stairs", "side by side", "chair turned away"):
        if other := _OTHERS.get(word(claim.b)):
            noun = word(claim.a)
            (sure, might), (_, anchors) = (
                named(study.layout, noun),
                named(study.layout, word(claim.b)),
            )
            verdicts: dict[Thing, bool | None] = {}
            for thing in might:
                said = {study.judge.verdict("beside", thing, each) for each in anchors}
                verdicts[thing] = True in said or (None if None in said else False)
            if len((expected := judged(verdicts, sure)).value) == 1 < len(might):
                calls = call("find", what=f"{noun} beside the {other}")
                yield Draft(noun_slots(noun) | {"other": other}, expected, calls, _MATCHES)


def under(study: Study) -> Iterator[Draft]:
    for claim in study.claims("under a table", "under a bridge"):
        others = set(oracle.around(claim.b, study.layout.things, 0.3))
        low = {each for each in others if each.bounds[0, 2] < claim.b.centre[2]} - {claim.a}
        yield _what_is("under", claim.b.name, Names((claim.a.name,), names(low)))


def inside(study: Study) -> Iterator[Draft]:
    for claim in study.claims("inside", "shut in"):
        yield _what_is("inside", claim.b.name, Names((claim.a.name,)))


def between(study: Study) -> Iterator[Draft]:
    layout = study.layout
    rows = [each.things for each in layout.arrangements if each.kind in ("row", "grid")]
    rows += [each.things for each in layout.districts if each.is_ordered]
    for first, middle, second in study.shuffled(each[:3] for each in rows):
        if not study.faulty & {first, middle, second}:
            others = [each for each in layout.things if each not in (first, second)]
            verdicts = {each: study.judge.between(each, first, second) for each in others}
            solid = {each: said for each, said in verdicts.items() if each.role != "floor"}
            anchor = f"{first.name} and {second.name}"
            calls = call("find", what="*", relation="between", anchor=anchor)
            if (expected := judged(solid, [middle])).value:
                yield Draft(pair_slots(first, second), expected, calls, _MATCHES)


def claim_on(study: Study) -> Iterator[Draft]:
    for claim, truth in _on_or_not(study):
        calls = call("verify", claims=f"{claim.a.name} on {claim.b.name}")
        yield Draft(pair_slots(claim.a, claim.b), truth, calls, _PASSED)


def claim_height(study: Study) -> Iterator[Draft]:
    for thing in study.props():
        factor = study.random.choice([1, 1, 0.7, 1.4])
        low, high = (f"{thing.size[2] * factor * each:.2f}" for each in (0.85, 1.15))
        if thing.size[2] > 0.3:
            calls = call("verify", claims=f"{thing.name} height {low}..{high}")
            slots = {"a": thing.name, "low": low, "high": high}
            yield Draft(slots, YesNo(factor == 1), calls, _PASSED)


def claim_clear(study: Study) -> Iterator[Draft]:
    for claim in study.claims("pushed together", "side by side", "under a table"):
        calls = call("verify", claims=f"{claim.a.name} clear of {claim.b.name}")
        yield Draft(pair_slots(claim.a, claim.b), YesNo(claim.topology == "DC"), calls, _PASSED)


def claim_count(study: Study) -> Iterator[Draft]:
    for noun, things in study.plain_nouns():
        said = len(things) + study.random.choice([0, 0, 1, 2])
        calls = call("verify", claims=f"{noun} count {said}")
        yield Draft(noun_slots(noun) | {"n": str(said)}, YesNo(said == len(things)), calls, _PASSED)
