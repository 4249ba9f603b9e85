"""A second opinion on a question, from the text model, where that is at hand."""

import os
from functools import cache

import numpy as np
from msgspec import Struct

from levelsense import progress
from levelsense.arrays import Array
from levelsense.level import stamps
from levelsense.models.embedder import Embedder, text_embedder
from levelsense.models.hub import SETTING, NoModelError, cached_folder
from levelsense.routing.intents import intents
from levelsense.routing.question import Mention, Question
from levelsense.routing.tokens import Sort
from levelsense.store import cache as store

_SHARPNESS, _RIDGE = 2.0, 0.15
_MOST_WORDS = 21  # the model reads little more, and a long question asks at its end
_SAID = {Sort.POINT: "this point", Sort.BOX: "this area"}


class _Fit(Struct):
    vectors: Array  # of the examples
    weights: Array  # (examples, intents)


def scores_by_meaning(question: Question) -> Array | None:
    """One for each intent. Routing never starts the model's download."""
    if not (os.environ.get(SETTING) or cached_folder()):
        return None
    try:
        embedder = text_embedder(store.folder("models"))
    except NoModelError:
        return None
    fit, asked = _fit(embedder), embedder.vectors([_plainly(question)])
    scores: Array = (_likeness(asked, fit.vectors) @ fit.weights)[0]
    return scores


@cache
def _fit(embedder: Embedder) -> _Fit:
    name = f"{intents().key}.vectors-{stamps.digest(embedder.identity)}"
    if (fit := store.fetch(name, _Fit)) is None:
        progress.report("reading example questions with the text model, once only")
        vectors = embedder.vectors([*map(_plainly, intents().examples)])
        likeness = _likeness(vectors, vectors) + _RIDGE * np.eye(len(vectors), dtype=np.float32)
        store.keep(name, fit := _Fit(vectors, np.linalg.solve(likeness, intents().labels)))
    return fit


def _likeness(these: Array, those: Array) -> Array:
    likeness: Array = np.exp(_SHARPNESS * (these @ those.T - 1))
    return likeness


def _plainly(question: Question) -> str:
    """Names and figures mean nothing to the model."""
    letters = iter("ABC" * len(question.parts))

    def said(mention: Mention) -> str:
        if mention.is_a_camera:
            return "the camera"
        is_a_name = mention.sort is Sort.NAME
        return f"object {next(letters)}" if is_a_name else _SAID.get(mention.sort, mention.text)

    text = " ".join(said(e) if isinstance(e, Mention) else e.text for e in question.parts)
    return " ".join(text.split()[-_MOST_WORDS:])
