"""The interface of a cue: one kind of evidence about one tracked face."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from facegate_models.bundle import Bundle
from facegate_models.face.identity import TrackedFrame

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

WINDOW_FRAMES = 75  # the mask paper's; a pass needs this many usable frames
THRESHOLD = 0.5  # of every score
MAX_WITHOUT_ALARM = 0.49


@dataclass(frozen=True)
class Reading:
    score: float | None = None
    """From 0 (bona fide) to 1 (attack). None if it was not measured; NaN is a fault, and withholds the pass."""
    alarms: tuple[str, ...] = ()
    """Reasons that are positive evidence of an artefact."""
    lacks: tuple[str, ...] = ()
    """Reasons that name what a pass still needs."""
    doubt: float = 0.0
    """For a cue that never alarms: the share of the way to the threshold by which it moves the PAD score."""
    suspicion: float = 0.0
    """From 0 to 1, short of an alarm: how much more proof of life to ask for. The policy says of which cue."""
    causes: tuple[str, ...] = ()
    """Reasons that say why it lacks something. They come before any missing proof of life."""
    excusable: tuple[str, ...] = ()
    """What it also lacks, unless the policy lets another cue make up for that."""


class Cue(ABC):
    """The gate gives it only frames that are known to show one face, and makes a new one when that face changes."""

    name: ClassVar[str]
    """Its field under `pad.cues` in a decision."""
    alarms: ClassVar[tuple[str, ...]] = ()
    lacks: ClassVar[tuple[str, ...]] = ()
    """Every reason that its readings can give, of either kind."""
    sturdy: ClassVar[tuple[str, ...]] = ()
    """Those of its alarms that hold even in a poor picture. Any other then only withholds the pass."""

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        """`threshold` is a site's own, on the bundle's scale. The score is shifted so that its limit stays at 0.5."""
        self.bundle, self.threshold = bundle, threshold

    @abstractmethod
    def add(self, tracked: TrackedFrame) -> None:
        """Runs in the frame loop, so it should take well under a millisecond."""

    @abstractmethod
    def read(self) -> Reading:
        """Called every 75 frames, every 15 while all required cues are `ready`, and when the face has gone."""

    def read_under(self, suspicion: float) -> Reading:
        """In place of `read`, where the policy lets another cue's suspicion ask more of this one."""
        return self.read()

    @abstractmethod
    def plot(self, figure: "SubFigure") -> None:
        """Draws what it measured, for the explanation of a decision."""

    @property
    def active(self) -> bool:
        """False where it has no say, so that a decision does not list it as required."""
        return True

    @property
    def ready(self) -> bool:
        """False while a reading would certainly lack something. It is asked on every frame."""
        return True

    @property
    def wants_open_mouth(self) -> bool:
        """The traveller is prompted for this, so it must not depend on an alarm."""
        return False

    @property
    def wants_bare_brow(self) -> bool:
        """Also a prompt."""
        return False

    @property
    def watches_mouth(self) -> bool:
        """It needs the mesh to run often while the mouth moves."""
        return False


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def logit(score: float) -> float:
    score = min(max(score, 1e-12), 1 - 1e-12)
    return math.log(score / (1 - score))


def shortfall(value: float, limit: float, sharpness: float = 4.0) -> float:
    """0.5 when a positive measure is at its limit, nearing 1 as it falls to zero and 0 as it grows."""
    return float(1 / (1 + (max(value, 0.0) / limit) ** sharpness))
