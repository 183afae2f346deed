"""From a gate's messages to what its screen shows. It does no I/O, and is told the time."""

import contextlib
import json
import math
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from facegate.decision.verdict import FacePlace, Guidance
from facegate.messaging.messages import Prompt, Status

OUT_OF_SERVICE = "out_of_service"
SILENT_S = 4.0  # a gate repeats its guidance every second, and may pause to read a document's scan
WINDOW_S, LEAD = 0.4, 3  # a new instruction shows after 0.3 s; two frames at 15 a second last 0.13 s


@dataclass(frozen=True)
class View:
    """All that the page is ever told."""

    instruction: str
    """The key of a text and a pictogram."""
    face: FacePlace | None = None
    progress: float | None = None


def _fields(payload: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(payload)
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def read_prompt(payload: bytes) -> View | None:
    """Takes each field that it understands. Guidance that is newer than this screen reads as `look_at_camera`."""
    fields = _fields(payload)
    if not isinstance(fields.get("guidance"), str):
        return None
    prompt = Prompt(guidance=Guidance.LOOK_AT_CAMERA)
    for name in ("guidance", "direction", "face", "progress"):
        with contextlib.suppress(ValidationError):
            prompt = Prompt.model_validate({**dict(prompt), name: fields.get(name)})
    pointing = prompt.guidance == Guidance.CENTRE_FACE and prompt.direction
    return View(f"move_{prompt.direction}" if pointing else str(prompt.guidance), prompt.face, prompt.progress)


class Display:
    """For one connection to the broker. Not thread-safe."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, View]] = deque()
        """The prompts that were in force during the last WINDOW_S, each with the time when it came."""
        self._instruction = OUT_OF_SERVICE
        self._gone = self._in_fault = False

    def hear_status(self, payload: bytes) -> None:
        self._gone = payload in (Status.OFFLINE.encode(), Status.STOPPED.encode())
        if self._gone:
            self._recent.clear()

    def hear_health(self, payload: bytes) -> None:
        self._in_fault = _fields(payload).get("state") == "fault"

    def hear_guidance(self, payload: bytes, now_s: float) -> None:
        if prompt := read_prompt(payload):
            self._advance(now_s)
            self._recent.append((now_s, prompt))

    def view(self, now_s: float) -> View:
        self._advance(now_s)
        if self._gone or self._in_fault:
            return View(OUT_OF_SERVICE)
        if self._instruction in (OUT_OF_SERVICE, Guidance.IDLE, Guidance.DONE):
            return View(self._instruction)
        latest_first = [prompt for _, prompt in reversed(self._recent)]
        face = next((prompt.face for prompt in latest_first if prompt.face), None)
        progress = next((prompt.progress for prompt in latest_first if prompt.progress is not None), None)
        return View(self._instruction, face, progress)

    def _advance(self, now_s: float) -> None:
        """An instruction takes over once it has had LEAD times as much of the window as the one on show.

        Waiting for one to stay unchanged would instead keep a stale one up for as long as two others took turns.
        """
        if not self._recent or now_s - self._recent[-1][0] > SILENT_S:
            self._recent.clear()
            self._instruction = OUT_OF_SERVICE
            return
        while len(self._recent) > 1 and self._recent[1][0] <= now_s - WINDOW_S:
            self._recent.popleft()
        held_s: defaultdict[str, float] = defaultdict(float)
        until_s = math.inf
        for since_s, prompt in reversed(self._recent):
            held_s[prompt.instruction] += min(until_s, now_s) - max(since_s, now_s - WINDOW_S)
            until_s = since_s
        leader = max(held_s, key=held_s.__getitem__)
        if held_s[leader] >= LEAD * held_s[self._instruction]:
            self._instruction = leader
