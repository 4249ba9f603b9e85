"""Tells what a change has done, or would do."""

from msgspec.structs import replace

from levelsense.arrays import compose, to_point
from levelsense.edit.change import Step
from levelsense.edit.plans import Plan
from levelsense.edit.preview import Result
from levelsense.facts.placing import NativeEdit, Placing, native_edit


def described(placing: Placing, plan: Plan, result: Result, is_done: bool) -> Placing:
    change, old, new = plan.change, plan.change.scene, result.level.scene
    edits = [_edit(plan, step) for step in change.steps]
    placing = replace(placing, action=change.action, edits=edits, native=edits[0])
    if plan.lead < 0:  # a player start
        (step,) = change.steps
        pivot = to_point(compose(step.motion, change.pose(step))[:, 3])
        return replace(placing, object=edits[0].object, id=edits[0].id, position=pivot, pivot=pivot)
    name, identifier = old.objects.handles.handle(plan.lead), old.source_id(plan.lead)
    others = [old.objects.handles.handle(each) for each in change.rows if each != plan.lead]
    if change.action == "delete":
        position = to_point(old.objects.positions[:, plan.lead])
        return replace(placing, object=name, id=identifier, others=others, position=position)
    row, is_a_copy = result.row_of(plan.lead), change.action == "copy"
    if is_done:
        others = [new.objects.handles.handle(each) for each in result.changed if each != row]
    return replace(
        placing,
        object=new.objects.handles.handle(row) if is_done else name,
        id=new.source_id(row) if is_done else identifier,
        copy_of=name if is_a_copy else None,
        others=others,
        position=to_point(new.objects.positions[:, row]),
        pivot=to_point(new.pivot(row)[:, 3]),
        yaw=float(new.objects.yaws[row]),
        offset=to_point(new.objects.positions[:, row] - old.objects.positions[:, plan.lead]),
    )


def _edit(plan: Plan, step: Step) -> NativeEdit:
    change, scene = plan.change, plan.change.scene
    identifier = scene.nodes.ids[step.node] + (f"[{step.copy}]" if step.copy >= 0 else "")
    name = scene.objects.handles.handle(step.row) if step.row >= 0 else scene.nodes.names[step.node]
    return native_edit(scene.frame, name, identifier, compose(step.motion, change.pose(step)))
