"""Follows one face. The detector runs rarely, the mesh a few times a second, and a cheap alignment in between."""

import math
from bisect import bisect
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facegate_models.engine import Engine
from facegate_models.face import landmarks as marks
from facegate_models.face.choice import Candidate
from facegate_models.face.networks import Mesh, Square, face_networks, search_windows
from facegate_models.face.views import THUMBNAIL
from facegate_models.frame import Array, Frame, Intrinsics
from facegate_models.geometry.fits import apply, compose, invert, sample, similarity_2d

MESH_EVERY_S = 0.38
MOVING_MESH_EVERY_S = 0.125  # about twice a syllable
MOUTH_MOVED = 0.975  # correlation of the mouth with the last mesh frame's
MAX_GAP_S = 0.2  # between frames; a face can be exchanged unseen in a longer one
SEARCH_EVERY_S = 0.15
FINE_SEARCH_EVERY_S = 1.0
ALIGNMENT_STEPS, ALIGNED = 3, 0.93
MIN_ALIGNMENT = 0.85  # correlation with the last mesh frame, under which the mesh runs at once
CROWD_EVERY_S, GUARD_EVERY_S = 1.3, 0.3  # while a pass can open a door, a second face must be noticed quickly
CROWD_MEMORY_S = 1.5
FAR_M, FAR_CROWD_EVERY_S = 1.0, 0.5  # a face beyond this may be a picture or a bystander, with the traveller to come
MIN_LOWER_FILL = 0.25  # with less depth below the nose, that share counts for the whole face
DEPTH_SPREAD_M = 0.15  # a depth this far from the face's median belongs to something else
UPPER_FACE = np.s_[16:56, 22:74]  # of the thumbnail: brows to nose
UPPER_FACE_SIZE = (52, 40)
UPPER_FACE_TO_MM = compose(THUMBNAIL.to_mm, np.array([[1.0, 0, 22], [0, 1, 16]]))
MOUTH = np.s_[58:84, 32:64]


@dataclass(frozen=True)
class Face:
    after_break: bool
    """It was not followed from the frame before: there was a loss, a gap, a jump, or a change of lens figures."""
    fresh: bool
    """The mesh ran on this frame. Otherwise its last landmarks and pose were carried along with the face."""
    landmarks: Array
    """(468, 3) in pixels, z growing away from the camera."""
    to_image: Array
    """2x3: from face coordinates in nominal millimetres to pixels."""
    thumbnail: Array
    yaw_deg: float
    pitch_deg: float
    eye_px: float
    presence: float
    """The mesh's logit that this is a face."""
    distance_m: float | None
    depth_fill: float
    """The share of the face that returned depth in this frame."""
    followed: Array | None = None
    """Where the mesh ran: `to_image` as it was followed from the frame before, without the mesh's jump."""

    @property
    def box(self) -> tuple[int, int, int, int]:
        x, y, width, height = cv2.boundingRect(self.landmarks[:, :2].astype(np.float32))
        return x, y, x + width, y + height

    @property
    def roll_deg(self) -> float:
        """Clockwise in the picture."""
        return math.degrees(math.atan2(self.to_image[1, 0], self.to_image[0, 0]))


class Aligner:
    """Finds the small turn, scale and shift of the upper face against one template (Baker and Matthews, 2004)."""

    def __init__(self, grey: Array) -> None:
        smooth = self._smooth(grey[UPPER_FACE])
        self._template, self._mouth = smooth.ravel(), grey[MOUTH].astype(np.float32)
        self._mouth -= cv2.mean(self._mouth)[0]
        self._mouth /= cv2.norm(self._mouth) + 1e-6
        x, y = THUMBNAIL.grid_mm[:, UPPER_FACE[0], UPPER_FACE[1]]
        gain = 1 / (8 * THUMBNAIL.pixel_mm)
        dx, dy = (cv2.Sobel(smooth, cv2.CV_32F, *order, scale=gain) for order in ((1, 0), (0, 1)))
        slopes = np.stack([dx * x + dy * y, dy * x - dx * y, dx, dy]).reshape(4, -1)
        self._solve = np.linalg.solve(slopes @ slopes.T + 1e-9 * np.eye(4), slopes).astype(np.float32)

    @staticmethod
    def _smooth(patch: Array) -> Array:
        smooth: Array = cv2.GaussianBlur(patch.astype(np.float32), (7, 7), 1.5)
        smooth -= cv2.mean(smooth)[0]
        smooth /= cv2.norm(smooth) + 1e-6
        return smooth

    def align(self, color: Array, guess: Array) -> tuple[Array, float]:
        """The face's map into a new picture, and how well the picture matched before the last step."""
        to_image = guess
        for _ in range(ALIGNMENT_STEPS):
            patch = sample(color, compose(to_image, UPPER_FACE_TO_MM), UPPER_FACE_SIZE)
            view = self._smooth(cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)).ravel()
            grow, turn, x, y = (self._solve @ (self._template - view)).tolist()
            to_image = compose(to_image, np.array([[1 + grow, -turn, x], [turn, 1 + grow, y]]))
            if (match := float(view @ self._template)) > ALIGNED:
                break
        return to_image if match > MIN_ALIGNMENT else guess, match

    def mouth_moved(self, thumbnail: Array) -> bool:
        mouth = cv2.cvtColor(thumbnail[MOUTH], cv2.COLOR_RGB2GRAY)
        spread = cv2.meanStdDev(mouth)[1].item() * mouth.size**0.5
        return bool(np.vdot(self._mouth, mouth) < MOUTH_MOVED * spread)


class Tracker:
    def __init__(self, engine: Engine) -> None:
        self._networks = face_networks(engine)
        shape = marks.mean_shape_mm()
        self._depth_probes = np.flatnonzero((np.abs(shape[:, 0]) < 50) & (np.abs(shape[:, 1] - 35) < 70))[::6]
        self._lower_probes = shape[self._depth_probes, 1] > 58
        self.reset()

    def reset(self) -> None:
        self._last: Face | None = None
        self._meshed: tuple[Face, Aligner] | None = None
        self._time_s = self._meshed_s = self._searched_s = self._searched_finely_s = -np.inf
        self._crowd_checked_s = self._crowded_s = -np.inf
        self.displaced = False
        """A nearer face was seen in the last frame, and will be followed from the next."""
        self._camera: Intrinsics | None = None

    @property
    def crowded(self) -> bool:
        """A second face was lately seen at the gate."""
        return self.displaced or (self._last is not None and self._time_s - self._crowded_s < CROWD_MEMORY_S)

    def update(self, frame: Frame, *, watch_mouth: bool = True, guard: bool = False) -> Face | None:
        if self.displaced or not 0 < frame.time_s - self._time_s <= MAX_GAP_S or frame.intrinsics != self._camera:
            self.reset()
        self._time_s, self._camera = frame.time_s, frame.intrinsics
        face = self._search(frame) if self._last is None else self._follow(frame, self._last, watch_mouth)
        self._last = face
        every_s = GUARD_EVERY_S if guard else FAR_CROWD_EVERY_S if self._far(frame) else CROWD_EVERY_S
        if face is not None and frame.time_s - self._crowd_checked_s >= every_s:
            self.look_for_crowd(frame)
        return face

    def _far(self, frame: Frame) -> bool:
        return frame.depth_m is not None and self._last is not None and (self._last.distance_m or math.inf) > FAR_M

    def look_for_crowd(self, frame: Frame) -> None:
        """Runs by itself now and then. Call it to be sure about the latest frame."""
        if self._last is None or self._crowd_checked_s == frame.time_s:
            return
        self._crowd_checked_s = frame.time_s
        own, (height, width) = Candidate.of(frame, Square.around(self._last.landmarks)), frame.color.shape[:2]
        side = min(6 * own.square.side, max(height, width))
        x = float(np.clip(own.square.x, side / 2, max(width - side / 2, side / 2)))
        everywhere = [window for windows in search_windows(height, width) for window in windows]
        for rough in self._candidates(frame, everywhere if self._far(frame) else [Square(x, own.square.y, side)]):
            if own.square.holds(rough.square) or (landmarks := self._networks.mesh(frame.color, rough.square)) is None:
                continue
            other = Candidate.of(frame, Square.around(landmarks))
            if own.square.holds(other.square):
                continue
            if other.displaces(own):
                self.displaced = True
                return
            if other.crowds(own):
                self._crowded_s = frame.time_s

    def _candidates(self, frame: Frame, windows: list[Square]) -> list[Candidate]:
        """The likeliest traveller first."""
        found = [Candidate.of(frame, face) for window in windows for face in self._networks.detect(frame.color, window)]
        return sorted((one for one in found if not one.is_scenery), key=lambda one: one.rank)

    def _find(self, frame: Frame, *, finely: bool = True) -> Mesh | None:
        rounds = search_windows(*frame.color.shape[:2])
        for windows in [*rounds, [replace(rounds[0][0], angle=np.pi)]] if finely else rounds[:1]:
            for candidate in self._candidates(frame, windows):
                if mesh := self._networks.settle_either_way_up(frame.color, candidate.square):
                    return mesh
        return None

    def _search(self, frame: Frame) -> Face | None:
        if frame.time_s - self._searched_s < SEARCH_EVERY_S:
            return None
        self._searched_s = frame.time_s
        if finely := frame.time_s - self._searched_finely_s >= FINE_SEARCH_EVERY_S:
            self._searched_finely_s = frame.time_s
        mesh = self._find(frame, finely=finely)
        return self._measure(frame, mesh, None, after_break=True) if mesh else None

    def _follow(self, frame: Frame, last: Face, watch_mouth: bool) -> Face | None:
        assert self._meshed is not None
        meshed, aligner = self._meshed
        to_image, match = aligner.align(frame.color, last.to_image)
        landmarks = meshed.landmarks.copy()
        landmarks[:, :2] = apply(compose(to_image, invert(meshed.to_image)), landmarks[:, :2])
        age_s = frame.time_s - self._meshed_s
        if match > MIN_ALIGNMENT and age_s < MESH_EVERY_S:
            thumbnail = THUMBNAIL.cut(frame.color, to_image)
            if age_s < MOVING_MESH_EVERY_S or not (watch_mouth and aligner.mouth_moved(thumbnail)):
                held = meshed.yaw_deg, meshed.pitch_deg, meshed.eye_px, meshed.presence
                return Face(False, False, landmarks, to_image, thumbnail, *held, *self._depth(frame, landmarks))

        square = Square.around(landmarks)
        mesh = self._networks.fit(frame.color, square)
        if mesh.found and not square.fits(Square.around(mesh.landmarks)):
            mesh = self._networks.fit(frame.color, Square.around(mesh.landmarks))
        if (found := mesh if mesh.found else self._find(frame)) is None:
            return None
        after_break = not square.holds(Square.around(found.landmarks))
        followed = to_image if match > MIN_ALIGNMENT and not after_break else None
        return self._measure(frame, found, followed, after_break=after_break)

    def _measure(self, frame: Frame, mesh: Mesh, followed: Array | None, *, after_break: bool) -> Face:
        landmarks = mesh.landmarks
        to_image = similarity_2d(marks.mean_shape_mm()[marks.STEADY], landmarks[marks.STEADY])
        thumbnail = THUMBNAIL.cut(frame.color, to_image)
        (yaw, pitch), eye_px = marks.pose_deg(landmarks).tolist(), marks.eye_distance(landmarks)
        measures = yaw, pitch, eye_px, mesh.presence, *self._depth(frame, landmarks)
        face = Face(after_break, True, landmarks, to_image, thumbnail, *measures, followed)
        self._meshed, self._meshed_s = (face, Aligner(cv2.cvtColor(thumbnail, cv2.COLOR_RGB2GRAY))), frame.time_s
        return face

    def _depth(self, frame: Frame, landmarks: Array) -> tuple[float | None, float]:
        if frame.depth_m is None:
            return None, 0.0
        probes = landmarks[None, self._depth_probes, :2].astype(np.float32)
        depth_m = cv2.remap(frame.depth_m, probes, None, cv2.INTER_NEAREST).ravel()
        known = sorted(depth for depth in depth_m.tolist() if 0 < depth < math.inf)
        if not known:
            return None, 0.0
        distance_m = known[len(known) // 2]
        near = bisect(known, distance_m + DEPTH_SPREAD_M) - bisect(known, distance_m - DEPTH_SPREAD_M)
        lower_m = depth_m[self._lower_probes].tolist()
        lower = sum(abs(depth - distance_m) < DEPTH_SPREAD_M for depth in lower_m) / len(lower_m)
        return distance_m, near / len(depth_m) if lower >= MIN_LOWER_FILL else lower
