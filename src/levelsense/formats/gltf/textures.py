"""The textures that materials ask for, found but not decoded."""

from urllib.parse import unquote

from msgspec.structs import replace

from levelsense.formats.gltf.buffers import Buffers
from levelsense.formats.gltf.files import Files, UnavailableError, inline_bytes, is_inline
from levelsense.formats.gltf.schema import Document, Image, Sampler, pick
from levelsense.formats.limits import check_limit
from levelsense.scene.records import Skipped, Texture, Wrap

_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_GPU_FORMATS = ("ktx2", "ktx", "dds", "basis")


class Textures:
    def __init__(
        self, document: Document, buffers: Buffers, files: Files, skipped: list[Skipped]
    ) -> None:
        self._document = document
        self._buffers = buffers
        self._files = files
        self._skipped = skipped
        self._rows: dict[tuple[int | None, str | None, tuple[Wrap, Wrap]], int | None] = {}
        self.found: list[Texture] = []

    def row(self, index: int) -> int | None:
        """Where a glTF texture is in `found`, or None if it had to be skipped."""
        texture = pick(self._document.textures, index, "texture")
        sampler = Sampler()
        if texture.sampler is not None:
            sampler = pick(self._document.samplers, texture.sampler, "sampler")
        wrap = (_WRAPS.get(sampler.wrap_s, "repeat"), _WRAPS.get(sampler.wrap_t, "repeat"))
        choices = texture.extensions
        decodable = [choices.webp.source, texture.source, choices.avif.source]
        for source in (*decodable, choices.ktx2.source, choices.dds.source):
            if source is not None:
                # Exporters write a texture for each material, however many share the picture.
                image = pick(self._document.images, source, "image")
                if (key := (image.buffer_view, image.uri, wrap)) not in self._rows:
                    self._rows[key] = self._add(source, wrap, source in decodable)
                return self._rows[key]
        self._skip(texture.name or f"textures/{index}", "it has no image that levelsense reads")
        return None

    def detached(self) -> list[Texture]:
        """With copies of their bytes, because a view would keep the whole file in memory."""
        sizes = (len(each.data) for each in self.found if each.data is not None)
        check_limit("bytes of pictures", sum(sizes))
        return [e if e.data is None else replace(e, data=e.data.copy()) for e in self.found]

    def _add(self, index: int, wrap: tuple[Wrap, Wrap], decodable: bool) -> int | None:
        image = pick(self._document.images, index, "image")
        file = unquote(image.uri) if image.uri and not is_inline(image.uri) else ""
        name = image.name or file or f"images/{index}"
        if not decodable or (file or image.mime_type).lower().endswith(_GPU_FORMATS):
            self._skip(name, "it is KTX2 or DDS only; export it as PNG, JPEG or WebP")
            return None
        try:
            self.found.append(self._locate(image, name, wrap))
        except UnavailableError as error:
            self._skip(name, str(error))
            return None
        return len(self.found) - 1

    def _locate(self, image: Image, name: str, wrap: tuple[Wrap, Wrap]) -> Texture:
        if image.buffer_view is not None:
            data = self._buffers.view(image.buffer_view)
            return Texture(name=name, wrap=wrap, data=data)
        if not image.uri:
            raise UnavailableError("it has no data")
        if is_inline(image.uri):
            return Texture(name=name, wrap=wrap, data=inline_bytes(image.uri))
        return Texture(name=name, wrap=wrap, path=str(self._files.find(image.uri)))

    def _skip(self, name: str, reason: str) -> None:
        self._skipped.append(Skipped(kind="texture", name=name, reason=reason))
