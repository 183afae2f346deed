"""Step 3: the vote on whether skin stretched from the chin into the cheeks.

Optical flow only proposes a motion. The pixels then have to prefer it to two rigid explanations: that the skin moved
with the head (a mannequin, or a mask however it is pushed), and that it moved in two pieces (a hinged jaw).
"""

import math
from dataclasses import dataclass

import numpy as np

from facegate_models.cues.deformation.key_frame import CHEEK_FROM_LIPS_MM, VIEW, KeyFrame, LocalMean, Zones
from facegate_models.cues.deformation.motion import Motion, length
from facegate_models.face.landmarks import LIPS
from facegate_models.frame import Array

MIN_ZONE_PX = 30  # fewer pixels settle no fit
MIN_CHIN_DROP_MM = 2.8  # a real mannequin under a moving camera shows up to 1.8 mm
DROP_A_DEGREE_MM = 0.35  # and more for a turn between the frames, since the head's fit then errs at the chin
REFUTING_RATIO = 2  # a pixel did not stay with the head if that explains it this many times worse than the flow
MIN_CHIN_AGREEMENT = 0.18  # the share of the chin's pixels that must say so; the rest may be blank
ERROR_FLOOR = 0.1  # of the noise; keeps two tiny errors from making a large ratio
FREEDOM_COST = 0.1  # a free motion fits noise too, so it has to be this much better (in log error) to win a pixel
FULL_VOTE_FOR, FULL_VOTE_AGAINST = 0.7, 1.0  # in log error; no pixel counts for more
MAX_UNEXPLAINED = 0.7  # of the local contrast; a pixel that neither account explains has no vote
MIN_APART_PX, MIN_APART = 0.5, 0.1  # nor has one on which they agree: in pixels, and as a share of the chin's drop
MIN_PULL = 0.12  # of the chin's drop; skin that is pulled on moves down
MAX_TIMES_WEAKER_SIDE = 4  # a highlight or a hand is on one side only


@dataclass(frozen=True)
class Stretch:
    supple_mm2: float = 0.0
    """The area of cheek that only stretching explains, less the area that two rigid pieces explain better."""
    grey: Array | None = None
    votes: Array | None = None


def measure_stretch(closed: KeyFrame, opened: KeyFrame) -> Stretch:
    """No area unless the chin dropped."""
    zones = closed.zones
    if min(np.count_nonzero(zone) for zone in (zones.chin, zones.upper, zones.cheeks)) < MIN_ZONE_PX:
        return Stretch()
    motion = Motion(closed, opened)
    needed_mm = MIN_CHIN_DROP_MM + DROP_A_DEGREE_MM * math.dist(closed.pose_deg, opened.pose_deg)
    if float(motion.drop[1]) * VIEW.pixel_mm < needed_mm or not _chin_moved(motion, zones):
        return Stretch()
    votes = _votes(motion, zones, zones.cheeks & ~opened.inside(LIPS, CHEEK_FROM_LIPS_MM))
    left, right = (float((votes * VIEW.pixel_mm**2)[side].sum()) for side in (zones.left, ~zones.left))
    weaker = min(left, right)
    return Stretch(min((left + right) / 2 + weaker, MAX_TIMES_WEAKER_SIDE * weaker), closed.grey, votes)


def _chin_moved(motion: Motion, zones: Zones) -> bool:
    """The chin's own pixels say so, and not only the flow that spills over from the lips."""
    refuted = zones.mean(motion.head_error) > REFUTING_RATIO * (motion.flow_miss + motion.noise)
    followed = (motion.flow_miss < zones.contrast) & (motion.flow[..., 1] > motion.drop[1] / 2)
    return bool((refuted & followed)[zones.chin].mean() >= MIN_CHIN_AGREEMENT)


def _votes(motion: Motion, zones: Zones, cheeks: Array) -> Array:
    """For each pixel, up to 1 for stretching skin, and below 0 for two rigid pieces."""
    jaw, skin, drop = motion.as_jaw(), motion.as_skin(), float(motion.drop[1])
    in_cheeks, jaw_error = LocalMean(cheeks), motion.residual(jaw) ** 2
    on_head = zones.mean(motion.head_error) < zones.mean(jaw_error)
    pieces_miss = in_cheeks(np.where(on_head, motion.head_error, jaw_error))
    skin_miss = in_cheeks(motion.residual(skin) ** 2)

    floor, most = ERROR_FLOOR * motion.noise, MAX_UNEXPLAINED * zones.contrast
    gain = np.log((pieces_miss + floor) / (skin_miss + floor)) - FREEDOM_COST
    vote = np.clip(gain, -FULL_VOTE_AGAINST, FULL_VOTE_FOR) / FULL_VOTE_FOR
    explained = (skin_miss < most) | ((vote < 0) & (pieces_miss < most))
    apart = np.minimum(length(skin), length(skin - jaw)) > max(MIN_APART_PX, MIN_APART * drop)
    votes: Array = vote * (cheeks & apart & (skin[..., 1] > MIN_PULL * drop) & explained)
    return votes
