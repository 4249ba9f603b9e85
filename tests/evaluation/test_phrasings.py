import hashlib
import re
from importlib.resources import files

from levelsense.evaluation.bank.phrasings import examples, kinds, templates

FROZEN = "855ffc4c55bf3eb237f8f872c76aee63bfaff201bd202cbf0ec9cbd38486fa1f"


def test_the_held_out_phrasings_are_frozen():
    text = files("levelsense.evaluation.bank").joinpath("held_out.toml").read_text("utf-8")
    assert hashlib.sha256(text.encode()).hexdigest() == FROZEN


def test_the_splits_share_no_phrasing():
    dev, held_out = ({each.text for each in examples(split)} for split in ("dev", "held_out"))
    assert len(held_out) >= 150
    assert len(dev & held_out) == 0


def test_every_phrasing_of_a_kind_has_the_same_slots():
    def slots(template):
        return frozenset(each.removesuffix("s") for each in re.findall(r"{(\w+)}", template))

    for name in kinds():
        assert len(set(map(slots, templates("dev")[name] + templates("held_out")[name]))) == 1, name


def test_no_phrasing_names_a_tool():
    tools = {tool for kind in kinds().values() for tool in kind.tools if "_" in tool}
    for each in examples("dev") + examples("held_out"):
        assert not any(tool in each.text for tool in tools), each.kind
