"""The four cues against artefacts. Each gives a score from 0 (bona fide) to 1 (attack), with its limit at 0.5."""
