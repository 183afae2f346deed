"""The appearance cue on real people and a real mannequin: python benchmarks/appearance.py DATA_FOLDER [CACHE]

Run `facegate models fetch` first. Prints the limits for scoring.py and the tables of docs/appearance.md.
CACHE is a folder that keeps the embeddings between runs.
"""

import csv
import hashlib
import itertools
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from facegate.recording import read_picture
from facegate_models.bundle import Bundle
from facegate_models.cues.appearance import Appearance
from facegate_models.engine import ENGINES
from facegate_models.face.siglip import LIMIT, NOT_FETCHED, ONSET, limits, suspicion
from facegate_models.face.stream import tracks
from rigs import captures, real
from rigs.clips import bordered, clip_paths, read_clip

CLIP_FRAMES, STARTS = 75, (0, 50, 100)
POOR_EVERY = 12  # photographs, beside the four that score highest

# Model-labelled. A beard includes a moustache or heavy stubble. Nobody in the photographs wears spectacles.
SPECTACLES = {"still_spectacles", "phone_spectacles", "expressions_beard", "gestures"}
BEARDS = {"004", "022", "029", "033", "036", "041", "044", "061", "070", "092", "096", "103", "105", "108", "114"}
BEARDS |= {"117", "123", "140", "143", "expressions_beard", "slow_12fps"}


def keep_embeddings(model, cache):
    def embed(picture, compute=model.embed):
        path = cache / f"{hashlib.sha1(picture.tobytes()).hexdigest()}.npy"
        if not path.exists():
            np.save(path, compute(picture))
        return np.load(path)

    model.embed = embed


def look(bundle, track):
    cue = Appearance(bundle)
    for tracked in track:
        if tracked.usable:
            cue.add(tracked)
    return cue


def raw_scores(cue):
    return [ONSET + seen.level * (LIMIT - ONSET) for seen in cue.measurements()]


def clip(shared, path):
    return read_clip(shared, path.stem, lambda color: bordered(color, len(color) // 8))[0]


def real_presentations(shared, bundle):
    """Whose it is, and the cue after it: each photograph, and each clip from up to three starting points."""
    for path in sorted((shared / "data/photos").glob("*.jpg")):
        yield path.stem[:3], path, look(bundle, captures.held_still(read_picture(path), bundle.engine))
    for path in clip_paths(shared).values():
        frames = list(itertools.islice(clip(shared, path), STARTS[-1] + CLIP_FRAMES))
        for start in STARTS:
            for track in tracks(frames[start : start + CLIP_FRAMES], bundle.engine):
                if (cue := look(bundle, track)).measurements():
                    yield real.SAME_PERSON.get(path.stem, path.stem), path, cue


def groups_of(shared):
    with (shared / "data/photos/people.csv").open() as file:
        rows = {row["face_id"]: row for row in csv.DictReader(file)}

    def groups(person):
        yield from ["all", "spectacles" if person in SPECTACLES else "no spectacles"]
        yield "beard" if person in BEARDS else "no beard"
        if (row := rows.get(person)) is None:
            yield "source: clips"
            return
        age = int(row["face_age"]) if row["face_age"].isdigit() else None
        band = "not given" if age is None else "18 to 24" if age < 25 else "25 to 34" if age < 35 else "35 and over"
        yield from [
            "source: photographs",
            f"sex: {row['face_gender']}",
            f"age: {band}",
            f"ethnicity: {row['face_eth']}",
        ]

    return groups


def report_people(shared, presentations):
    highest = defaultdict(lambda: -np.inf)
    for person, _, cue in presentations:
        highest[person] = max(highest[person], *raw_scores(cue))
    onset, limit = limits(np.array([*highest.values()]))
    print(f"{len(highest)} people give onset {onset:.4f} and limit {limit:.4f}; shipped: {ONSET} and {LIMIT}")
    for ending, name in {".jpg": "photographs", ".mpg": "live_clips", ".mp4": "real_clips"}.items():
        scores = [score for _, path, cue in presentations if path.suffix == ending for score in raw_scores(cue)]
        print(f"{name}: {len(scores)} views, median {np.median(scores):.4f}, highest {max(scores):.4f}")
    print("embeddings a presentation:", np.bincount([len(cue.measurements()) for *_, cue in presentations]))

    rows, groups = defaultdict(list), groups_of(shared)
    for person, _, cue in presentations:
        onset, limit = limits(np.array([score for other, score in highest.items() if other != person]))
        levels = (np.array(raw_scores(cue)) - onset) / (limit - onset)
        for group in groups(person):
            rows[group].append((person, levels.max() > 1, suspicion(levels.mean())))
    print("\nWith the tested person left out of the limits")
    print("| Group | People | Presentations | A view over the limit | Any suspicion | Mean suspicion |")
    for group, trials in sorted(rows.items()):
        people, over, doubts = map(np.array, zip(*trials, strict=True))
        counts = [len(set(people)), len(trials), over.sum(), f"{(doubts > 0).sum()} ({(doubts > 0).mean():.0%})"]
        print("|", " | ".join(map(str, [group, *counts, f"{doubts.mean():.2f}"])), "|")


def report_poor_captures(shared, bundle, presentations):
    photos = sorted((item for item in presentations if item[1].suffix == ".jpg"), key=lambda x: -max(raw_scores(x[2])))
    pictures = [read_picture(path) for _, path, _ in photos[:4] + photos[4::POOR_EVERY]]
    clips = {path: cue for _, path, cue in presentations if path.suffix == ".mp4"}
    for path in sorted(clips, key=lambda path: -max(raw_scores(clips[path])))[:3]:
        pictures.append(next(clip(shared, path)).color)
    print(f"\n{len(pictures)} real faces, the highest-scoring among them, in simulated poor captures")
    print("| Capture | Measured | Alarms | Any suspicion | Highest score |")
    for name in captures.POOR:
        cues = [look(bundle, captures.poor_capture(picture, name, bundle.engine)) for picture in pictures]
        readings = [cue.read() for cue in cues if cue.measurements()]
        alarms, doubted = sum(bool(r.alarms) for r in readings), sum(r.suspicion > 0 for r in readings)
        highest = max((score for cue in cues for score in raw_scores(cue)), default=np.nan)  # a grey face is unusable
        print(f"| {name} | {len(readings)} | {alarms} | {doubted} | {highest:+.3f} |")


def report_mannequin(shared, bundle):
    print()
    for speed, size in itertools.product([0.5, 1, 3], [0.7, 1, 2]):
        cue = look(bundle, next(tracks(real.mannequin(shared, speed, size, CLIP_FRAMES), bundle.engine)))
        print(f"mannequin at speed {speed}, size {size}: {np.round(raw_scores(cue), 3)} {cue.read().alarms}")


def report_cost():
    for engine in ENGINES:
        bundle, began = Bundle.load(engine=engine), time.process_time()
        model, loaded = bundle.siglip, time.process_time()
        for _ in range(5):
            model.embed(np.zeros((224, 224, 3), np.uint8))
        print(f"{engine}: loads in {loaded - began:.1f} s; {(time.process_time() - loaded) * 200:.0f} ms of CPU a view")


def main(shared, cache):
    bundle = Bundle.load()
    keep_embeddings(bundle.siglip or sys.exit(NOT_FETCHED), cache)
    presentations = list(real_presentations(shared, bundle))
    report_people(shared, presentations)
    report_mannequin(shared, bundle)
    report_poor_captures(shared, bundle, presentations)
    report_cost()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else scratch))
