"""Figures that the kernels are compiled with, kept apart so that reading them loads no numba."""

import numpy as np

MOST_SUNK = 0.8  # of its height, for a thing that is still on the ground rather than in it
THICKEST_MAT = 0.3  # metres of flat things, between a thing and what it is still on
COVERED = 0.55  # of the lesser one's plan, for one thing to be over another

_ANGLES = np.radians(np.arange(8) * 45 + 20)
COMPASS = np.column_stack([np.sin(_ANGLES), np.cos(_ANGLES), np.zeros(8)])
TIPS = len(COMPASS)

_STEPS = np.array([-0.42, -0.21, 0.003, 0.21, 0.42])
GRID = np.stack(np.meshgrid(_STEPS, _STEPS + 0.007), axis=-1).reshape(-1, 2)
CELLS = len(GRID)

# Plumb lines go through the grid and every other foot. The feet lie at the rim, so they speak only
# for what is so thin that the grid misses it.
PLUMB_WEIGHTS = np.repeat([1, 0.1], [CELLS, TIPS // 2])

_TURNS = np.radians(np.arange(16) * 22.5 + 7)
# Up, down, and then all round.
ALL_WAYS = np.vstack(
    [(0, 0, 1), (0, 0, -1), np.column_stack([np.sin(_TURNS), np.cos(_TURNS), 0 * _TURNS])]
)
# The share of the compass that must be walled, with neither roof nor floor, with one, with both.
WALLED = np.array([0.8, 0.74, 0.6])
STANDPOINT = 0.15  # of a thing's height under its centre: a sword sticks out of its barrel

NO, YES, PERHAPS = 0, 1, 2
