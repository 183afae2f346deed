"""Masks put on after life was shown, with the pulse not required:  python benchmarks/swaps.py [COUNT [FIRST_SEED]]"""

import sys
from collections import Counter

from facegate.gate import Gate, Policy
from facegate_models.bundle import Bundle
from facegate_models.cues.deformation import Deformation
from facegate_models.cues.relief import Relief
from rigs.swaps import COVERS, swap

CONTINUITY_ALONE = Policy(cues=(Relief, Deformation))


def main(count=100, first=0):
    bundle = Bundle.load()
    for masked, seeds in ((True, count), (False, count // 3)):
        tried, passed = Counter(), Counter()
        for seed in range(first, first + seeds):
            cover = COVERS[seed % len(COVERS)]
            verdicts = Gate(bundle, CONTINUITY_ALONE).judge(swap(cover, seed, masked=masked))
            tried[cover] += 1
            passed[cover] += any(verdict.outcome == "bona_fide" for verdict in verdicts)
        each = ", ".join(f"{cover} {passed[cover]} of {tried[cover]}" for cover in COVERS)
        print(f"{'swapped' if masked else 'honest'}: {passed.total()} of {seeds} passed ({each})", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
