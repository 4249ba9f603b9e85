"""Facts about a picture. `facts.seeing` works them out, and needs the ray engine to."""

from typing import Any, Literal

from msgspec import Struct

from levelsense.arrays import Point
from levelsense.facts.camera import NativeCamera
from levelsense.facts.framing import Framed
from levelsense.facts.listing import Listing
from levelsense.facts.opinion import Opinion
from levelsense.facts.plan import PlanView


class Area(Struct, kw_only=True):
    """Some pixels of the frame."""

    pixels: int
    where: str  # a ninth of the frame
    spread: Literal["compact", "wide", "tall", "broad", "scattered"]
    box: tuple[int, int, int, int]  # first column, first row, last column, last row
    distance: float | None  # to its nearest pixel; the sky has none
    farthest: float | None


class Owner(Area, kw_only=True):
    handle: str
    name: str
    asset: str
    description: str | None


class Keyed(Area, kw_only=True):
    """With how a `labeled` or a `mask` picture shows it."""

    mark: int | None = None
    mark_at: tuple[int, int] | None = None  # one of its pixels
    color: str | None = None


class GroundLayer(Keyed, kw_only=True):
    name: str | None  # the faintest layers together have none
    is_painted: bool  # or else it is a material


class Glimpse(Struct, kw_only=True):
    handle: str
    name: str
    pixels: int


class Through(Struct, kw_only=True):
    """What is seen through the pixels that something clear owns."""

    pixels: int
    sky_pixels: int
    objects: Listing[Glimpse]


class Meaning(Struct, kw_only=True):
    asset: str
    description: str
    described_by: str  # person, model or built_in


class Entry(Keyed, kw_only=True):
    """A row of the table. What is said of one object is said of the one with most pixels."""

    handle: str
    kind: Literal["object", "cluster", "asset", "family"]
    objects: int
    is_subject: bool  # it holds the object that is looked at
    largest: str
    name: str
    asset: str
    asset_path: str | None
    assets: dict[str, int]  # pixels, of those that own most
    is_foliage: bool
    atmosphere: str | None  # sky, clouds or fog
    description: str | None
    described_by: str | None
    meanings: list[Meaning]  # of the assets that own most
    extras: Any
    is_ground: bool
    materials: dict[str, int]  # pixels, of those that cover most; painted layers count as such
    layers: list[GroundLayer]
    through: Through | None


class Rest(Struct, kw_only=True):
    """The objects that the table leaves out."""

    objects: int
    pixels: int
    assets: dict[str, int]


class Influence(Struct, kw_only=True):
    """A light, a volume or an atmosphere."""

    handle: str
    kind: str
    type: str | None
    share: float | None  # of the frame, about: what it lights, or what looks into it
    holds_eye: bool = False
    meaning: str | None = None


class Lack(Struct, kw_only=True):
    """It is in view in the editor, and not in our picture."""

    name: str
    kind: str
    reason: str
    share: float | None  # of the frame, about, where its size is known


class Spot(Struct, kw_only=True):
    """Where a ray meets a surface."""

    handle: str
    name: str
    asset: str
    id: str  # the engine's own
    part: str | None
    material: str | None
    layer: str | None
    point: Point
    native_point: Point
    normal: Point
    distance: float


class Pixel(Struct, kw_only=True):
    x: int
    y: int
    hit: Spot | None  # none for the sky
    is_clear: bool
    behind: Spot | None


class Unseen(Struct, kw_only=True):
    """An object that was looked at, and owns no pixel."""

    handle: str
    pixels_behind_glass: int


class Sought(Struct, kw_only=True):
    """How much of a target is in a view that was not aimed at it."""

    target: str
    pixels: int
    objects: int  # that own any
    of: int


class Depth(Struct):
    near: float
    far: float


class View(Struct, kw_only=True):
    image: str
    mode: str
    lod: int
    width: int
    height: int
    eye: Point
    look_at: Point
    fov: float
    heading: float
    pitch: float
    native: NativeCamera
    sky_pixels: int
    void_pixels: int  # those of the sky that lie below the horizon
    sky: Area | None
    objects: Listing[Owner]
    assets: dict[str, int]  # pixels, of the assets that own most
    summary: list[Entry]  # the table of LoD3
    table: list[Entry]
    table_pages: int
    rest: Rest
    through: Through | None
    affects: Listing[Influence]
    lacks: Listing[Lack]
    enrichment: list[str]
    unreadable_textures: tuple[str, ...]
    inside: str | None  # the object that the eye is in
    from_behind: str | None  # a large object that shows only the backs of its faces
    unseen: Unseen | None
    pixel: Pixel | None
    depth: Depth | None
    is_fov_assumed: bool = False  # the editor does not tell its viewport's
    sought: Sought | None = None
    framing: Framed | None = None
    opinion: Opinion | None = None
    verdict: str | None = None

    @property
    def failed(self) -> bool:
        return self.verdict not in (None, "PASS")


class AskedPlan(PlanView, kw_only=True):
    opinion: Opinion
    verdict: str | None

    @property
    def failed(self) -> bool:
        return self.opinion.failed
