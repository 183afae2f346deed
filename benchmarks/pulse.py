"""The pulse cue's figures. docs/pulse.md says what each command measures, and docs/data.md what CLONES holds."""

import itertools
import subprocess
import time
import zlib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import click
import numpy as np

from facegate.gate import Gate, Policy
from facegate.simulator import RHYTHMIC
from facegate.simulator.clips import give_depth
from facegate.simulator.people import Population
from facegate.simulator.scene import FPS, Scene, simulate
from facegate_models.bundle import Bundle
from facegate_models.cues.pulse import Pulse
from facegate_models.cues.pulse.patches import BROW, LEFT_CHEEK, RIGHT_CHEEK
from facegate_models.frame import Intrinsics
from rigs import real_pulse
from rigs.clips import bordered, clip_paths, fitted, played_for
from rigs.false_pulses import MOTIONS, Lamps, in_rhythm, under_pulsing_lamp
from rigs.fetched_clips import LOSSLESS_STARTS, MASKS, PEOPLE, fetched_clip, lossless
from rigs.footage import dimmed, make_bloodless
from rigs.real_pulse import tracked

SUSPICIONS = (0.0, 1.0)
FIRST_SEED = 60_000  # the cue was tuned on lower seeds
STILL = Policy(require_sign_of_life=False)
PULSE_ALONE = replace(STILL, cues=(Pulse,))  # no other cue may stop a mask for it
BARE = {
    "whole mask": (),
    "upper half mask": (LEFT_CHEEK, RIGHT_CHEEK),
    "lower half mask": (BROW,),
    "mask over one cheek": (BROW, LEFT_CHEEK),
}
TUNED_ON = {"phone_spectacles", "still_spectacles", "still_dark_skin", "speech_1", "speech_3", "expressions_beard"}
TUNED_ON |= {"brbk7n", "bbaf2n", "p1", "cohface_0", "sitting2", "lamp_75"}
LAMPS = [("all", 0.002), ("all", 0.006), ("wall", 0.002), ("wall", 0.006), ("head", 0.0007), ("head", 0.002)]
LAMPS += [("head", 0.004), ("head", 0.006)]
PULSE_SIZES = [0, 0.00025, 0.0004, 0.001]
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

loaded_bundle = cache(Bundle.load)


def judged(frames, policy):
    """The first pass, or else the longest presentation."""
    verdicts = []
    for verdict in Gate(loaded_bundle(), policy).judge(frames):
        if verdict.outcome == "bona_fide":
            return verdict
        verdicts.append(verdict)
    return max(verdicts, key=lambda verdict: verdict.capture.seconds)


def seconds_to_pass(verdict):
    return verdict.capture.seconds if verdict.outcome == "bona_fide" else np.inf


def report(title, verdicts):
    seconds = [seconds_to_pass(verdict) for verdict in verdicts]
    reasons = np.unique([verdict.reasons[0] for verdict in verdicts if verdict.reasons], return_counts=True)
    passes = f"{np.isfinite(seconds).sum()} of {len(seconds)} pass, median {np.median(seconds):.1f} s"
    print(f"{title:<36}{passes:<36}", *(f"{name} {count}" for name, count in zip(*reasons, strict=True)), flush=True)


def in_parallel(work, items):
    with ProcessPoolExecutor() as pool:
        return list(pool.map(work, items))


def any_clip(shared, clones, name, side_px=640):
    """Ten seconds with a border and a face's depth."""
    is_fetched = name in PEOPLE or name in MASKS
    frames = (
        fetched_clip(clones, name, side_px)
        if is_fetched
        else played_for(shared, name, partial(fitted, side_px=side_px))[0]
    )
    colors = ((frame, bordered(frame.color, real_pulse.BORDER_PX)) for frame in frames)
    return give_depth(
        replace(frame, color=color, intrinsics=Intrinsics.nominal(*color.shape[1::-1])) for frame, color in colors
    )


@click.group(help=__doc__)
def main():
    pass


def stretch(clones, start):
    frames = list(give_depth(lossless(clones, start)))
    return judged(frames, STILL), judged(dimmed(frames), STILL)


def person(shared, clones, name):
    return judged(any_clip(shared, clones, name), STILL)


@main.command()
@click.argument("shared", type=FOLDER)
@click.argument("clones", type=FOLDER)
def people(shared, clones):
    """Real people, with no sign of life required."""
    bright, dim = zip(*in_parallel(partial(stretch, clones), LOSSLESS_STARTS), strict=True)
    report("lossless", bright)
    report("lossless, a third of the light", dim)
    names = [*clip_paths(shared), *PEOPLE]
    for name, verdict in zip(names, in_parallel(partial(person, shared, clones), names), strict=True):
        report(name, [verdict])


def real_mask(clones, name):
    try:
        return [judged(any_clip(None, clones, name, side_px), PULSE_ALONE) for side_px in (360, 480, 640, 800, 1280)]
    except subprocess.CalledProcessError:
        return []


@main.command()
@click.argument("clones", type=FOLDER)
def masks(clones):
    """Real masks, each at five sizes."""
    for name, verdicts in zip(MASKS, in_parallel(partial(real_mask, clones), MASKS), strict=True):
        report(name, verdicts) if verdicts else print(f"{name} is not in the clone")


def disguises(shared, clones, name):
    frames, rng = (
        list(make_bloodless(any_clip(shared, clones, name, 440))),
        np.random.default_rng(zlib.crc32(name.encode())),
    )
    forms = [("still", frames)]
    for motion in MOTIONS:
        degrees, hz = np.exp(rng.uniform(*np.log([0.3, 5]))), rng.uniform(0.75, 2.4)
        forms.append(("in rhythm", in_rhythm(frames, motion, degrees, hz, Lamps.draw(rng))))
    for lit, rms in LAMPS:
        forms.append((f"lamp of {rms:.2%} on {lit}", under_pulsing_lamp(frames, rng.uniform(50, 110), rms, lit)))
    return [(title, judged(shown, PULSE_ALONE)) for title, shown in forms]


@main.command()
@click.argument("shared", type=FOLDER)
@click.argument("clones", type=FOLDER)
def bloodless(shared, clones):
    """Real faces without their pulse, which then move in rhythm or stand under a pulsing lamp."""
    names, rows = [*clip_paths(shared), *PEOPLE], defaultdict(list)
    for name, found in zip(names, in_parallel(partial(disguises, shared, clones), names), strict=True):
        for title, verdict in found:
            rows["tuned on" if name in TUNED_ON else "held out", title].append(verdict)
            if verdict.outcome == "bona_fide":
                print(f"{name} passes: {title}")
    for key, verdicts in sorted(rows.items()):
        report(", ".join(key), verdicts)


def rendered(kind, seed):
    rhythmic = kind != "bona_fide" and seed % 2
    scene = Scene(kind, Population().person(seed, traits=[RHYTHMIC] * rhythmic), seed)
    verdict = judged(scene.frames(10 * FPS + 5), Policy() if kind == "bona_fide" else PULSE_ALONE)
    if kind != "bona_fide":
        return [f"{kind}, {'in rhythm' if rhythmic else 'still'}"], verdict
    size = max(size for size in PULSE_SIZES if size <= scene.pulse_rms)
    return ["people", f"people of type {scene.label.group}", f"pulse from {size:.3%}"], verdict


@main.command()
@click.option("--people", "people_count", default=500)
@click.option("--masks", "mask_count", default=500, help="Of each kind.")
def simulated(people_count, mask_count):
    """Rendered people under the defaults, and masks."""
    seeds = itertools.count(FIRST_SEED)
    for kind, count in {"bona_fide": people_count, "flexible_mask": mask_count, "upper_half_mask": mask_count}.items():
        rows = defaultdict(list)
        for titles, verdict in in_parallel(partial(rendered, kind), itertools.islice(seeds, count)):
            for title in titles:
                rows[title].append(verdict)
        for title, verdicts in sorted(rows.items()):
            report(title, verdicts)


@main.command()
@click.option("--count", default=600, help="Of each kind of mask.")
def chance(count):
    """How often strong random noise passes in 10 s."""
    for index, (title, bare) in enumerate(BARE.items()):
        seeds = range(FIRST_SEED + index * count, FIRST_SEED + (index + 1) * count)
        plain, doubted = np.sum(
            in_parallel(partial(real_pulse.noise_passes, bare=bare, suspicions=SUSPICIONS), seeds), axis=0
        )
        print(f"{title:<22}{plain} of {count} pass, and {doubted} at suspicion 1", flush=True)


@main.command()
def speed():
    """The cost of a frame and of a reading, on a rendered person at 640x480."""
    bundle = Bundle.load()
    cue, adds, reads = Pulse(bundle), [], []
    for each in tracked(simulate("bona_fide", FIRST_SEED, 10 * FPS), bundle):
        start = time.thread_time()
        cue.add(each)
        adds.append(time.thread_time() - start)
        if cue.ready and len(adds) % real_pulse.READ_EVERY == 0:
            start = time.thread_time()
            cue.read()
            reads.append(time.thread_time() - start)
    print(f"a frame: {1e3 * np.mean(adds):.2f} ms")
    print(f"a reading: {1e3 * np.mean(reads):.1f} ms, {1e3 * max(reads):.1f} at most")


if __name__ == "__main__":
    main()
