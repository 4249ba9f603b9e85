"""What a reply says beside its table."""

from levelsense.facts.view import Influence, Lack, Pixel, Spot, View
from levelsense.gsdl.document import Line, say
from levelsense.gsdl.values import Names, Number, Portion, Text, Vector, fields
from levelsense.phrasing import measures
from levelsense.scene.handles import shown

_FEW = 4
_LEGENDS = {
    "labeled": "a number in the picture is a row's mark; a line leads to what is too small for it",
    "mask": "a row's color is its CSS name; gray is the rest, black the sky",
    "editor": "the picture is the editor's own; the rows are measured from our copy of the level",
    "normal": "colour = 127.5 × (normal + 1), red east, green north, blue up; black is sky",
}


def legend(view: View) -> list[Line]:
    words = _LEGENDS.get(view.mode)
    if view.depth:
        near, far = f"{view.depth.near:g}", f"{view.depth.far:g}"
        words = f"metres from the eye = {near} × ({far}/{near})^((255 - grey)/254); black is sky"
    return [say("view", "marks", Text(words))] if words else []


def warnings(view: View) -> list[Line]:
    """Why the picture may not be what was meant."""
    lines: list[Line] = []
    if view.inside:
        lines.append(say("view", "inside", view.inside, Text("the eye sees its faces from behind")))
    elif view.from_behind:
        words = "only the backs of its faces are seen: the eye may be under or inside it"
        lines.append(say(view.from_behind, "sight", Text(words)))
    if view.is_fov_assumed:
        words = "the editor does not tell its field of view; give fov if it is not this"
        lines.append(say("view", "editor", fields(fov=Number(view.fov, 0, "°", True)), Text(words)))
    if sought := view.sought:
        said = "it is in this view" if sought.pixels else "it is out of the frame, or hidden"
        counts = fields(
            target=measures.prose(sought.target, 60),
            objects=Number(sought.objects),
            of=Number(sought.of),
        )
        lines.append(say("target", "pixels", Number(sought.pixels), counts, Text(said)))
    if unseen := view.unseen:
        words = "it is hidden by other things, or too small to own a pixel"
        if unseen.pixels_behind_glass:
            words = f"it is behind glass, where {unseen.pixels_behind_glass} pixels show it"
        lines.append(say(unseen.handle, "pixels", Number(0), Text(words)))
    return lines


def surroundings(view: View) -> list[Line]:
    """A few of each kind, and the count of those that are left out."""
    lines: list[Line] = []
    influences = view.affects.first(len(view.affects))
    for kind in "atmosphere", "light", "volume":
        found = [each for each in influences if each.kind == kind]
        lines += map(_influence, found[:_FEW])
        if cut := _portion(_FEW, len(found)):
            lines.append(say("view", "cut", cut, Text(f"{kind}s that affect it")))
    lines += map(_lack, view.lacks.first(_FEW))
    if cut := _portion(_FEW, len(view.lacks)):
        lines.append(say("view", "cut", cut, Text("things that it lacks")))
    if view.unreadable_textures:
        words = Text("textures that cannot be decoded are drawn white")
        lines.append(say("view", "skipped", measures.names(view.unreadable_textures[:_FEW]), words))
    return lines


def surroundings_in_brief(view: View) -> list[Line]:
    handles = Names(tuple(each.handle for each in view.affects.first(3)))
    affects = say("view", "affects", handles, _portion(3, len(view.affects)))
    return [*[affects] * bool(view.affects), *lacks_in_brief(view)]


def lacks_in_brief(view: View, most: int = 2) -> list[Line]:
    names = measures.names([each.name for each in view.lacks.first(most)]) if most else None
    return [say("view", "lacks", names, _portion(most, len(view.lacks)))] if view.lacks else []


def _portion(most: int, whole: int) -> Portion | None:
    return Portion(most, whole) if most < whole else None


def _about(share: float | None) -> Number | None:
    if share is None:
        return None
    return Number(100 * share, measures.significant(100 * share, 1).digits, "%", is_estimate=True)


def _influence(influence: Influence) -> Line:
    is_light = influence.kind == "light"
    kind = "_".join(filter(None, (influence.type, influence.kind)))
    details = fields(
        kind=influence.type if influence.meaning else kind,
        lights=_about(influence.share) if is_light else None,
        covers=None if is_light or influence.holds_eye else _about(influence.share),
        holds_eye="yes" if influence.holds_eye else None,
    )
    meaning = Text(influence.meaning) if influence.meaning else None
    return say(influence.handle, "affects", "view", details, meaning)


def _lack(lack: Lack) -> Line:
    details = fields(kind=lack.kind, covers=_about(lack.share))
    name = lack.name if lack.kind != "geometry" else shown(lack.name)
    return say("view", "lacks", name, details, measures.prose(lack.reason, 100))


def pixel_lines(pixel: Pixel) -> list[Line]:
    at = Vector((Number(pixel.x), Number(pixel.y)), "px")

    def told(predicate: str, spot: Spot | None) -> Line:
        if spot is None:
            return say("pixel", predicate, "sky", fields(at=at))
        details = fields(
            at=at,
            asset=shown(spot.asset) if spot.asset != spot.name else None,
            part=spot.part and shown(spot.part),
            material=spot.material and shown(spot.material),
            layer=spot.layer and shown(spot.layer),
            point=measures.point(spot.point),
            native=measures.point(spot.native_point, unit=""),
            normal=measures.point(spot.normal, unit=""),
            d=measures.length(spot.distance),
            id=measures.prose(spot.id),
        )
        return say("pixel", predicate, spot.handle, details)

    return [told("hit", pixel.hit), *([told("through", pixel.behind)] if pixel.is_clear else [])]
