"""Findings, the worst first. Those that look meant get one short line."""

from collections.abc import Iterator

from levelsense.facts.audit import Audit, Finding, Fix
from levelsense.facts.listing import check_page
from levelsense.gsdl.document import Document, Line, Statement, say
from levelsense.gsdl.values import Class, Names, Number, Portion, Text, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request, page_of
from levelsense.spatial.audit.cases import OF_PLAY

_SUBJECT = "audit"
_MOST_NAMED = 4
_FEW, _MOST_ON_A_PAGE = 6, 12
_NOTHING_CHECKED = "no object is here, so nothing was checked"
_REASONS = {
    "on_its_own": None,
    "unlike_siblings": "others of its asset are not",
    "like_siblings": "so are many like it",
    "by_nature": "usual for such things",
    "slight": "hardly visible",
    "nothing_beneath": "nothing is beneath",
    "parts_missing": "what holds it may be among the parts not loaded",
    "unknown_thing": "its name does not say if that is meant",
    "edge_of_the_world": "a long open edge of the world",
    "held_at_its_side": "it only touches something at its side",
}
# What the amount is, and what the other object is to the one at fault.
_FIELDS = {
    "floating": ("gap", "to"),
    "sunk": ("depth", "into"),
    "buried": ("depth", "under"),
    "intersecting": ("depth", ""),
    "duplicate": ("copies", ""),
    "tipped": ("tilt", "unlike"),
    "odd_scale": ("times", "unlike"),
    "odd_material": ("others_alike", "unlike"),
    "stray": ("distance", ""),
    "z_fighting": ("surface", ""),
    "blocked_start": ("to_free_space", ""),
    "sealed_room": ("area", ""),
    "blocked_doorway": ("doorway_width", ""),
    "unclimbable": ("step", ""),
    "hole": ("span", ""),
}


def _amount(finding: Finding) -> Number:
    if finding.unit == "share":
        return Number(100 * finding.amount, 0, "%", is_estimate=finding.kind == "z_fighting")
    if finding.unit == "m":
        return measures.length(finding.amount)
    if finding.unit == "m²":
        return Number(finding.amount, 0, "m²", is_estimate=True)
    if finding.unit == "degrees":
        return measures.degrees(finding.amount)
    return (
        measures.significant(finding.amount, 2)
        if finding.unit == "times"
        else Number(finding.amount)
    )


def _fix(handle: str, fix: Fix) -> Statement:
    details = fields(
        by=fix.offset and measures.point(fix.offset, 3),
        native_by=fix.native_offset and measures.point(fix.native_offset, 3, unit=""),
        times=None if fix.factor is None else measures.significant(fix.factor, 3),
        with_others=Number(fix.with_others) if fix.with_others else None,
        others=Names(tuple(fix.others)) if 0 < fix.with_others <= _MOST_NAMED else None,
        id=measures.prose(fix.id, 160),
    )
    return say(handle, "fix", fix.action, fix.object, details)


def _lines(finding: Finding) -> list[Line]:
    (measure, role), worst, reason = (
        _FIELDS[finding.kind],
        finding.events[0],
        _REASONS[finding.reason],
    )
    is_info, is_many = finding.severity == "info", finding.event_count > 1
    named = finding.handles[: 2 if is_info else _MOST_NAMED]
    values = {
        f"worst_{measure}" if is_many else measure: _amount(finding) if finding.amount else None,
        role: worst.other if role and not is_info else None,
        "at": None if is_info else measures.point(finding.position, 1),
        "why": reason and Text(reason),
    }
    objects = (
        Names(tuple(named)),
        Portion(len(named), finding.count) if finding.count > len(named) else None,
    )
    line = say(finding.handle, "finding", Class(finding.severity), *objects, fields(**values))
    return [line, _fix(finding.handle, finding.fix)] if finding.fix else [line]


def phrase_audit(audit: Audit, request: Request) -> Iterator[Document]:
    left_out = tuple(kind for kind in _FIELDS if kind not in audit.checks)
    checked = fields(
        objects=Number(audit.objects),
        checks=Names(tuple(audit.checks)) if len(audit.checks) <= len(left_out) else "all",
        but_for=Names(left_out) if 0 < len(left_out) < len(audit.checks) else None,
        sites_left=Number(audit.unmeasured_sites) if audit.unmeasured_sites else None,
        suppressed=Number(audit.suppressed) if audit.suppressed else None,
        fail_on=audit.fail_on,
        verdict=audit.verdict,
    )
    opening = [say(_SUBJECT, "checked", measures.tally(audit.counts), checked)]
    if audit.is_merged and not {*audit.checks} <= {*OF_PLAY}:
        words = "things merged into one mesh are NOT checked, and this level is only a few meshes"
        opening.append(say(_SUBJECT, "skipped", Text(words)))
    if sites := audit.unmeasured_sites:
        words = f"time ran out: rooms of {sites} built-up sites are NOT checked; give a region"
        opening.append(say(_SUBJECT, "skipped", Text(words)))
    if not audit.findings:
        check_page(request.page, 1)
        words = "these checks found nothing" if audit.objects else _NOTHING_CHECKED
        yield Document([*opening, say(_SUBJECT, "none", Text(words))])
        return
    if sum(audit.kinds.values()) > _FEW:  # so that no kind of slip waits for a later page
        opening.append(say(_SUBJECT, "holds", measures.tally(audit.kinds)))
    frames = {
        each.fix.frame for each in audit.findings.first(_MOST_ON_A_PAGE * request.page) if each.fix
    }
    opening += [say(_SUBJECT, "native", fields(frame=Text(frame))) for frame in frames]
    shown, lines = page_of(
        request, _SUBJECT, audit.findings, _lines, Document(opening), _MOST_ON_A_PAGE
    )
    yield Document([*opening, *lines])
    yield from _brief_drafts(audit, shown[0], opening[0])


def _brief_drafts(audit: Audit, finding: Finding, checked: Statement) -> Iterator[Document]:
    """Just the counts and the page's first finding."""
    first = say(finding.handle, "finding", Class(finding.severity), finding.handles[0])
    cut = say(_SUBJECT, "cut", Text("raise budget for the rest"))
    verdict = fields(verdict=audit.verdict) if audit.verdict else None
    counts = say(_SUBJECT, "checked", measures.tally(audit.counts), verdict)
    yield Document([checked, _lines(finding)[0], cut])
    yield Document([counts, first, cut])
    yield Document([counts, cut])
