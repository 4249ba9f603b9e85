"""Tries eyes round a subject in batches, with a few rays each, and keeps the most promising."""

import numpy as np

from levelsense.arrays import Array, box_corners, lengths, top
from levelsense.spatial.bodies import Bodies
from levelsense.view.framing import lens
from levelsense.view.framing.figures import SPOTS
from levelsense.view.framing.shot import LEAST_COVERAGE, LEAST_VISIBLE, WIDEST_ANGLE
from levelsense.view.framing.standing import (
    AROUND,
    CLEARANCE,
    ELBOW_ROOM,
    are_in_the_open,
    clearances,
)
from levelsense.view.framing.subject import Subject

TRIAL = np.dtype(
    [
        ("eye", float, 3),  # from the subject's centre
        ("swing", float),
        ("forward", float, 3),
        ("fov", float),
        ("is_free", bool),
        ("is_in_room", bool),
        ("flaws", float),  # 0 if it meets every condition, visibility aside
        ("charm", float),  # at most 0
        ("visible", float),
    ]
)
_BATCH = 96
_USUAL_FOV = 55.0
_THREE_QUARTERS, _ABOVE = 32.0, 22.0  # degrees


def merits(trials: Array) -> Array:
    """Any view that passes beats all that fail, and seeing more counts for more than charm."""
    hidden = (LEAST_VISIBLE + 0.02 - trials["visible"]).clip(0)
    flaws = trials["flaws"] + 3 * hidden + 2 * (hidden > 0)
    return np.asarray(4 * trials["visible"] + trials["charm"] - 8 * flaws)


class Scout:
    def __init__(self, bodies: Bodies, subject: Subject, aspect: float, fov: float | None) -> None:
        self.bodies, self.subject, self.aspect, self.fov = bodies, subject, aspect, fov
        points, self.centre = subject.figure.points, subject.centre
        cosine, sine = np.cos(subject.heading), np.sin(subject.heading)
        ways = AROUND @ np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
        offsets = (points - self.centre).astype(np.float32)
        # Stretched to a cube, a long thing has corners that lie farthest one way or another.
        stretched = offsets / np.maximum(np.ptp(subject.figure.box, axis=0), 1e-9).astype(
            np.float32
        )
        ends = [(ways.astype(np.float32) @ each.T).argmax(axis=1) for each in (offsets, stretched)]
        self.outline = points[np.unique(ends)] - self.centre
        self._corners = box_corners(subject.figure.box) - self.centre
        self._largest = float(self._faces(4 * lengths(self._corners[0]) * AROUND).max())
        self.tried = np.empty(0, TRIAL)

    def best(self, count: int) -> Array:
        return self.tried[top(merits(self.tried), count)]

    def consider(self, eyes: Array, swings: Array, most: int) -> None:
        """Look from at `most` so many, while any might beat the best so far."""
        waiting = self.drafts(eyes, swings)
        waiting = waiting[top(merits(waiting), most)]
        for start in range(0, len(waiting), _BATCH):
            batch = waiting[start : start + _BATCH]
            if len(self.tried) and merits(batch[:1])[0] < merits(self.tried).max() + 0.05:
                return
            self.tried = np.concatenate([self.tried, self._looked_from(batch)])

    def drafts(self, eyes: Array, swings: Array) -> Array:
        """All that is known without a ray, as if nothing stood in the way."""
        subject, trials = self.subject, np.zeros(len(eyes), TRIAL)
        lenses = lens.fit(self.outline, self._corners, eyes, swings, self.aspect, self.fov)
        room_left = clearances(self.bodies, eyes + self.centre)
        trials["eye"], trials["swing"], trials["visible"] = eyes, swings, 1
        trials["forward"], trials["fov"] = lenses.forwards, lenses.fovs
        trials["is_free"], trials["is_in_room"] = room_left >= CLEARANCE + 0.01, True
        if room := subject.room:
            trials["is_in_room"] = room.site.plan.rooms_at(eyes + self.centre) == room.index
        front = subject.binding_front
        turns = front.angles(eyes) if front else np.zeros(len(eyes))
        trials["flaws"] = (
            20 * ~trials["is_free"]
            + 4 * ~trials["is_in_room"]
            + 5 * _excess(lenses.fills)
            + 1.2 * _excess(turns / (WIDEST_ANGLE - 1))
            + _excess(1.03 * LEAST_COVERAGE / np.maximum(lenses.coverages, 1e-9))
        )
        trials["charm"] = self._charms(trials, lenses) - 0.4 * (1 - room_left / ELBOW_ROOM)
        return trials

    def _charms(self, trials: Array, lenses: lens.Lenses) -> Array:
        """Three-quarters on, from a little above, through a usual lens, at its broad side."""
        eyes, front = trials["eye"], self.subject.binding_front
        headings, pitches = np.degrees(lens.angles_of(eyes))
        if front:
            ahead = np.degrees(lens.angles_of(front.direction)[0])
            period = 180 if front.is_two_sided else 360
        else:
            ahead, period = np.degrees(self.subject.heading), 90
        is_behind = eyes @ front.direction < 0 if front else False
        aside = np.abs((headings - ahead + period / 2) % period - period / 2)
        return -np.asarray(
            np.abs(aside - _THREE_QUARTERS) / 150
            + bool(front) * (aside - _THREE_QUARTERS).clip(0) / 40
            + np.abs(pitches - _ABOVE) / 70
            + 0.45 * np.abs(np.log(trials["fov"] / _USUAL_FOV))
            + 0.4 * is_behind
            + 0.5 * (trials["swing"] != 0)
            + 1.2 * (1 - self._faces(eyes) / self._largest).clip(0)
            + (0.75 - lenses.fills).clip(0)
        )

    def _faces(self, eyes: Array) -> Array:
        """How much of itself the figure turns toward each eye, whatever the distance."""
        ways = (eyes / lengths(eyes)[:, None])[:, None].repeat(SPOTS, axis=1)
        return np.asarray(self.subject.figure.weights(ways).sum(axis=1) + 1e-30)

    def _looked_from(self, trials: Array) -> Array:
        figure, eyes = self.subject.figure, trials["eye"] + self.centre
        is_open = are_in_the_open(self.bodies, eyes, self.subject.room, self.centre[2])
        trials["flaws"] += 20 * (trials["is_free"] & ~is_open)
        trials["is_free"] &= is_open
        rays = figure.spots - eyes[:, None]
        hiders = figure.hiders(eyes.repeat(SPOTS, axis=0), rays.reshape(-1, 3))
        weights = figure.weights(rays) + 1e-300
        trials["visible"] = np.average(hiders.reshape(-1, SPOTS) < 0, axis=1, weights=weights)
        return trials


def _excess(ratios: Array) -> Array:
    """0 up to a ratio of one, and from there a step to 1 and a slow rise toward 2."""
    return np.where(ratios > 1, 2 - 1 / np.maximum(ratios, 1), 0)
