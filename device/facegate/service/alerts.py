"""Which decisions deserve an operator's attention."""

import time
from collections import deque
from collections.abc import Iterator

from facegate.decision import Outcome, Reason, Verdict
from facegate.messaging.messages import AlertKind

MAX_FAILED_TRIES, FAILED_TRIES_WINDOW_S = 3, 120.0  # at a 2% referral rate, three in a row are no chance


def findings(verdict: Verdict) -> Iterator[tuple[AlertKind, str]]:
    if verdict.outcome == Outcome.ATTACK:
        yield AlertKind.ATTACK, ", ".join(verdict.reasons)
    if Reason.MORPH_SUSPECTED in verdict.reasons:
        yield AlertKind.MORPH_SUSPECTED, "the reference scan looks like a morph of two people"
    if Reason.REFERENCE_MISMATCH in verdict.reasons:
        yield AlertKind.REFERENCE_MISMATCH, "the reference scan is someone else's, or a morph far from the traveller"
    if verdict.morph.live is not None and verdict.morph.live >= verdict.morph.threshold:
        yield AlertKind.LIVE_MORPH, f"the captured face has a morph score of {verdict.morph.live:.2f}"


class FailedTries:
    """Counts faces that were tracked since the last pass. Stepping away and back within a transaction counts too."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=MAX_FAILED_TRIES)

    def too_many(self, verdict: Verdict, tries: int) -> bool:
        if verdict.outcome == Outcome.BONA_FIDE:
            self._times.clear()
        if verdict.outcome == Outcome.BONA_FIDE or Reason.CANCELLED in verdict.reasons:
            tries -= 1  # the last did not fail
        self._times.extend([time.monotonic()] * tries)
        reached = len(self._times) == MAX_FAILED_TRIES and time.monotonic() - self._times[0] < FAILED_TRIES_WINDOW_S
        if reached or verdict.outcome == Outcome.BONA_FIDE:
            self._times.clear()
        return reached
