"""A dashboard's store and pages without a broker, and messages to put in it."""

import html
import json
import re
from datetime import timedelta

from facegate.config import DashboardConfig
from facegate.record.alerts import Alert, encode, now
from facegate.web.dashboard.app import dashboard_app
from facegate.web.dashboard.store import Store
from rigs.brokers import DEVICE
from rigs.examples import decision, health, verdict
from rigs.fleets import store_all

MARKUP = '=<img src=x onerror="document.title=1">&amp;\'\\ %s {{7}}'
OWN_PAGE = {"Origin": "http://localhost"}


def message(name, model, ago_s=0, **changes):
    """A topic and a payload. The changes can hold what this release's models would refuse."""
    fields = json.loads(encode(model)) | {"time": (now() - timedelta(seconds=ago_s)).isoformat()} | changes
    return f"facegate/{fields['device']}/{name}", json.dumps(fields).encode()


def decided(sequence=1, outcome="bona_fide", *reasons, **changes):
    changes = {"id": f"d{sequence}", "outcome": outcome, "reasons": reasons} | changes
    return message("decision", decision(sequence, verdict()), **changes)


def alerted(kind="attack", detail="flat_face", **changes):
    return message("alert", Alert(device=DEVICE, kind="attack", detail=detail), kind=kind, **changes)


def online(device=DEVICE, **changes):
    return [(f"facegate/{device}/status", b"online"), message("health", health(device), **changes)]


def text_of(response):
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


class Dashboard:
    def __init__(self, folder):
        self.folder, self.store = folder, Store(folder)
        self.database = self.store.database

    def take(self, *messages):
        store_all(self.store, messages)

    def client(self, host="127.0.0.1", **settings):
        """Calls the application directly, so nothing listens on `host`."""
        return dashboard_app(host, DashboardConfig(**settings), self.folder, self.store, lambda: None).test_client()

    def close(self):
        self.store.close()
