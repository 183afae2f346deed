"""Renders labelled RGB-D presentations of people, and of attacks on the same people."""

RIGID = ("resin", "plastic")
FLEXIBLE = ("latex", "silicone")

KINDS: dict[str, tuple[str, ...]] = {
    "bona_fide": (),
    "flat_print": (),
    "bent_print": (),
    "cut_out": (),
    "screen": (),
    "mannequin": RIGID,
    "rigid_mask": RIGID,
    "pushed_mask": RIGID,
    "hinged_jaw": RIGID,
    "swapped_mask": RIGID,
    "upper_half_mask": RIGID + FLEXIBLE,
    "flexible_mask": FLEXIBLE,
    "gelatine_mask": ("gelatine",),  # never trained on, so that evaluation has a material that is new to the models
}

COVERINGS = ("medical_mask", "veil", "sunglasses")  # nobody can pass in one
TRAITS = ("spectacles", "beard", *COVERINGS, "child", "seated")
RHYTHMIC = "rhythmic"  # an attacker's trait: the head moves at a heart's rate, under a lamp of a stronger colour
