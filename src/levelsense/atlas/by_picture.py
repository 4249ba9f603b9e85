"""Finds where a screenshot was taken."""

import time

import numpy as np
from PIL import Image

from levelsense import progress
from levelsense.arrays import lengths
from levelsense.atlas.glance import Glance
from levelsense.atlas.likeness import likeliest
from levelsense.atlas.locating import Guess, Locator
from levelsense.atlas.records import PIXELS, Index
from levelsense.atlas.resection import stance_of
from levelsense.atlas.results import found_at
from levelsense.atlas.screenshots import without_panels
from levelsense.atlas.shelf import shelf_of
from levelsense.atlas.stations import pose_of
from levelsense.atlas.stored import NO_ATLAS, is_out_of_date
from levelsense.errors import ArgumentError
from levelsense.facts.atlas import AtlasSearch, Found
from levelsense.level.revision import Revision
from levelsense.models import pictures
from levelsense.models.hub import NoModelError
from levelsense.phrasing.atlas import in_brief

LEAST_AGREEMENT, SURE_AGREEMENT = 0.28, 0.35
SECONDS = 22.0

_BATCH, _BATCHES, _FINALISTS = 10, 3, 3
_PROMISING, _CLOSE = 0.07, 0.22  # agreements; chance seldom gives even the first


def search_picture(level: Revision, picture: Image.Image, limit: int = 5) -> AtlasSearch:
    """The picture is one that `read_picture` gave."""
    deadline = time.monotonic() + SECONDS
    try:
        model = pictures.picture_model()
    except NoModelError as error:
        raise ArgumentError(f"a search by picture needs the image model: {error}") from None
    if (index := shelf_of(level).index()) is None:
        raise ArgumentError(NO_ATLAS)
    if not index.vectors.size:
        raise ArgumentError("the atlas has no image vectors; levelsense atlas build adds them")
    search = AtlasSearch(
        results=[], by="image", viewpoints=len(index), is_out_of_date=is_out_of_date(level, index)
    )
    picture = without_panels(picture)
    nearest = likeliest(shelf_of(level), index, model, picture, _BATCH * _BATCHES)
    locator = Locator(level, model, picture)
    guesses = list[Guess]()
    for start in range(0, len(nearest), _BATCH):
        progress.report("comparing the picture with renders")
        guesses += _refined(locator, index, nearest[start : start + _BATCH], deadline)
        if max((each.merit for each in guesses), default=0) >= SURE_AGREEMENT:
            break
        if time.monotonic() > deadline:
            search.remarks.append("time ran out before all the likely views were compared")
            break
    places = _distinct(guesses)
    for guess in [each for each in places if each.merit >= LEAST_AGREEMENT][:limit]:
        rival = max((each.merit for each in places if each is not guess), default=0)
        search.results.append(_found(level, locator, guess, rival))
    return search


def _refined(locator: Locator, index: Index, views: list[int], deadline: float) -> list[Guess]:
    rough = [
        locator.matched(view, stance_of(index.pose(view).camera()))
        for view in views
        if view == views[0] or time.monotonic() < deadline - 4
    ]
    if time.monotonic() < deadline - 4:
        rough = [locator.matched(*each[:2]) for each in _distinct(rough)[: 2 * _FINALISTS]]
    finalists = list[Guess]()
    for guess in _distinct(rough)[:_FINALISTS]:
        if finalists and time.monotonic() > deadline:
            break
        for _ in range(2):
            better = locator.matched(guess.viewpoint, guess.stance)
            if better.merit <= guess.merit:
                break
            guess = better
        guess = locator.aligned(guess)
        for _ in range(3 * (guess.merit > _PROMISING)):
            # Far off, patches say more than edges do.
            is_far = guess.merit < _CLOSE
            better = locator.aligned(
                locator.matched(guess.viewpoint, guess.stance) if is_far else guess
            )
            gain = better.merit - guess.merit
            guess = better if gain > 0 else guess
            if gain < 0.01:
                break
        finalists.append(guess)
    return finalists


def _distinct(guesses: list[Guess]) -> list[Guess]:
    """The best first."""
    kept = list[Guess]()
    for guess in sorted(guesses, key=lambda each: -each.merit):
        if not any(
            lengths(guess.stance[:3] - other.stance[:3]) < 0.2 * other.reach
            and np.cos(guess.stance[3] - other.stance[3]) > 0.95
            for other in kept
        ):
            kept.append(guess)
    return kept


def _found(level: Revision, locator: Locator, guess: Guess, rival: float) -> Found:
    """Where two places look alike, neither is sure."""
    fit = np.interp(guess.merit, (LEAST_AGREEMENT, SURE_AGREEMENT), (0.4, 0.99))
    confidence = round(float(fit / (1 + np.exp(25 * (rival - guess.merit)))), 2)
    camera = locator.camera(guess)
    pose = pose_of(camera.eye, camera.look_at, camera.fov, "ground")
    glance = Glance(level, pose)
    shows = in_brief(glance.table(), PIXELS)
    text = (
        f"a render from here agrees with the picture's edges at {guess.merit:.2f}. In view: {shows}"
    )
    found = found_at(level, pose.camera(camera.width, camera.height), text, guess.merit)
    found.viewpoint, found.confidence, found.shows = guess.viewpoint, confidence, shows
    if len(glance.rows):
        is_thing = ~glance.bodies.is_ground[glance.rows]
        found.target = glance.spot(glance.rows[(glance.shares * is_thing).argmax()]).handle or None
    return found
