"""A whole presentation: a subject, how it moves, the light and the camera."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from facegate.recording import Label
from facegate.simulator import RHYTHMIC
from facegate.simulator.behaviour import PROMPT_S, PULSE_RMS, WAVE_RMS, Behaviour, RhythmicMotion, Wander, pulse_rms
from facegate.simulator.camera import Camera, WhiteBalance
from facegate.simulator.people import Person, Population
from facegate.simulator.render import Lamp, Light, Renderer
from facegate.simulator.skin import GAMMA
from facegate.simulator.subjects import half_on, living, make_subject
from facegate.simulator.traits import wear
from facegate_models.frame import Array, Frame, Intrinsics

CHILD_EYE_DISTANCE_MM = (41, 52)
SEEN_FROM_ABOVE_DEG = (15, 25)
NEAREST_CHILD_MM = 480  # any nearer, the face would fill the picture's lower half
NEAREST_SEATED_MM = 600  # knees and a footrest keep the face back
UNDER_EYES_MM = 150  # to the chin of an adult with an open mouth, and room to sway
LOWNESS = (0.7, 1.0)  # of the way down to where the chin would leave the picture
NECK_BEHIND_MM = 75

Shot = tuple[tuple[slice, slice], Array, Array, Array]

FPS = 30
VGA = (640, 480)
EYE_DISTANCE_PX = (47, 95)
ATTACKERS_TINT = 2.5
SHOWN_PEOPLE = 10  # the first seeds, which the demo and the manual use, get the strongest pulse
QUEUE = ["bona_fide", "bona_fide", "rigid_mask", "bona_fide", "bona_fide", "flat_print", "bona_fide", "mannequin"]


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


def seeded_camera(seed: int, size: tuple[int, int] = VGA) -> Camera:
    return Camera(np.random.default_rng([seed, 4]), size)


class Scene:
    """`seed` draws the camera, the light and the motion, in the same way for every kind."""

    def __init__(self, kind: str, person: Person, seed: int, size: tuple[int, int] = VGA) -> None:
        self.label = Label(kind=kind, person=person.name, group=person.group, simulated=True, traits=person.traits)
        self._person, self._seed, self._size = person, seed, size
        own_rms = pulse_rms(np.random.default_rng([seed, 100]), person.group)
        self.pulse_rms = PULSE_RMS[1] if seed < SHOWN_PEOPLE else own_rms
        """Of bare skin, as a share of the green level."""

    def frames(self, count: int | None = None) -> Iterator[Frame]:
        rng, making = np.random.default_rng([self._seed, 2]), np.random.default_rng([self._seed, 3])
        camera = seeded_camera(self._seed, self._size)
        marks = self._person.surface.landmarks_mm
        eyes_m = float(np.linalg.norm(marks[36:42].mean(axis=0) - marks[42:48].mean(axis=0))) / 1000
        distance_m = camera.intrinsics.fx * eyes_m / np.exp(rng.uniform(*np.log(EYE_DISTANCE_PX)))
        distance_m = max(min(float(distance_m), 1.0), 0.42)
        room, rhythmic = np.random.default_rng([self._seed, 7]), RHYTHMIC in self._person.traits
        lamp, balance = Lamp.draw(room, ATTACKERS_TINT if rhythmic else 1), WhiteBalance(room)
        behaviour = Behaviour(rng, distance_m, RhythmicMotion(room) if rhythmic else None)
        light = Light.draw(rng, self._person.albedo)
        flicker, flicker_size = Wander(rng, 1, 0.05, 2), rng.uniform(0, 0.02)
        pulse_size = GAMMA * self.pulse_rms / WAVE_RMS  # the renderer works in linear light
        stature = Stature.draw(self._person.traits, 1000 * eyes_m, behaviour.rest, camera.intrinsics, self._seed)
        behaviour.rest = stature.rest
        camera.add_body(behaviour.rest[3:], stature.scale)

        subject = wear(make_subject(self.label.kind, self._person, making), self._seed)
        renderer = Renderer(subject, camera.intrinsics, light, distance_m, lamp)
        stages: dict[int, float] = {}
        if self.label.kind == "swapped_mask":  # someone else shows life first, then pulls the mask down
            wearer = living(Population().person(self._seed + 2**31), making)
            start, length = making.integers(35, 60), making.integers(1, 15)
            stages = {0: 0.0} | {int(start + step): (step + 1) / length for step in range(length)}

        for index in itertools.islice(itertools.count(), count):
            time_s = index / FPS
            if index in stages:
                worn = half_on(wearer, subject, stages[index])
                renderer = Renderer(worn, camera.intrinsics, light, distance_m, lamp)
            expression = behaviour.expression(time_s + PROMPT_S * bool(stages))
            pulse, brightness = pulse_size * behaviour.pulse(time_s), 1 + flicker_size * float(flicker(time_s)[0])
            head = renderer.draw(behaviour.pose(time_s), expression, behaviour.blink(time_s), pulse, brightness)
            yield camera.shoot(time_s, stature.sized(head), balance(time_s))


def simulate(kind: str, seed: int, frames: int = 150, traits: Iterable[str] = ()) -> Iterator[Frame]:
    """One presentation of the person with that seed, or of an artefact made from them."""
    return Scene(kind, Population().person(seed, traits=traits), seed).frames(frames)


def empty_gate(seed: int = 0) -> Iterator[Frame]:
    camera = seeded_camera(seed)
    return (camera.shoot(index / FPS) for index in itertools.count())


def travellers(seed: int = 0) -> Iterator[Frame]:
    """An endless queue, mostly bona fide, with an empty gate between them."""
    clock = itertools.count()
    for number, kind in enumerate(itertools.cycle(QUEUE), start=seed):
        for frame in itertools.chain(simulate(kind, number), itertools.islice(empty_gate(number), 3 * FPS // 2)):
            yield replace(frame, time_s=next(clock) / FPS)
