"""What engines and exporters mean by the names that they give."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Certainty(Enum):
    SURE = auto()  # its engine never draws it
    LIKELY = auto()
    POSSIBLE = auto()


class ColliderName(NamedTuple):
    target: str  # what it is named after
    certainty: Certainty


_NUMBERING = re.compile(r"(?<=[^\W_])(?:[ _-]*\d+|[ _]*\(\d+\))$|(?<=\S)\.\d+$")
_COPY_NUMBER = re.compile(r"(?<=\S)\.\d{3,}$")  # Blender's
_GENERIC = re.compile(
    r"(?:sm|p|poly|ico|uv|static|default|mesh(?:es)?|object|obj|node|model|geo|geom|geometry|shape"
    r"|surface|material|group|actor|component|instance[sd]?|primitive|section|untitled|empty|id|cube"
    r"|box|würfel|cubo|plane|sphere|cylinder|cone|circle|torus|grid|text|line|b[eé]zier|curve|[\W\d_])*",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"(?:(?:object|mesh|node|geom?|geometry|shape|model|render|visuals?|section|primitive|default"
    r"|material|instance3d|(?:static|skeletal)meshcomponent)[\W\d_]*)*",
    re.IGNORECASE,
)
_PART_SUFFIX = re.compile(
    r"[ _.-]?(?:mesh|geo|shape|primitive|section|submesh)[ _.]?\d*", re.IGNORECASE
)
_WRAPPER = re.compile(
    r"(?:root|scene|world|level|map|sketchfab_|gltf_|auxscene|collection|node|model|[\W\d_])*"
    r"|rootnode.*|.*\.(?:fbx|obj|gltf|glb|blend|dae|gles|usd[acz]?)",
    re.IGNORECASE,
)
_SPECIAL = re.compile(
    r"col|^(?:U[BCS][XP]|MCDCX)_|volume|trigger|-(?:navmesh|occonly)", re.IGNORECASE
)
_LOD = re.compile(r"(?:(.*?)[ _.-])?lod[ _]?(\d)([._]\d+| \(\d+\)|)", re.IGNORECASE)
_HELPER = re.compile(r"-(?:navmesh|occonly)(?:\.\d+)?$", re.IGNORECASE)  # Godot's
_UNIMPORTED = re.compile(r"-noimp(?:\.\d+)?$", re.IGNORECASE)
_COLLIDERS = {
    Certainty.SURE: r"(?:UCX|UBX|USP|UCP|MCDCX)_(.+)|(.+)[-_$](?:conv)?colonly(?:[._]\d+)?",
    Certainty.LIKELY: r"(.*?)[ _.-]?(?:collider|collision)s?(?:[ _]?(?:mesh|shape3?d?))?[\d_. ]*"
    r"|(?:collider|collision)_(.+)",
    Certainty.POSSIBLE: r"(.+)_col[\d_.]*|col_(.+)",
}
_VOLUME = re.compile(
    r"(?:(?<![a-z])|(?-i:(?=[A-Z][a-z])))"  # where a word starts: a `Skill_Volume` kills nobody
    r"(?:(trigger|blocking|kill_?z?|nav_?mesh_?bounds|post_?process|audio|physics|water|fog)"
    r"[ _]?volumes?|(trigger)[ _]?(?:box|sphere|capsule))(?-i:(?![a-z]))",
    re.IGNORECASE,
)
_MAY_BE_DRAWN = ("audio", "physics", "water", "fog")  # as a volume knob or a body of water is
_PLAYER_START = re.compile(r"player[ _]?(?:start|spawn)|spawn[ _]?point", re.IGNORECASE)
_FOLIAGE = re.compile(
    r"(?<![a-z])(?:foliage|tree|pine|birch|oak|palm|spruce|fir|bush|shrub|fern|grass|reed|flower"
    r"|maple|willow|beech|aspen|poplar|cedar|cypress|bamboo|wheat|barley|ivy)"
    r"(?:e?s)?(?![a-z])"
)

# A live level is assembled again after each edit, with nearly the same names.
_remembered = lru_cache(maxsize=2**16)


@_remembered
def without_copy_number(name: str) -> str:
    return _COPY_NUMBER.sub("", name)


@_remembered
def without_numbering(name: str) -> str:
    """`Crate.016`, `Crate_02`, `Crate2` and `Crate (3)` are all `Crate`. One number goes."""
    return _NUMBERING.sub("", name)


@_remembered
def is_generic(name: str) -> bool:
    """Whether a tool chose the name, so that it says nothing of what the thing is."""
    return len(name) < 80 and bool(_GENERIC.fullmatch(name))


@_remembered
def is_placeholder(name: str) -> bool:
    """Whether an exporter made the node only to carry a mesh."""
    return len(name) < 80 and bool(_PLACEHOLDER.fullmatch(name))


@_remembered
def is_wrapper(name: str) -> bool:
    """Whether an exporter made the node only to hold the whole file."""
    return len(name) < 200 and bool(_WRAPPER.fullmatch(name))


def is_part_name(name: str, whole: str, materials: list[str]) -> bool:
    """Whether the name is that of `whole`, with what exporters add for one of its meshes."""
    if _COPY_NUMBER.search(name):  # Blender numbers each object of a duplicate by itself
        name, whole = (re.sub(r"\.\d{3,}", "", each) for each in (name, whole))
    if not whole or not name.startswith(whole):
        return False
    suffix = name[len(whole) :]
    if _PART_SUFFIX.fullmatch(suffix):
        return True
    # Sketchfab writes `Crate_Wood_0`, or `Crate__0` with no material.
    material = re.sub(r"_\d+$", "", suffix)[1:]
    return suffix == "__0" or (bool(material) and material in map(without_copy_number, materials))


def level_of_detail(name: str) -> tuple[str, int] | None:
    """The name without its level, and the level, for names like `Rock_LOD1`."""
    match = _LOD.fullmatch(name) if "lod" in name.lower() else None
    return ((match[1] or "") + match[3], int(match[2])) if match else None


@_remembered
def may_be_special(name: str) -> bool:
    """A quick test that spares most names the three below."""
    return bool(_SPECIAL.search(name))


def collider_name(name: str) -> ColliderName | None:
    for certainty, pattern in _COLLIDERS.items():
        if match := re.fullmatch(pattern, name[:200], re.IGNORECASE):
            return ColliderName(next(filter(None, match.groups()), ""), certainty)
    return None


def is_helper(name: str) -> bool:
    return bool(_HELPER.search(name))


def is_unimported(name: str) -> bool:
    """Whether Godot leaves the node out, with all that is below it."""
    return "-" in name and bool(_UNIMPORTED.search(name))


def volume_type(name: str, *, has_mesh: bool) -> str | None:
    match = _VOLUME.search(name)
    purpose = (match[1] or match[2]).lower().replace("_", "") if match else None
    return None if has_mesh and purpose in _MAY_BE_DRAWN else purpose


def is_player_start(name: str) -> bool:
    return bool(_PLAYER_START.search(name))


def is_foliage(name: str) -> bool:
    return bool(_FOLIAGE.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
