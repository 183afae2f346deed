"""A program for test_delivery.py to kill: the real service, deciding quickly until it has reached the number in a file.

SIGUSR1 makes its wall clock jump.
"""

import itertools
import signal
import sys
from pathlib import Path

from doubles.record import WallClock, decided
from doubles.scripted import scripted
from doubles.service import ScriptedCamera, scripted_service, traveller
from facegate.config import Config
from facegate.service.host import own_folder, start_logging, stop_on_signals

config, goal = Config.model_validate_json(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])


class Queue(ScriptedCamera):
    def read(self, timeout_s):
        if self.items.empty() and decided(config.state_dir) < int(goal.read_text()):
            self.show(*traveller())
        return super().read(timeout_s)


clock, offsets_s = WallClock(setattr), itertools.cycle([40 * 86_400, -3])
signal.signal(signal.SIGUSR1, lambda *_: setattr(clock, "offset_s", next(offsets_s)))
start_logging()
with own_folder(config.state_dir), scripted():
    scripted_service(config, Queue()).run(stop_on_signals())
