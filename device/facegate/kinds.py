"""The kinds of presentation that the simulator can render, and the materials that each is made of."""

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
