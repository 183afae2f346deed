"""Step 5: the vote on whether the skin of the cheeks stretched as the mouth moved.

Optical flow only proposes a motion. The pixels then have to prefer it to two rigid explanations: that the skin moved
with the head (a mannequin, or a mask however it is pushed), and that it moved in two pieces (a hinged jaw). Skin that
stayed rigid where the mouth should have pulled on it votes against.
"""

from dataclasses import dataclass

import numpy as np

from facegate_models.cues.deformation.key_frame import VIEW, KeyFrame
from facegate_models.cues.deformation.motion import Motion, length
from facegate_models.cues.deformation.zones import Within, Zones
from facegate_models.frame import Array

MIN_ZONE_PX = 30  # fewer pixels settle no fit
MAX_UPPER_MISMATCH = 0.35  # one face is mostly under 0.2, and two faces are over 0.55
ERROR_FLOOR = 0.3  # of the noise; keeps two tiny errors from making a large ratio
FREEDOM_COST = 0.22  # a free motion fits noise too, so it has to be this much better (in log error) to win a pixel
FULL_VOTE, MOST_LOST = 0.55, 0.2  # in log error; no pixel counts for more, either way
MAX_UNEXPLAINED = 0.9  # of the local contrast; a pixel that neither account explains has no vote
MIN_APART_PX, MIN_APART = 0.9, 0.1  # nor has one within the rigid fits' error: in pixels, and as a share of the reach
MIN_PULL_PX = 0.4  # skin that the mouth would move by less may well stay
RIGID_UNEXPLAINED = 0.2  # of the local contrast; with less left over, a pixel has certainly stayed rigid
RIGID_LEAD = 1.0  # in log error over the mesh's motion, from which it votes against; in full at twice this
RIGID_VOTE = 1.25  # against 1 for stretch, since a moving highlight can feign stretch
CHEEKBONE_SHARE = 0.4  # of a rigid vote there: a highlight stays put on living skin too, and shows most on dark skin
HIDDEN_CHEEK_MM2 = 150  # a turn of about 15 degrees leaves this little of the far cheek
HIDDEN_CHEEK_SHARE = 0.1  # of the near cheek's votes, which then stand in for it


@dataclass(frozen=True)
class Stretch:
    cheeks_mm2: Array
    """On the left and the right: the area that only stretching explains, less the area that stayed rigid."""
    grey: Array
    votes: Array


def measure_stretch(closed: KeyFrame, opened: KeyFrame) -> Stretch | None:
    """None if the frames show too little skin, or may show two faces: flow can stretch one face into another."""
    zones = Zones(closed, opened)
    if min(np.count_nonzero(zone) for zone in (zones.chin, zones.upper, zones.cheeks)) < MIN_ZONE_PX:
        return None
    motion = Motion(closed, opened, zones)
    if not motion.upper_mismatch() < MAX_UPPER_MISMATCH:
        return None
    votes = _votes(motion, Within(zones.cheeks), closed.smooth) * zones.cheeks
    votes[(votes < 0) & ~zones.below_nose] *= CHEEKBONE_SHARE
    seen_mm2, won_mm2 = np.array([(side.sum(), votes[side].sum()) for side in zones.sides]).T * VIEW.pixel_mm**2
    lent_mm2 = np.maximum(won_mm2, HIDDEN_CHEEK_SHARE * won_mm2[::-1])
    return Stretch(np.where(seen_mm2 < HIDDEN_CHEEK_MM2, lent_mm2, won_mm2), closed.grey, votes)


def _votes(motion: Motion, in_cheeks: Within, picture: Array) -> Array:
    """For each pixel, up to 1 for stretching skin, and below 0 for rigid pieces."""
    jaw, skin, mesh = motion.as_jaw(), motion.as_skin(), motion.as_mesh
    head_error, jaw_error = (in_cheeks.detail(one) ** 2 for one in (motion.head_difference, motion.difference(jaw)))
    on_head = in_cheeks.mean(head_error - jaw_error) < 0
    rigid_miss = np.abs(in_cheeks.mean(np.where(on_head, head_error, jaw_error)))
    skin_miss, mesh_miss = (in_cheeks.power(motion.difference(flow)) for flow in (skin, mesh))
    contrast, floor = in_cheeks.power(picture), ERROR_FLOOR * motion.noise

    def from_rigid_px(flow: Array) -> Array:
        distance_px: Array = np.minimum(length(flow), length(flow - jaw))
        return distance_px

    stretched = np.clip(np.log((rigid_miss + floor) / (skin_miss + floor)) - FREEDOM_COST, -MOST_LOST, FULL_VOTE)
    stretched *= np.minimum(skin_miss, rigid_miss) < MAX_UNEXPLAINED * contrast
    stretched *= from_rigid_px(skin) > max(MIN_APART_PX, MIN_APART * motion.reach_px)
    stretched *= skin[..., 0] * mesh[..., 0] + skin[..., 1] * mesh[..., 1] > 0  # the way that the mouth pulls

    stayed = np.clip(np.log((mesh_miss + floor) / (rigid_miss + floor)) / RIGID_LEAD - 1, 0, 1)
    stayed *= (stretched <= 0) & (rigid_miss < RIGID_UNEXPLAINED * contrast) & (from_rigid_px(mesh) > MIN_PULL_PX)
    votes: Array = stretched / FULL_VOTE - RIGID_VOTE * stayed
    return votes
