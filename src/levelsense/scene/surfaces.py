"""Decodes a scene's textures, and says where its surfaces are cut out."""

import io
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Semaphore

import numpy as np
from msgspec import Struct
from PIL import Image

from levelsense import progress
from levelsense.arrays import Array, starts_of
from levelsense.geometry.textures import CLAMP, MIRROR, NO_CUTOUTS, REPEAT, Cutouts, Pictures
from levelsense.scene.columns import Scene
from levelsense.scene.records import Material, Texture

_WRAPS = {"repeat": REPEAT, "clamp": CLAMP, "mirror": MIRROR}
_MOST_TEXELS = 64_000_000  # of all textures together; each gets an equal share
_MOST_PIXELS = 2**33  # before they are shrunk; past it, those over an equal share are left out
_PIXELS_AT_ONCE = 2**27
_LARGEST_SIDE = 1024
# A blended surface owns its pixels unless its texture is all but clear there.
_BLEND_CUTOFF = 0.1


class Decoded(Struct):
    pictures: Pictures
    unreadable: list[str]  # names of the textures that are drawn plain white


def decode_textures(scene: Scene, earlier: tuple[Scene, Decoded] | None = None) -> Decoded:
    """A texture that an earlier scene had too is not decoded again."""
    if earlier and list(map(id, earlier[0].textures)) == list(map(id, scene.textures)):
        return earlier[1]
    known = _images(*earlier) if earlier else {}
    progress.report(f"decoding {len(scene.textures)} textures")
    side = min(_LARGEST_SIDE, int((_MOST_TEXELS / max(len(scene.textures), 1)) ** 0.5))
    with ThreadPoolExecutor() as pool, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow's, about large or damaged pictures
        fresh = [each for each in scene.textures if id(each) not in known]
        sizes = dict(zip(map(id, fresh), map(_pixels, fresh), strict=True))
        most = _MOST_PIXELS // len(fresh) if sum(sizes.values()) > _MOST_PIXELS else _MOST_PIXELS
        wanted = [each for each in fresh if 0 < sizes[id(each)] <= most]
        # Few enough at a time that the largest fit in memory together.
        room = Semaphore(max(_PIXELS_AT_ONCE // max([1, *(sizes[id(e)] for e in wanted)]), 1))

        def decode(texture: Texture) -> list[Array] | None:
            with room:
                return _decode(texture, side)

        made = known | dict(zip(map(id, wanted), pool.map(decode, wanted), strict=True))
    decoded = [made.get(id(each)) for each in scene.textures]
    white = [np.full((1, 1, 4), 255, np.uint8)]
    images = [white if image is None else image for image in decoded]
    starts = starts_of([sum(copy.size // 4 for copy in image) for image in images])
    layouts = [
        (start, image[0].shape[1], image[0].shape[0], *(_WRAPS[wrap] for wrap in texture.wrap))
        for start, image, texture in zip(starts[:-1], images, scene.textures, strict=True)
    ]
    texels = np.concatenate([copy.reshape(-1, 4) for image in [*images, white] for copy in image])
    return Decoded(
        Pictures(texels, np.array(layouts, np.int64).reshape(-1, 5)),
        [each.name for each, image in zip(scene.textures, decoded, strict=True) if image is None],
    )


def _images(scene: Scene, decoded: Decoded) -> dict[int, list[Array]]:
    """As `_decode` gave them, but with the smaller copies in one run."""
    texels, layouts = decoded.pictures
    runs = np.split(texels[:-1], layouts[1:, 0])
    return {
        id(texture): [run[: width * height].reshape(height, width, 4), run[width * height :]]
        for texture, run, (_, width, height, *_) in zip(scene.textures, runs, layouts, strict=False)
        if texture.name not in decoded.unreadable
    }


def _opened(texture: Texture) -> Image.Image:
    source = texture.path if texture.data is None else io.BytesIO(texture.data.tobytes())
    return Image.open(source or "", formats=["PNG", "JPEG", "WEBP", "TGA", "BMP", "TIFF"])


def _pixels(texture: Texture) -> int:
    """As its header says, or 0 where that cannot be read."""
    with suppress(Exception), _opened(texture) as image:  # Pillow raises many types on damage
        return image.width * image.height
    return 0


def _decode(texture: Texture, side: int) -> list[Array] | None:
    """The picture, and ever smaller copies of it."""
    try:
        with _opened(texture) as image:
            image.draft(None, (side, side))
            bands = image.convert("RGBA").split()
    except Exception:  # likewise
        return None
    # Band by band, because shrinking them together loses the colour under clear texels.
    copies = [[band.reduce(-(-max(band.size) // side)) for band in bands]]
    while max(copies[-1][0].size) > 1:
        copies.append([band.reduce(2) for band in copies[-1]])
    return [np.dstack([np.asarray(band) for band in copy]) for copy in copies]


def cutouts_of(scene: Scene, pictures: Pictures) -> Cutouts:
    cutoffs = np.array([_cutoff(material) for material in scene.materials], np.float32)
    textures = [
        (-1 if each.opacity_texture is None else each.opacity_texture, each.opacity_channel)
        for each in scene.materials
    ]
    return Cutouts(
        palettes=scene.instances.palettes,
        materials=scene.slot_materials,
        slots=scene.meshes.slots,
        triangles=scene.meshes.triangles,
        uvs=scene.meshes.uvs,
        colors=scene.meshes.colors,
        textures=np.array(textures, np.int32).reshape(-1, 2),
        cutoffs=cutoffs if has_cutouts(scene) else cutoffs[:0],
        fronts_only=np.array([_is_outline(each) for each in scene.materials], bool),
        pictures=pictures,
    )


def seen_through(scene: Scene, are_clear: Array, others: Cutouts | None = None) -> Cutouts:
    """Cut out these materials wholly, besides whatever `others` cuts."""
    cutouts = others or cutouts_of(scene, NO_CUTOUTS.pictures)
    cutoffs = others.cutoffs if others and len(others.cutoffs) else 0
    return cutouts._replace(
        cutoffs=np.where(are_clear, np.inf, cutoffs).astype(np.float32),
        textures=cutouts.textures if others else np.full_like(cutouts.textures, -1),
    )


def has_cutouts(scene: Scene) -> bool:
    return any(_cutoff(material) or _is_outline(material) for material in scene.materials)


def _is_outline(material: Material) -> bool:
    """A toon outline is a shell turned inside out, which would hide what it is drawn around."""
    return not material.double_sided and "outline" in material.name.casefold()


def _cutoff(material: Material) -> float:
    if material.alpha == "mask":
        return material.cutoff / max(material.opacity, 1e-6)
    blended_texture = material.alpha == "blend" and material.opacity_texture is not None
    return _BLEND_CUTOFF if blended_texture else 0.0
