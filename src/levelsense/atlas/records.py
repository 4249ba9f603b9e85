"""What an atlas keeps: a file for each tile, and one index of them all."""

from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, starts_of
from levelsense.facts.atlas import Shown
from levelsense.view.camera import Camera

WIDTH, HEIGHT = 160, 90
PIXELS = WIDTH * HEIGHT

Purpose = Literal["ground", "close_up", "overview"]
PURPOSES: tuple[Purpose, ...] = ("ground", "close_up", "overview")
Source = Literal["asset", "name", "group", "material", "space", "style", "caption", "relation"]


class Pose(NamedTuple):
    eye: Point
    look_at: Point
    fov: float
    purpose: Purpose

    def camera(self, width: int = WIDTH, height: int = HEIGHT) -> Camera:
        return Camera(np.array(self.eye), np.array(self.look_at), self.fov, width, height)


class Label(NamedTuple):
    """Something that can be said of a view. A relation's `text` is between two assets."""

    source: Source
    text: str
    subject: str = ""
    anchor: str = ""


class Spot(NamedTuple):
    """Where a label applies. Two views of one spot show one place."""

    handle: str  # empty where it is no one thing
    centre: Point
    radius: float
    key: int = 0  # its object's, as it was


class Shot(Struct, array_like=True):
    pose: Pose
    signature: int  # of all that its picture depends on
    table: list[Shown]
    objects: int  # that own a pixel
    sky_pixels: int
    labels: list[tuple[Label, float, Spot]]  # each with how well the view shows it, from 0 to 1
    focus: Spot
    thumbnail: bytes  # JPEG
    vector: bytes = b""  # int8, of the thumbnail
    caption: str | None = None
    patches: bytes = b""


class Tile(Struct):
    key: int  # of all that its views may show
    shots: list[Shot]
    seen: bytes  # uint64: the keys of the objects in its views
    rendered: int  # of the shots, when it was made; the others were kept


class Texts(Struct):
    """Many strings, with no Python object for each."""

    data: Array
    starts: Array

    @classmethod
    def of(cls, texts: list[str]) -> "Texts":
        encoded = [each.encode(errors="replace") for each in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts_of([*map(len, encoded)]))

    @classmethod
    def joined(cls, parts: "list[Texts]") -> "Texts":
        lengths = np.concatenate([np.diff(each.starts) for each in parts])
        return cls(np.concatenate([each.data for each in parts]), starts_of(lengths))

    def __getitem__(self, index: int) -> str:
        return self.data[self.starts[index] : self.starts[index + 1]].tobytes().decode()


class Index(Struct, kw_only=True, dict=True):
    content: int  # the level's key, when it was built
    spacing: float
    objects: int
    seen: int
    captions: int
    tiles: list[str]
    tile_starts: Array  # (tiles + 1,) viewpoints
    poses: Array  # (viewpoints, 7): eye, look_at, fov
    purposes: Array  # (viewpoints,) uint8
    summaries: Texts
    vectors: Array  # (viewpoints, D) int8; D is 0 without the image model
    labels: list[Label]
    label_starts: Array  # (labels + 1,) postings
    views: Array  # (postings,) int32
    weights: Array  # (postings,) uint8
    spots: Array  # (postings,) int32
    spheres: Array  # (spots, 4) float32: centre and radius
    spot_keys: Array  # (spots,) uint64
    spot_handles: Texts

    def __len__(self) -> int:
        return len(self.poses)

    def pose(self, view: int) -> Pose:
        a, b, c, x, y, z, fov = self.poses[view].tolist()
        return Pose((a, b, c), (x, y, z), fov, PURPOSES[self.purposes[view]])
