"""Puts the levels to levelsense. Each part yields a mark for everything that it checks."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import levelsense
from levelsense.evaluation.bank.kits.generator import generate
from tests.kits.questions import Examiner

SAME_KIND = {"buried": "sunk"}


@dataclass
class Mark:
    score: str
    case: str
    miss: str = ""  # empty when right
    seed: int = 0


def names(things):
    return {each.name for each in things}


def relations(level, layout):
    for question in Examiner(layout).questions():
        try:
            wrong = "; ".join(question.faults(level))
        except levelsense.LevelsenseError as error:
            wrong = f"refused: {error}"
        yield Mark("relations", question.case, wrong and f"{question} {wrong}")


def _alarms(level):
    return [each for each in level.audit()["findings"] if each["severity"] != "info"]


def _told(finding):
    return f"{finding['severity']} {finding['kind']} {finding['objects'][:6]} {finding['amount']}"


def faults(level, layout):
    alarms = _alarms(level)
    for fault in layout.faults:
        about = [each for each in alarms if names(fault.things) & set(each["objects"])]
        kinds = {SAME_KIND.get(each["kind"], each["kind"]) for each in about}
        found = SAME_KIND.get(fault.kind, fault.kind) in kinds
        miss = f"{fault.kind} {sorted(names(fault.things))}; said {[_told(each) for each in about]}"
        yield Mark("faults", fault.case, "" if found else miss)
    planted = names(layout.excused).union(*(names(each.things) for each in layout.faults))
    for alarm in alarms:
        true = planted & set(alarm["objects"])
        yield Mark("true alarms", alarm["kind"], "" if true else _told(alarm))


def clean(level, layout):
    yield Mark("clean", "level", "; ".join(map(_told, _alarms(level))))


def _match(group, offered):
    """How the nearest of the offered sets of names differs from the group."""
    members = names(group.things)
    nearest = max(offered, key=lambda each: len(each & members), default=set())
    if nearest == members:
        return ""
    if not nearest & members:
        return f"nothing for {sorted(members)}"
    extra = sorted(nearest - members)
    return f"{sorted(members)} lacks {sorted(members - nearest)}, has {len(extra)} more {extra[:8]}"


def assemblies(level, layout):
    answer = level.describe_region(channels="assemblies")
    offered = [set(each["objects"]) for each in answer["assemblies"]]
    for group in layout.assemblies:
        yield Mark("assemblies", f"{group.kind} {group.case}".strip(), _match(group, offered))
    for thing in layout.loners:
        joined = next((sorted(each)[:8] for each in offered if thing.name in each), None)
        yield Mark("loose pieces", thing.role, f"{thing.name} is put in {joined}" if joined else "")


def arrangements(level, layout):
    found = level.describe_region(channels="assemblies")["arrangements"]
    for group in layout.arrangements:
        offered = [set(each["objects"]) for each in found if each["kind"] == group.kind]
        yield Mark("arrangements", group.kind, _match(group, offered))


PARTS = {each.__name__: each for each in (relations, faults, clean, assemblies, arrangements)}
WITH_FAULTS = {"relations", "faults"}


def marks(kits, seeds, parts, folder):
    for seed in seeds:
        opened = {}
        for part in parts:
            variant = "faulty" if part in WITH_FAULTS else "clean"
            if variant not in opened:
                path = Path(folder) / f"{seed}_{variant}.glb"
                layout = generate(kits, seed, path, clean=variant == "clean")
                opened[variant] = levelsense.open(path), layout
            for mark in PARTS[part](*opened[variant]):
                mark.seed = seed
                yield mark


def grouped(marks, key):
    groups = defaultdict(list)
    for mark in marks:
        groups[getattr(mark, key)].append(mark)
    return groups


def share(marks):
    return sum(not each.miss for each in marks) / len(marks)
