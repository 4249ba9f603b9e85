"""The scorer passes right answers and fails wrong ones."""

from types import SimpleNamespace

import pytest

from levelsense.evaluation.bank.spaces.generator import building
from tests.kits.scorer import grouped, share
from tests.spaces import scorer


@pytest.fixture(scope="module")
def site():
    return building(0)


def answering(answer):
    def tool(*_, **__):
        return answer

    return SimpleNamespace(find_opening=tool, describe_region=tool, find_path=tool)


def failing(marks):
    marks = [each for each in marks if "from a place" not in each.score]
    return {score for score, some in grouped(marks, "score").items() if share(some) < 1}


def test_an_opening_is_wrong_in_just_the_way_that_it_differs(site):
    truth = [
        {
            "kind": each.kinds[0],
            "position": site.to_world(each.line[0]),
            "width": each.width[0],
            "passable": each.passable,
            "blocked_by": each.blocked_by,
        }
        for each in site.openings
    ]

    def faults(listed=truth, **changes):
        answer = {"openings": [each | changes for each in listed]}
        return failing(scorer.openings(answering(answer), site))

    assert faults() == set()
    assert faults(truth[1:]) == faults(kind="skylight") == {"found"}
    assert faults([*truth, truth[0]]) == {"not false"}
    assert faults(position=[0, 0, 999]) == {"found", "not false"}
    assert faults([each | {"width": each["width"] + 0.025} for each in truth]) == {"opening width"}
    assert faults(passable=True) == {"opening passable"}
    assert faults(blocked_by=None) == {"opening blocked_by"}


def test_rooms_need_their_count_and_their_areas(site):
    def faults(*more, scale=1):
        spaces = [{"kind": "room", "area": scale * each.area[1]} for each in site.spaces]
        spaces += [{"kind": kind, "area": 9} for kind in more]
        return failing(scorer.rooms(answering({"spaces": spaces}), site))

    assert faults() == faults("storey", scale=1.09) == set()
    assert faults("corridor") == {"room count"}
    assert faults(scale=1.11) == {"room area"}


def test_a_route_is_wrong_in_just_the_way_that_it_differs(site):
    route = next(each for each in site.routes() if each.narrowest)
    right = {"reachable": True, "length": route.length[0], "narrowest": route.narrowest}
    for key, wrong in ("reachable", False), ("length", 99), ("narrowest", route.narrowest + 0.04):
        assert failing(scorer.walk(answering(right | {key: wrong}), site, route)) == {f"path {key}"}
    assert failing(scorer.walk(answering(right), site, route)) == set()


@pytest.mark.parametrize("part", scorer.PARTS.values())
def test_an_exception_is_a_miss(site, part):
    marks = list(part(None, site))
    assert marks and share(marks) == 0
