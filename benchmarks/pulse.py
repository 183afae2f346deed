"""The pulse cue's figures:  python benchmarks/pulse.py real DATA_FOLDER | simulated | chance | speed"""

import time
from collections import defaultdict
from pathlib import Path

import click
import numpy as np

from facegate.simulator.people import Population
from facegate.simulator.scene import FPS, Scene, simulate
from facegate_models.bundle import Bundle
from facegate_models.cues.pulse import Pulse
from facegate_models.cues.pulse.patches import BROW, LEFT_CHEEK, RIGHT_CHEEK
from rigs import real_pulse
from rigs.clips import clip_paths
from rigs.footage import give_pulse, make_bloodless, under_pulsing_lamp
from rigs.real_pulse import first_pulse, tracked

SUSPICIONS = (0.0, 1.0)
FIRST_SEED = 60_000  # the cue was tuned on lower seeds
BARE = {
    "whole mask": (),
    "upper half mask": (LEFT_CHEEK, RIGHT_CHEEK),
    "lower half mask": (BROW,),
    "mask over one cheek": (BROW, LEFT_CHEEK),
}


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("shared", type=click.Path(exists=True, file_okay=False, path_type=Path))
def real(shared):
    """When the pulse of each real clip, and of its altered copies, is found in 10 s."""
    bundle = Bundle.load()
    titles = ["as recorded", "at suspicion 1", "given 69 a minute", "bloodless", "bloodless, lamp"]
    print(f"{'':<20}" + "".join(f"{title:<20}" for title in titles))
    for name in clip_paths(shared):
        frames = list(real_pulse.clip(shared, name))
        bloodless = list(make_bloodless(frames))
        row = first_pulse(tracked(frames, bundle), bundle, SUSPICIONS)
        for copy in (give_pulse(frames), bloodless, under_pulsing_lamp(bloodless)):
            row += first_pulse(tracked(copy, bundle), bundle)
        cells = [f"{found.time_s:.1f} s, {found.bpm:.0f}" if found else "-" for found in row]
        print(f"{name:<20}" + "".join(f"{cell:<20}" for cell in cells), flush=True)


@main.command()
@click.option("--people", default=200)
@click.option("--masks", default=60, help="Of each kind.")
def simulated(people, masks):
    """Rendered presentations of 10 s."""
    bundle, population, seed = Bundle.load(), Population(), FIRST_SEED
    for kind, count in {"bona_fide": people, "flexible_mask": masks, "upper_half_mask": masks}.items():
        groups = defaultdict(list)
        for number in range(seed, seed + count):
            scene = Scene(kind, population.person(number), number)
            found = first_pulse(tracked(scene.frames(10 * FPS), bundle), bundle, SUSPICIONS)
            for group in ["all", scene.label.group] if kind == "bona_fide" else ["all"]:
                groups[group].append([each.time_s if each else np.inf for each in found])
        seed += count
        for group, rows in sorted(groups.items()):
            figures = [
                f"suspicion {suspicion:.0f}: {np.isfinite(times).sum()} of {len(times)} found, "
                f"median {np.median(times):.1f} s, 95% by {np.quantile(times, 0.95, method='higher'):.1f} s"
                for suspicion, times in zip(SUSPICIONS, np.transpose(rows), strict=True)
            ]
            print(f"{kind:<16}{group:<5}" + "   ".join(figures), flush=True)


@main.command()
@click.option("--count", default=300, help="Of each kind of mask.")
def chance(count):
    """How often strong random noise passes in 10 s, read five times a second."""
    bundle = Bundle.load()
    for index, (title, bare) in enumerate(BARE.items()):
        seeds = range(FIRST_SEED + index * count, FIRST_SEED + (index + 1) * count)
        plain, doubted = np.sum([real_pulse.noise_passes(seed, bundle, bare, SUSPICIONS) for seed in seeds], axis=0)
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
