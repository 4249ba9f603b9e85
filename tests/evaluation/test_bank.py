"""A bank of procedural levels, and the ceiling on a part of it."""

from collections import Counter

import pytest
import trimesh
from msgspec.structs import replace

from levelsense import ArgumentError
from levelsense.evaluation.bank import making
from levelsense.evaluation.bank.asking.levels import subjects
from levelsense.evaluation.bank.ceiling import ceiling
from levelsense.evaluation.bank.kits import courtyard, generator
from levelsense.evaluation.bank.making import make_bank
from levelsense.evaluation.bank.phrasings import kinds, templates
from levelsense.evaluation.bank.records import Call, Number, Reading, YesNo
from tests.kits.accidents import accidents


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return make_bank(tmp_path_factory.mktemp("银行 bank"), seed=1, split="held_out")


def first(bank, kind):
    return next(each for each in bank.questions if each.kind == kind)


def test_it_is_large_and_has_every_category_without_kits(bank):
    assert len({(each.text, each.level.path) for each in bank.questions}) >= 150
    categories = {each.category for each in bank.questions}
    assert categories == {each.category for each in kinds().values()}
    assert len(categories - {"unanswerable"}) == 17
    assert "all procedural" in bank.about


def test_held_out_questions_are_in_held_out_words(bank):
    for each in bank.questions:
        parts = [text.split("{")[0] for text in templates("held_out")[each.kind]]
        assert each.split == "held_out" and each.text.startswith(tuple(parts)), each.id


def test_neither_yes_nor_no_is_a_good_guess(bank):
    truths = Counter(q.expected.value for q in bank.questions if isinstance(q.expected, YesNo))
    assert min(truths[True], truths[False]) >= 0.35 * truths.total()


def test_counts_are_those_of_the_written_file(bank):
    question = first(bank, "triangle_count")
    assert (
        len(trimesh.load_mesh(question.level.path, process=False).faces) == question.expected.value
    )


def test_the_reference_call_is_a_right_first_call(bank):
    for each in bank.questions:
        assert each.calls[0].tool in each.tools if each.calls else not each.tools, each.id


def test_the_tools_answer_a_question_of_most_kinds(bank):
    slow = "openings", "routes", "place_search"
    asked = [q for q in bank.questions if q.id.endswith("-1") and q.category not in slow]
    outcomes = ceiling(asked)
    assert len(outcomes) >= 55
    assert {each.id: each.fault for each in outcomes if not each.is_right} == {}


def test_the_ceiling_can_be_missed_in_each_way(bank):
    question = first(bank, "object_count")
    [right] = ceiling([question])
    assert (right.is_right, right.calls) == (True, 1) and 100 < right.characters < 2000
    sky = first(bank, "view_sky")
    only_in_json = replace(sky, expected=Number(640), reading=Reading("width"))
    for broken, cause in (
        (replace(question, expected=Number(question.expected.value + 1)), "the reply gives"),
        (only_in_json, "not in the reply's text"),
        (replace(question, calls=(Call("expand", {"handle": "Nothing"}),)), "refused"),
        (replace(question, calls=(Call("remember", {"text": "x"}),)), "only answers"),
    ):
        [outcome] = ceiling([broken])
        assert not outcome.is_right and cause in outcome.fault


def test_seeds_and_splits_share_no_level(tmp_path, monkeypatch):
    def one_level(*arguments):
        return [next(subjects(*arguments))]

    monkeypatch.setattr("levelsense.evaluation.bank.asking.levels.subjects", one_level)
    made = []
    for number, (seed, split) in enumerate([(3, "dev"), (3, "dev"), (3, "held_out"), (4, "dev")]):
        make_bank(folder := tmp_path / str(number), seed, split)
        [level] = (folder / "levels").iterdir()
        made.append((level.read_bytes(), (folder / "bank.json").read_bytes()))
    assert made[0] == made[1]
    assert len({level for level, _ in made}) == 3


def test_with_kits_most_levels_are_from_them(corpus, tmp_path):
    sources = Counter(each.source for each in subjects(tmp_path, iter(range(50)), corpus / "kits"))
    assert sources["kits"] > sources["procedural"]


@pytest.mark.parametrize("seed", [0, 1000, 1001])
def test_a_clean_blockout_has_no_accidents(seed):
    assert accidents(generator.build(courtyard.build, None, seed, clean=True)) == []


def test_what_is_lacking_is_named(tmp_path, monkeypatch):
    with pytest.raises(ArgumentError, match="no folder kaykit_dungeon"):
        make_bank(tmp_path, kits=tmp_path)
    for name in "kaykit_dungeon", "kenney_nature":
        (tmp_path / name).mkdir()
    with pytest.raises(ArgumentError, match="has no piece floor_"):
        make_bank(tmp_path, kits=tmp_path)
    with pytest.raises(ArgumentError, match="seed is from 0"):
        make_bank(tmp_path, seed=-1)
    monkeypatch.setattr(making, "find_spec", lambda name: None)
    with pytest.raises(ArgumentError, match=r"uv tool install ...eval"):
        make_bank(tmp_path)
