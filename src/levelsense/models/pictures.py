"""The image model: DINOv2, a small vision transformer, run without torch."""

import os
from functools import cache, lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from levelsense import progress
from levelsense.arrays import Array
from levelsense.models.hub import NoModelError

SETTING = "LEVELSENSE_IMAGE_MODEL"
REPOSITORY, FILE = "facebook/dinov2-small", "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"

_PATCH, _PROJECTION = 14, "embeddings.patch_embeddings.projection"
_WHEREABOUTS = 24  # directions
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32) * 255


class PictureModel(Protocol):
    def features(self, picture: Image.Image, columns: int, rows: int) -> Array:
        """A vector for each patch of a grid (rows * columns, D)."""
        ...


class Dino:
    def __init__(self, file: Path) -> None:
        import onnxruntime  # type: ignore[import-untyped]
        from safetensors import SafetensorError
        from safetensors.numpy import load_file

        from levelsense.models.dino import encoder_of

        progress.report("loading the image model")
        try:
            weights = load_file(file)
            encoder = encoder_of(weights)
        except (SafetensorError, OSError, KeyError) as error:
            raise NoModelError(f"{file} is not that of {REPOSITORY}; replace it") from error
        options = onnxruntime.SessionOptions()
        # A build runs a picture on each core, and threads that spin would slow the renderer.
        options.log_severity_level, options.intra_op_num_threads = 4, 1
        self._session = onnxruntime.InferenceSession(encoder, options, ["CPUExecutionProvider"])
        self._weights = {name: each for name, each in weights.items() if "encoder" not in name}
        self._positions = lru_cache(8)(self._stretched_positions)
        # What differs among the patches of a blank picture tells only where in the frame they are.
        noise = np.random.default_rng(0).integers(60, 160, (10 * _PATCH, 16 * _PATCH, 3), np.uint8)
        blanks = Image.new("RGB", (1, 1), (110, 110, 110)), Image.fromarray(noise)
        patches = [self._encoded(each, 16, 10) for each in blanks]
        centred = np.vstack([each - each.mean(axis=0) for each in patches])
        self._whereabouts = np.linalg.svd(centred, full_matrices=False)[2][:_WHEREABOUTS]

    def features(self, picture: Image.Image, columns: int, rows: int) -> Array:
        patches = self._encoded(picture, columns, rows)
        return patches - patches @ self._whereabouts.T @ self._whereabouts

    def _encoded(self, picture: Image.Image, columns: int, rows: int) -> Array:
        sized = picture.convert("RGB").resize((columns * _PATCH, rows * _PATCH))
        pixels = (np.asarray(sized, np.float32) - _MEAN) / _SPREAD
        patches = pixels.reshape(rows, _PATCH, columns, _PATCH, 3).transpose(0, 2, 4, 1, 3)
        weights, bias = (self._weights[f"{_PROJECTION}.{each}"] for each in ("weight", "bias"))
        cells = patches.reshape(rows * columns, -1) @ weights.reshape(len(bias), -1).T + bias
        tokens = np.vstack([self._weights["embeddings.cls_token"][0], cells])
        tokens += self._positions(columns, rows)
        return self._session.run(None, {"tokens": tokens[None]})[0][0, 1:]

    def _stretched_positions(self, columns: int, rows: int) -> Array:
        learnt = self._weights["embeddings.position_embeddings"][0]
        side = round((len(learnt) - 1) ** 0.5)
        planes = np.einsum(
            "ry,cx,yxd->rcd",
            _cubic(side, rows),
            _cubic(side, columns),
            learnt[1:].reshape(side, side, -1),
            optimize=True,
        )
        return np.vstack([learnt[:1], planes.reshape(rows * columns, -1)])


def _cubic(old: int, new: int) -> Array:
    """The matrix (new, old) of torch's bicubic resampling, which the model was trained with."""
    places = (np.arange(new) + 0.5) * old / new - 0.5
    taps = np.floor(places).astype(int)[:, None] + np.arange(-1, 3)
    gaps = np.abs(taps - places[:, None])
    near, far = (1.25 * gaps - 2.25) * gaps**2 + 1, -0.75 * (((gaps - 5) * gaps + 8) * gaps - 4)
    matrix = np.zeros((new, old), np.float32)
    np.add.at(
        matrix, (np.arange(new)[:, None], taps.clip(0, old - 1)), np.where(gaps <= 1, near, far)
    )
    return matrix


def picture_model(*, may_download: bool = False) -> PictureModel:
    """Raises `NoModelError` where there is none at hand."""
    chosen = os.environ.get(SETTING, "")
    if chosen.casefold() == "off":
        raise NoModelError(f"{SETTING} is off")
    try:
        import onnx  # noqa: F401
        import safetensors  # noqa: F401
    except ImportError:
        raise NoModelError(
            'it is an extra: in the clone of levelsense, run uv tool install ".[vision]"'
        ) from None
    if chosen and not Path(chosen, FILE).is_file():
        raise NoModelError(f"{SETTING} must be off, or a folder with {FILE}")
    return _loaded(Path(chosen, FILE).absolute() if chosen else _from_hub(may_download))


def _from_hub(may_download: bool) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(path := try_to_load_from_cache(REPOSITORY, FILE, revision=REVISION), str):
        return Path(path)
    if not may_download:
        raise NoModelError("it is not downloaded yet; levelsense atlas build fetches it")
    progress.report(f"downloading the image model {REPOSITORY} (88 MB, once)")
    try:
        return Path(hf_hub_download(REPOSITORY, FILE, revision=REVISION, token=False))
    except Exception as error:  # the client has no one kind of error
        raise NoModelError(
            f"its download failed ({type(error).__name__}); set {SETTING} to a folder with {FILE}"
        ) from error


_loaded = cache(Dino)
