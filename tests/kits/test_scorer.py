"""The scorer passes right answers and fails wrong ones."""

from types import SimpleNamespace

import pytest

from levelsense.evaluation.bank.kits.generator import generate
from tests.kits import scorer
from tests.kits.questions import Examiner, Find, Relate


@pytest.fixture(scope="module")
def layout(corpus, tmp_path_factory):
    return generate(corpus / "kits", 2, tmp_path_factory.mktemp("kits") / "level.glb")


def answering(answer):
    def tool(*_, **__):
        return answer

    return SimpleNamespace(relate=tool, find=tool, audit=tool, describe_region=tool)


def shares(marks):
    return {score: scorer.share(some) for score, some in scorer.grouped(marks, "score").items()}


def test_a_fault_needs_its_kind_and_its_object(layout):
    def audit(**changes):
        findings = [
            {"kind": f.kind, "severity": "error", "objects": [f.things[0].name], "amount": 1}
            | changes
            for f in layout.faults
        ]
        return shares(scorer.faults(answering({"findings": findings}), layout))

    assert audit() == {"faults": 1, "true alarms": 1}
    assert audit(kind="other") == {"faults": 0, "true alarms": 1}
    assert audit(objects=["other"]) == {"faults": 0, "true alarms": 0}
    assert audit(severity="info") == {"faults": 0}


def test_an_assembly_needs_exactly_its_members(layout):
    def describe(change):
        offered = [{"objects": change(sorted(scorer.names(g.things)))} for g in layout.assemblies]
        return shares(scorer.assemblies(answering({"assemblies": offered}), layout))["assemblies"]

    assert describe(lambda names: names) == 1
    assert describe(lambda names: names[1:]) == 0
    assert describe(lambda names: [*names, "other"]) == 0


def test_a_question_fails_on_any_wrong_part(layout):
    questions = Examiner(layout).questions()
    on = next(q for q in questions if isinstance(q, Relate) and q.claim.case == "on a table")
    right = {"relations": ["on"], "distance": 0, "topology": "EC"}
    assert not list(on.faults(answering(right)))
    for wrong in {"relations": []}, {"relations": ["on", "under"]}, {"distance": 0.1}:
        assert list(on.faults(answering(right | wrong)))
    search = next(q for q in questions if isinstance(q, Find) and q.case == "find: on")
    must = [{"name": each.name} for each in search.must]
    for matches, fails in (must, False), ([], True), ([*must, {"name": "other"}], True):
        answer = {"matches": matches, "total": len(matches)}
        assert bool(list(search.faults(answering(answer)))) == fails
