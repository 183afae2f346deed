"""A program for test_delivery.py to kill: the real service, deciding quickly until a sequence number is reached."""

import sys
import time
from pathlib import Path

from doubles.service import ScriptedCamera, scripted_service, traveller
from facegate.config import Config
from facegate.messaging.outbox import Outbox
from facegate.service.host import own_folder, start_logging, stop_on_signals

config, total, pause_s = (
    Config.model_validate_json(Path(sys.argv[1]).read_bytes()),
    int(sys.argv[2]),
    float(sys.argv[3]),
)


class Queue(ScriptedCamera):
    def __init__(self):
        super().__init__()
        self.outbox = Outbox(config.state_dir, 1)

    def read(self, timeout_s):
        if self.items.empty() and self.outbox.next_place()[1] <= total:
            time.sleep(pause_s)
            self.show(*traveller())
        return super().read(timeout_s)


start_logging()
with own_folder(config.state_dir):
    scripted_service(config, Queue()).run(stop_on_signals())
