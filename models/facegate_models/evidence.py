"""Everything that one unbroken track has shown, cue by cue."""

from dataclasses import dataclass

import numpy as np

from facegate_models.arrays import Array
from facegate_models.bundle import Bundle
from facegate_models.cues.deformation import Deformation
from facegate_models.cues.pulse import Pulse
from facegate_models.cues.reflectance import Reflectance
from facegate_models.cues.relief import Relief, Shape
from facegate_models.face.landmarks import EYE_DISTANCE_MM, LOWER_LIP, UPPER_LIP
from facegate_models.face.likeness import SAME_FACE
from facegate_models.face.quality import has_depth
from facegate_models.face.tracker import Face
from facegate_models.face.views import CROP, PORTRAIT
from facegate_models.frame import Frame
from facegate_models.morph.fusion import FaceFusion
from facegate_models.top import WINDOW

RELIEF_EVERY = 6  # frames at the most, also while the mesh rests
MIN_RELIEF_FRAMES = 3  # fewer leave too much of the sensor's noise to raise an alarm on


@dataclass(frozen=True)
class Findings:
    """None stands for what could not be measured."""

    reflectance_logit: float | None = None
    shape: Shape | None = None
    deformation: float | None = None
    alive: bool = False
    pulse: float | None = None
    frames: int = 0
    depth_frames: int = 0


class Evidence:
    def __init__(self, bundle: Bundle) -> None:
        self.frames = self.depth_frames = 0
        self.reflectance = Reflectance(bundle.manifest.mask, bundle.networks)
        self.deformation, self.pulse, self.fusion = Deformation(), Pulse(), FaceFusion()
        self._relief = Relief()
        self._best: tuple[float, Frame, Face] | None = None
        self._trusted_from = 0

    @property
    def alive(self) -> bool:
        """Life was shown by the face that fills the scored window."""
        return self.deformation.alive and self.frames >= self._trusted_from

    def add(self, frame: Frame, face: Face, *, usable: bool) -> None:
        """Takes every frame of the track. Only a usable one counts, but any can show that the face has changed."""
        if face.fresh and face.likeness < SAME_FACE:
            self.deformation, self.fusion, self._best = Deformation(), FaceFusion(), None
            self._trusted_from = self.frames + WINDOW
        if not usable:
            return
        self.frames += 1
        self.reflectance.add(CROP.cut(frame.color, face.to_image))
        self.pulse.add(frame.time_s, face)
        self.depth_frames += has_depth(face)
        if not face.fresh:
            if has_depth(face) and self._relief.frames * RELIEF_EVERY < self.depth_frames:
                self._relief.add(frame, face)
            return
        if has_depth(face):
            self.deformation.add(frame, face, solid=self._relief.add(frame, face))
            self.fusion.add(frame, face)
        gape_mm = np.linalg.norm(face.landmarks[LOWER_LIP] - face.landmarks[UPPER_LIP]) * EYE_DISTANCE_MM / face.eye_px
        awkwardness = abs(face.yaw_deg) + abs(face.pitch_deg) + float(gape_mm)
        if self._best is None or awkwardness < self._best[0]:
            self._best = awkwardness, frame, face

    def findings(self) -> Findings:
        self.deformation.flush()
        return Findings(
            reflectance_logit=self.reflectance.logit(),
            shape=self._relief.shape() if self._relief.frames >= MIN_RELIEF_FRAMES else None,
            deformation=self.deformation.score(),
            alive=self.alive,
            pulse=self.pulse.score(),
            frames=self.frames,
            depth_frames=self.depth_frames,
        )

    def portrait(self) -> Array | None:
        """The most frontal and neutral view of the face that gave this evidence."""
        return PORTRAIT.cut(self._best[1].color, self._best[2].to_image) if self._best else None

    def crop(self) -> Array | None:
        return CROP.cut(self._best[1].color, self._best[2].to_image) if self._best else None
