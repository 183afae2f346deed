"""References and live faces from real photographs and clips, for the tests and for benchmarks/morph_real.py."""

import io
from dataclasses import replace

from PIL import Image

from facegate.recording import read_picture
from facegate.reference import load_reference
from facegate_export.morph.generate.cohort import split_of
from facegate_export.morph.generate.pairs import at_a_gate
from facegate_export.morph.generate.passports import as_on_a_chip, passport_crop, printed_and_scanned
from facegate_models.face.stream import FaceStream
from facegate_models.morph.portrait import find_portrait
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
    Image.fromarray(color).save(file := io.BytesIO(), "JPEG", quality=95)
    return file.getvalue()


def document(portrait, bundle, rng=None):
    """Read from a file, as a gate does. With a generator, it is first printed, scanned and compressed to 15 kB."""
    if rng is None:
        return load_reference(jpeg(portrait.color), "jpg", bundle)
    printed = printed_and_scanned(passport_crop(portrait).color, rng)
    return load_reference(as_on_a_chip(printed, kind := rng.choice(["jpg", "jp2"])), kind, bundle)


def live_face(portrait, networks=None, rng=None):
    """With a generator, as a gate's camera might see it."""
    seen = portrait if rng is None else at_a_gate(portrait, networks, rng)
    return replace(seen.face(), frames=(seen,))


def clip_ends(shared, name, bundle):
    """Twice a picture from one end of the clip, and the face that a gate fuses from the other half."""
    frames = list(real_clip(shared, name, seconds=8, at_least=0))
    for picture, half in ((frames[0], frames[len(frames) // 2 :]), (frames[-1], frames[: len(frames) // 2])):
        seen = filter(None, map(FaceStream(bundle.engine).update, half))
        yield picture.color, fused((one.frame, one.face.landmarks) for one in seen if one.usable and one.face.fresh)
