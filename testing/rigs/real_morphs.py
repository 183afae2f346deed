"""References and live faces from real photographs and clips, for the tests and for benchmarks/morph_real.py."""

from dataclasses import replace

from facegate.recording import read_picture
from facegate.reference import load_reference
from facegate_export.morph.generate.cohort import split_of
from facegate_export.morph.generate.pairs import at_a_gate
from facegate_export.morph.generate.passports import as_on_a_chip, passport_crop, printed_and_scanned
from facegate_models.face.portrait import find_portrait
from facegate_models.face.stream import FaceStream
from facegate_models.morph.face import Face3D
from rigs.portrait_files import encoded
from rigs.real import real_clip
from rigs.real_scans import fused


def photographs(shared, networks, split=None):
    """Each person's neutral and smiling portraits, by name."""
    people = {}
    for number, path in enumerate(sorted(shared.glob("data/photos/*_neutral.jpg"))):
        if split in (None, split_of(number)):
            both = path, path.with_name(path.name.replace("neutral", "smiling"))
            people[path.name[:3]] = [find_portrait(read_picture(one), one.name, networks) for one in both]
    return people


def jpeg(color):
    return encoded(color, quality=95)


def document(portrait, bundle, rng=None):
    """Read from a file, as a gate does. With a generator, it is first printed, scanned and compressed to 15 kB."""
    if rng is None:
        return load_reference(jpeg(portrait.color), "jpg", bundle)
    printed = printed_and_scanned(passport_crop(portrait).color, rng)
    return load_reference(as_on_a_chip(printed, kind := rng.choice(["jpg", "jp2"])), kind, bundle)


def live_face(portrait, networks=None, rng=None):
    """With a generator, as a gate's camera might see it."""
    seen = portrait if rng is None else at_a_gate(portrait, networks, rng)
    return replace(Face3D.of(seen), frames=(seen,))


def clip_ends(shared, name, bundle, seconds=8):
    """For each end of the clip, pictures from there, and the face that a gate fuses from the other half."""
    frames = list(real_clip(shared, name, seconds=seconds, at_least=0))
    halves = frames[: len(frames) // 2], frames[len(frames) // 2 :]
    seen = [[one for one in map(FaceStream(bundle.engine).update, half) if one and one.face.fresh] for half in halves]
    for end, near, far in ((frames[0], *seen), (frames[-1], *seen[::-1])):
        first_second = (one for one in near if abs(one.frame.time_s - end.time_s) <= 1)
        calmest = min(first_second, key=lambda one: one.quality.rank).frame
        live = fused((one.frame, one.face.landmarks) for one in far if one.usable)
        yield {"outermost": end.color, "calmest": calmest.color}, live
