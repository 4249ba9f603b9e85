"""The ground, and the shapes in it."""

from collections import Counter

from levelsense.facts.terrain import Feature, Ground, Terrain
from levelsense.gsdl.document import Comment, Line, Statement, say
from levelsense.gsdl.values import Box, Class, Number, Portion, Size, Tally, Text, fields
from levelsense.phrasing import measures
from levelsense.scene.handles import shown

_KINDS = ("hill", "hollow", "water", "slope", "flat")


def terrain_lines(subject: str, terrain: Terrain, most: int) -> list[Line]:
    """`most` limits each kind of feature: twice as many hills, and half as many slopes or flats."""
    lines: list[Line] = [Comment("-- terrain --")]
    ground, counts = terrain.ground, Counter[str](each.kind for each in terrain.features)
    if ground is None:
        lines.append(say(subject, "none", Text(_no_ground(terrain))))
    else:
        lines.append(_summary(subject, ground, most))
        lines += _layers(subject, ground, most) if most else []
        if missing := [f"{kind}s" for kind in _KINDS[:2] if not counts[kind]]:
            least = measures.significant(ground.least_prominence, 2, "m")
            words = f"no {' or '.join(missing)} of {least} or more have their middle here"
            lines.append(say(subject, "none", Text(words)))
    room = {"hill": 2 * most, "hollow": most, "water": most, "slope": most // 2, "flat": most // 2}
    listed = [
        feature
        for kind in _KINDS
        for feature in [each for each in terrain.features if each.kind == kind][: room[kind]]
    ]
    lines += [_feature(subject, feature) for feature in listed]
    if len(listed) < len(terrain.features):
        cut = Portion(len(listed), len(terrain.features))
        whole = measures.tally({kind: counts[kind] for kind in _KINDS if counts[kind]})
        lines.append(say(subject, "cut", cut, whole, Text("a smaller region lists more")))
    return lines


def _no_ground(terrain: Terrain) -> str:
    if terrain.is_unmeasured:
        return "this is beyond the level's ground; a flat backdrop is not measured so far out"
    return "no ground here: no wide surface that faces up lies under the rest"


def _percent(share: float) -> Number:
    return Number(100 * share, int(0 < share < 0.01), "%")


def _summary(subject: str, ground: Ground, most: int) -> Statement:
    digits = 1 if ground.highest - ground.lowest >= 5 else 2
    details = fields(
        z=Box(((Number(ground.lowest, digits), Number(ground.highest, digits)),), "m"),
        flat=_percent(ground.flat),
        steep=_percent(ground.steep),
        water=_percent(ground.water) if ground.water else None,
        roofed=_percent(ground.roofed) if ground.roofed >= 0.25 else None,
        covers=_percent(ground.coverage) if ground.coverage < 0.95 else None,
        cell=measures.significant(ground.cell, 2, "m") if most else None,
    )
    named = ground.handles[: min(most, 2)]
    cut = Portion(len(named), ground.objects) if 0 < len(named) < ground.objects else None
    return say(subject, "terrain", details, measures.names(named) if named else None, cut)


def _layers(subject: str, ground: Ground, most: int) -> list[Line]:
    if len(ground.layers) == 1 and "unnamed" in ground.layers:
        return []
    listed = list(ground.layers.items())[: most + 2]
    shares = Tally({shown(name): _percent(share) for name, share in listed})
    cut = Portion(len(listed), len(ground.layers)) if len(listed) < len(ground.layers) else None
    return [say(subject, "layers", shares, fields(by=ground.layers_are), cut)]


def _feature(subject: str, feature: Feature) -> Statement:
    def metres(value: float | None) -> Number | None:
        return None if value is None else measures.significant(value, 2, "m", most_digits=2)

    is_patch = feature.level is not None
    details = fields(
        at=measures.point(feature.position, 1 if max(feature.extent) >= 5 else 2),
        height=metres(feature.height),
        depth=metres(feature.depth),
        span=Size(tuple(measures.significant(side, 2) for side in feature.extent), "m"),
        area=measures.significant(feature.area, 2, "m²") if is_patch else None,
        clear_across=metres(feature.clear_width),
        clear_at=feature.clear_at and measures.point(feature.clear_at, 1),
        steepness=None if feature.steepness is None else measures.degrees(feature.steepness),
        faces=feature.aspect,
        above="slope" if feature.is_on_slope and feature.height else None,
        below="slope" if feature.is_on_slope and feature.depth else None,
        object=feature.handle,
    )
    return say(subject, "landform", Class(feature.kind), details)
