"""The optical flow of a rigid body that moves a little: linear in each pixel's (1, x, y, z)."""

from collections.abc import Iterable

import cv2
import numpy as np

from facegate_models.arrays import Array

ONE, X, Y, Z = np.eye(4)
NONE = np.zeros(4)


class RigidBody:
    def __init__(self, *modes: tuple[Array, Array, float]) -> None:
        """Each mode is its terms for the flow's x, for its y, and how stiffly it keeps to its starting amount."""
        self._modes = np.array([(x, y) for x, y, _ in modes]).transpose(0, 2, 1)
        self._stiffness = np.array([stiffness for _, _, stiffness in modes])

    def fit(
        self,
        flow: Array,
        zone: Array,
        gradient: Array,
        position: Array,
        shift: Iterable[float],
        scales: Iterable[float],
    ) -> Array:
        """The rigid flow nearest to the measured one in a zone, starting from a plain shift.

        Only motion along the picture's gradient counts. Each round gives less weight to pixels that are over its scale
        away from the last fit.
        """
        chosen = zone[::2, ::2]
        seen, slope = flow[::2, ::2][chosen], gradient[::2, ::2][chosen]
        steepness = np.hypot(slope[:, 0], slope[:, 1])
        slope = slope / (steepness + steepness.mean() * 0.7 + 1e-3)[:, None]
        basis = position[::2, ::2][chosen] @ self._modes
        design, target = np.einsum("kpc,pc->kp", basis, slope), np.vecdot(seen, slope)
        amounts = start = np.pad(list(shift), (0, len(self._modes) - 2)).astype(float)
        for scale in scales:
            miss = seen - (amounts @ basis.reshape(len(basis), -1)).reshape(-1, 2)
            weighted = design / (1 + np.vecdot(miss, miss) / scale**2) ** 2
            normal = weighted @ design.T + np.diag(self._stiffness)
            amounts = np.linalg.solve(normal, weighted @ target + self._stiffness * start)
        return cv2.transform(position, np.tensordot(amounts, self._modes, 1).T)


# Two shifts, approach, roll, yaw and pitch.
HEAD = RigidBody((ONE, NONE, 0.05), (NONE, ONE, 0.05), (X, Y, 0.05), (-Y, X, 0.05), (Z, NONE, 0.05), (NONE, Z, 0.05))
# A hinge swings down and foreshortens, but hardly widens or twists.
JAW = RigidBody(
    (ONE, NONE, 0.01), (NONE, ONE, 0.01), (X, NONE, 3), (-Y, X, 1), (Z, NONE, 3), (NONE, Z, 0.05), (NONE, Y, 1)
)
