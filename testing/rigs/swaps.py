"""A wearer shows life, and then puts a rigid mask on under some cover. Without the mask, each is honest."""

from dataclasses import replace

import cv2
import numpy as np

from facegate.simulator.behaviour import PROMPT_S, Behaviour
from facegate.simulator.camera import Camera
from facegate.simulator.people import Population
from facegate.simulator.render import Light, Renderer
from facegate.simulator.scene import FPS, VGA
from facegate.simulator.subjects import half_on, living, make_subject

COVERS = ["turn", "nod", "glance", "gap", "hand", "lens", "slow"]


def swap(cover, seed, *, masked=True, seconds=4.5):
    rng, people = np.random.default_rng([seed, 9]), Population()
    wearer, mask = living(people.person(seed + 2**31), rng), make_subject("rigid_mask", people.person(seed), rng)
    distance_m = rng.uniform(0.45, 0.75)
    camera, behaviour = Camera(rng, VGA), Behaviour(rng, distance_m)
    light, rest = Light.draw(rng, mask.person.albedo), behaviour.rest.copy()
    camera.add_body(rest[3:])
    start_s, lasts_s = rng.uniform(1.3, 1.8), rng.uniform(0.15, 0.45)
    turn = rng.choice([-1, 1]) * np.radians(rng.uniform(14, 30 if cover == "nod" else 45))
    pulling_s = 1.0 if cover == "slow" else 0.1
    worn = None
    for index in range(round(seconds * FPS)):
        time_s = index / FPS
        phase = float(np.clip((time_s - start_s) / lasts_s, 0, 1))
        if cover in ("turn", "nod"):
            behaviour.rest[int(cover == "turn")] = turn * (phase - 0.5)
        elif cover == "glance":
            behaviour.rest[1] = rest[1] + 1.3 * turn * np.sin(np.pi * phase)
        elif cover == "gap" and 0 < phase < 1:
            continue
        share = masked * round(float(np.clip((time_s - start_s - lasts_s / 2) / pulling_s + 0.5, 0, 1)), 1)
        if share != worn:
            renderer, worn = Renderer(half_on(wearer, mask, share), camera.intrinsics, light, distance_m), share
        expression, pose = behaviour.expression(time_s + PROMPT_S + 0.4), behaviour.pose(time_s)
        head = renderer.draw(pose, expression, behaviour.blink(time_s), 0.004 * behaviour.pulse(time_s), 1)
        frame = camera.shoot(time_s, head)
        if cover == "hand" and 0 < phase < 1:
            frame = _behind_hand(frame, pose[1] / 1000 + (0.3 * (phase - 0.5), 0.02, -0.08))
        yield _zoomed(frame, 1.2) if cover == "lens" and phase > 0.5 else frame


def _behind_hand(frame, centre_m):
    camera = frame.intrinsics
    centre, axes = camera.project(centre_m).astype(int), (np.array([0.05, 0.09]) * camera.fx / centre_m[2]).astype(int)
    oval = centre.tolist(), axes.tolist(), 0, 0, 360
    color = cv2.ellipse(frame.color.copy(), *oval, (170, 125, 105), -1)
    return replace(frame, color=color, depth_m=cv2.ellipse(frame.depth_m.copy(), *oval, [float(centre_m[2])], -1))


def _zoomed(frame, zoom):
    old = frame.intrinsics
    move, size = cv2.getRotationMatrix2D((old.cx, old.cy), 0, zoom), (old.width, old.height)
    color, depth_m = cv2.warpAffine(frame.color, move, size), cv2.warpAffine(frame.depth_m, move, size, flags=0)
    return replace(frame, color=color, depth_m=depth_m, intrinsics=replace(old, fx=old.fx * zoom, fy=old.fy * zoom))
