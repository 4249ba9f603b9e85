"""The arguments of the tools that take one place at most."""

from collections.abc import Callable

from levelsense.routing.finding import find, superlative
from levelsense.routing.omissions import EXCEPT
from levelsense.routing.slots import GROUND, Plan, Slots, plan
from levelsense.routing.things import Thing
from levelsense.routing.tokens import Sort
from levelsense.routing.vocabulary import stem_of, vocabulary
from levelsense.spatial.audit.cases import Kind

_SPACES = ("room", "corridor", "cave", "yard", "doorway", "entrance", "window")
_AROUND = 10  # metres
_ASKED_OF = r"^(?:are|is|do|does|which|how many)(?: there| any| all| some| of| the)*"


def status(slots: Slots) -> Plan:
    return plan("status")


def described(channels: str | None, lod: int | None = None) -> Callable[[Slots], Plan]:
    def fill(slots: Slots) -> Plan:
        if channels in ("spaces", "style", "lights") and (best := _best_space(slots)):
            return best
        region = slots.region()
        radius = slots.metres() if region else None
        is_a_thing = region and not region.is_a_place and "," not in region.text
        if (
            is_a_thing
            and not radius
            and (channels not in ("notes", "spaces") or "near" in slots.cues)
        ):
            radius = _AROUND
        return plan("describe_region", region=region, lod=lod, channels=channels, radius=radius)

    return fill


def _best_space(slots: Slots) -> Plan | None:
    """As in `the darkest room`, which `find` ranks."""
    word, heads = superlative(slots), [each.head for each in slots.question.mentions]
    kind = next((each for each in heads if each in _SPACES), None)
    return plan("find", what=f"{word} {kind}") if word and kind and len(heads) == 1 else None


def assemblies(slots: Slots) -> Plan:
    """An assembly is whole in the reply if any of it is in the region."""
    region = slots.region()
    why = "expand an assembly's handle to list its pieces" if region else ""
    return plan("describe_region", why, region=region, channels="assemblies")


def details(slots: Slots) -> Plan | None:
    if not (found := slots.places(1)):
        return None
    mention, thing = found[0]
    is_where = "where" in slots.cues and not {"size", "detail"} & slots.cues
    if mention.sort is Sort.POINT:
        return described(None, 2)(slots)
    if (thing.many > 1 or thing.is_a_piece) and (is_where or "size" in slots.cues):
        return plan("find", "each match has its position and size", what=mention.text)
    if (
        is_where
        and mention.sort is Sort.WORD
        and not mention.extreme
        and len(slots.subjects()) == 1
    ):
        return find(slots)
    is_of_a_set = thing.is_a_place and not slots.says("members?|children|list|expand")
    return plan("expand", handle=thing, lod=2 if is_of_a_set else None)


def audit(slots: Slots) -> Plan:
    checks = [kind.value for kind in Kind if kind in slots.cues]
    spared = slots.says(r"(?:ignor\w+|skip\w*|except|but not|other than|apart from) (.*)")
    if spared:
        left_out = {*vocabulary().cues_in([*map(stem_of, spared[1].split())])} & {*checks}
        checks = [e for e in checks if e not in left_out] or [
            kind.value for kind in Kind if left_out and kind not in left_out
        ]
    if Kind.SUNK in checks:
        checks.append(Kind.BURIED.value)
    if (slots.says("spawn|start") and "stop" in slots.cues) or slots.says(r"spawns? (?:in|inside)"):
        checks = [Kind.BLOCKED_START.value]
    things = [
        slots.things.meant(each)
        for each in slots.subjects()
        if each.head not in GROUND and not each.is_a_kind and each.is_known
        if each is not slots.after(f"{EXCEPT}|outside|ignor\\w+") and not slots.metres()
    ]
    is_of_play = bool({Kind.BLOCKED_START, Kind.UNCLIMBABLE, Kind.BLOCKED_DOORWAY} & {*checks})
    region = next((each for each in things if each.many == 1 and not is_of_play), None)
    where = region or (None if is_of_play else _suspects(slots))
    return plan("audit", region=where, checks=",".join(dict.fromkeys(checks)) or None)


def _suspects(slots: Slots) -> str | None:
    """The coins in `are any coins floating`, but not the tables in `what floats over tables`."""
    kinds = [each for each in slots.subjects() if each.head not in GROUND and each.is_known]
    if len(kinds) != 1 or slots.says(EXCEPT) or kinds[0] is not slots.after(_ASKED_OF):
        return None
    if slots.reads(r"ha(?:s|ve)|with|(?:some|any)thing|(?:thing|object|prop|item)s?|stuff"):
        return None
    thing = slots.things.meant(kinds[0])
    return thing.text if thing.many > 1 else None


def openings(slots: Slots) -> Plan:
    if best := _best_space(slots):
        return best
    mentions = [e for e in slots.subjects() if e.head not in ("door", "window") and e.is_known]
    things = [slots.things.meant(each) for each in mentions]
    at: Thing | str | None = next(
        (t for m, t in zip(mentions, things, strict=True) if m.sort is not Sort.WORD), None
    )
    if not at and "cave" in slots.cues and not slots.things.has("cave"):
        at = "cave"
    at = at or next((each for each in things[::-1] if each.many == 1), None)
    why = (
        f"{things[0].text!r} is no one place, so this is for every space"
        if things and not at
        else ""
    )
    return plan("find_opening", why, at=at)
