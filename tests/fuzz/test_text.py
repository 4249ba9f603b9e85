from contextlib import chdir

import numpy as np
import pytest
from hypothesis import strategies as st

from levelsense.errors import ArgumentError
from levelsense.places.phrases import parse_phrase
from levelsense.tools.level import TOOLS
from tests.fuzz.texts import fuzz, targets
from tests.sturdy.samples import SAMPLES


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("texts")):
        yield targets()


@pytest.mark.parametrize("name", ["gsdl", *SAMPLES, *TOOLS])
def test_spoilt_text_gets_an_answer_or_a_refusal(known, name):
    tally, faults = fuzz(known[name], 20)
    assert faults == {}
    assert tally["answered"] and tally["refused"]


def test_a_phrase_is_bounded_in_relations_and_not_slowed_by_spaces():
    assert parse_phrase("cup" + " on a box" * 8).relation == "on"
    with pytest.raises(ArgumentError, match="at most 8 relations"):
        parse_phrase("cup" + " on a box" * 9)
    assert parse_phrase("what" + " " * 20_000 + "x") is None


def test_a_crash_and_a_warning_are_faults():
    _, faults = fuzz((st.sampled_from([0, np.float64(0)]), lambda zero: 1 / zero), 5)
    assert sorted(each.split()[0] for each in faults) == ["RuntimeWarning", "ZeroDivisionError"]
