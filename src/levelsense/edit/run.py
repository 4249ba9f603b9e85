"""Nothing is edited until the change has passed in memory, and nothing is kept that then fails."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from levelsense import progress
from levelsense.bridge.editor import Editor
from levelsense.bridge.link import EditorError
from levelsense.edit import files, live
from levelsense.edit.checking import gate_of, geometric_gate
from levelsense.edit.mending import plans_to_mend
from levelsense.edit.party import RefusedError
from levelsense.edit.plans import Plan, plans_for
from levelsense.edit.preview import Result, preview
from levelsense.edit.readback import matched, unlike
from levelsense.edit.report import described
from levelsense.edit.standing import Standing
from levelsense.edit.wishes import Wish
from levelsense.errors import LevelsenseError
from levelsense.facts.placing import Placing
from levelsense.facts.verdicts import Check, Gate, worst
from levelsense.level.mirror import Mirror
from levelsense.level.revision import Revision

_MOST_TRIES, _SECONDS = 10, 8.0
_PLANTED = "it is stood as if fixed, like a post; left loose, it would topple"
_NOT_UNDONE = "the edit could not be verified, nor rolled back ({}); use the editor's own undo"


def run(
    mirror: Mirror, level: Revision, wish: Wish, is_a_copy: bool, is_dry: bool, output: Path | None
) -> Placing:
    relation, anchor = wish.relation, wish.anchor.handle if wish.anchor else None
    placing = Placing(object=wish.subject.handle, relation=relation, anchor=anchor)
    try:
        plan, result, gate = _chosen(level, _plans(level, wish, is_a_copy))
    except RefusedError as refusal:
        claim = " ".join(filter(None, (placing.object, relation, anchor)))
        check = Check(claim=claim, verdict="FAIL", threshold=refusal.needs, change=refusal.change)
        return _ended(placing, "refused", [gate_of("geometric", [check])])
    if gate.verdict != "PASS":
        return _ended(placing, "refused", [gate])
    gates, outcome, standing = [gate], "planned", Standing(level)
    if output and not is_dry:
        progress.report(f"writing {output.name}")
        with files.drafted(level, plan.change, output) as (draft, written):
            gates, result = _verified(level, plan, result, written)
            if not _pass(gates):
                return _ended(placing, "refused", gates)
            placing.output, placing.note = str(output), files.unsettled(level, output)
            standing.carry(result, output)  # first, so that no file is ever without it
            files.publish(draft, output)
        outcome = "written"
    elif level.editor and not is_dry:
        gates, result = _in_editor(mirror, level, level.editor, plan, result)
        if not _pass(gates):
            return _ended(placing, "rolled_back", gates)
        standing.carry(result)
        outcome = "applied"
    planted = _PLANTED if plan.is_planted else None
    notes = planted, standing.note(result, is_done=outcome != "planned"), placing.note
    placing.note = ". ".join(filter(None, notes)) or None
    return _ended(described(placing, plan, result, outcome != "planned"), outcome, gates)


def _plans(level: Revision, wish: Wish, is_a_copy: bool) -> Iterator[Plan]:
    if wish.relation == "fix":
        return plans_to_mend(level, wish.subject.handle)
    rows = wish.subject.rows(level.scene)
    return plans_for(level, rows, wish.relation, wish.anchor, "copy" if is_a_copy else "move")


def _chosen(level: Revision, plans: Iterator[Plan]) -> tuple[Plan, Result, Gate]:
    """The first that passes; or else the first of all, with why it does not."""
    progress.report("looking for a pose")
    tried, deadline = list[tuple[Plan, Result, Gate]](), 0.0
    for plan in islice(plans, _MOST_TRIES):
        result = preview(level, plan.change)
        gate = geometric_gate(level, plan, result)
        if gate.verdict == "PASS":
            return plan, result, gate
        tried = tried or [(plan, result, gate)]
        deadline = deadline or time.monotonic() + _SECONDS
        if time.monotonic() > deadline:
            break
    return tried[0]


def _verified(
    before: Revision, plan: Plan, planned: Result, level: Revision
) -> tuple[list[Gate], Result]:
    structural, result = matched(planned, level)
    if structural.verdict != "PASS":
        return [structural], result
    return [structural, geometric_gate(before, plan, result)], result


def _in_editor(
    mirror: Mirror, level: Revision, editor: Editor, plan: Plan, planned: Result
) -> tuple[list[Gate], Result]:
    live.apply(editor, plan.change)
    gates: list[Gate] = []
    try:
        after = mirror.revision()
        if after.staleness or not after.editor:
            raise EditorError("the editor did not answer after the edit, so it was rolled back")
        gates, result = _verified(level, plan, planned, after)
    finally:
        if not _pass(gates):
            try:
                editor.roll_back()
                _check_is_as_it_was(level, plan, mirror.revision())
            except LevelsenseError as error:
                raise EditorError(_NOT_UNDONE.format(error)) from error
    return gates, result


def _check_is_as_it_was(before: Revision, plan: Plan, now: Revision) -> None:
    if now.staleness or not now.editor:
        raise EditorError("the editor did not answer when it was to be read back")
    unchanged = Result(before, np.arange(len(before.scene.objects)), plan.change.rows)
    if names := unlike(unchanged, now):
        raise EditorError(f"not as before: {', '.join(names)}")


def _pass(gates: list[Gate]) -> bool:
    return worst(each.verdict for each in gates) == "PASS"


def _ended(placing: Placing, outcome: str, gates: list[Gate]) -> Placing:
    verdict = worst(each.verdict for each in gates)
    return replace(placing, verdict=verdict, failed=verdict != "PASS", outcome=outcome, gates=gates)
