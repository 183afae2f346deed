"""Children and seated people: how large the head is, and where the camera sees it from."""

from dataclasses import dataclass

import numpy as np

from facegate_models.frame import Array, Intrinsics

CHILD_EYE_DISTANCE_MM = (41, 52)
SEEN_FROM_ABOVE_DEG = (15, 25)
NEAREST_CHILD_MM = 480  # any nearer, the face would fill the picture's lower half
NEAREST_SEATED_MM = 600  # knees and a footrest keep the face back
UNDER_EYES_MM = 150  # to the chin of an adult with an open mouth, and room to sway
LOWNESS = (0.7, 1.0)  # of the way down to where the chin would leave the picture
NECK_BEHIND_MM = 75

Shot = tuple[tuple[slice, slice], Array, Array, Array]


@dataclass(frozen=True)
class Stature:
    """A small head looks exactly like an adult's that is further away. So that is drawn, and its depth is scaled."""

    scale: float
    rest: Array
    """The pose of the adult head that is drawn, as `Behaviour.rest`."""

    @classmethod
    def draw(cls, traits: tuple[str, ...], eyes_mm: float, rest: Array, camera: Intrinsics, seed: int) -> "Stature":
        """`eyes_mm` and `rest` are those of the same person as a standing adult."""
        if not {"child", "seated"} & set(traits):
            return cls(1.0, rest)
        rng, rest = np.random.default_rng([seed, 6]), rest.copy()
        scale = rng.uniform(*CHILD_EYE_DISTANCE_MM) / eyes_mm if "child" in traits else 1.0
        rest[5] = max(rest[5], (NEAREST_SEATED_MM if "seated" in traits else NEAREST_CHILD_MM) / scale)
        rest[4] = rng.uniform(*LOWNESS) * (rest[5] * (camera.height - camera.cy) / camera.fy - UNDER_EYES_MM)
        if "seated" in traits:
            rest[0] = np.radians(rng.uniform(*SEEN_FROM_ABOVE_DEG)) - np.arctan2(rest[4], rest[5])
            rest[4] -= NECK_BEHIND_MM * np.sin(rest[0])  # a nod about the neck lowers the eyes
        return cls(scale, rest)

    def sized(self, head: Shot | None) -> Shot | None:
        if head is None or self.scale == 1:
            return head
        window, color, depth_m, covered = head
        return window, color, depth_m * np.float32(self.scale), covered
