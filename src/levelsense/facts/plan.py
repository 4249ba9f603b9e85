"""Facts about a plan: what it covers, how to read a place off it, and what its marks are."""

from msgspec import Struct

from levelsense.arrays import Point
from levelsense.facts.listing import Listing

OVERLAYS = ("landmarks", "clusters", "rooms", "openings", "findings")


class Shown(Struct):
    handle: str
    name: str
    pixels: int


class Mark(Struct, kw_only=True):
    handle: str
    kind: str
    label: str | None  # as it is written on the plan; None where nothing is
    position: Point
    pixel: tuple[int, int]
    count: int | None = None
    area: float | None = None
    width: float | None = None
    passable: bool | None = None
    severity: str | None = None
    objects: list[str] = []
    is_hidden: bool = False  # under a roof, or on another storey


class PlanRoute(Struct, kw_only=True):
    start: str
    end: str
    reachable: bool | None
    length: float | None
    blocked_by: list[str]
    is_partly_hidden: bool


class OtherStorey(Struct):
    floor: float
    target: str  # a room on it


class PlanView(Struct, kw_only=True):
    is_brief: bool = False  # the text lists no marks
    image: str
    width: int
    height: int
    covers: tuple[tuple[float, float], tuple[float, float]]  # the map's south-west and north-east
    metres_per_pixel: float
    origin: tuple[float, float]  # x and y at the picture's top left corner
    cut: float | None  # its height over the main floor; None from above
    cut_range: tuple[float, float] | None  # over all the rooms, where their floors differ
    contour_interval: float | None
    other_storeys: list[OtherStorey]
    overlays: list[str]
    marks: list[Mark]
    left_out: dict[str, int]  # what has no mark, by overlay
    route: PlanRoute | None
    may_hold_rooms: bool  # something is built here, and was not opened
    unmeasured_sites: int
    sky_pixels: int  # bare paper, with the margins
    objects: Listing[Shown]
