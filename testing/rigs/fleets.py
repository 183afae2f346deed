"""A simulated fleet's messages, with every field that a gate fills in, and a quick way to store a week of them."""

import random
import time
from datetime import UTC, datetime, timedelta

from facegate.decision.verdict import Decision
from facegate.messaging.messages import ALERT, DECISION, HEALTH, STATUS
from facegate.record.alerts import Alert, encode, now
from facegate.record.chain import Head, linked, parse
from facegate.web.dashboard.intake import take_in
from facegate.web.dashboard.rates import Tally
from facegate.web.dashboard.store import DAY_S, HOUR_S, hour_of
from rigs.examples import health

CUES = ("relief", "reflectance", "appearance", "deformation", "pulse")
REFERRALS = {"no_pulse": 30, "no_sign_of_life": 25, "face_lost": 15, "bad_pose": 8, "face_covered": 8, "blurred": 4}
REFERRALS |= {"bad_exposure": 3, "second_face": 3, "too_few_frames": 2, "cancelled": 1, "reference_mismatch": 1}
ALARMS = {"artificial_appearance": "appearance", "artificial_reflectance": "reflectance", "flat_face": "relief"}
LACKS = {"no_pulse": "pulse", "no_sign_of_life": "deformation"}
BUNDLE = {"id": "871262e55fd8e2d4", "trained_on": "simulation"}
WITHDRAWN_SHARE = 0.1


class SimulatedGate:
    def __init__(self, device, source="camera", referred=0.015, alarms=0.005):
        self.device, self.source, self.referred, self.alarms = device, source, referred, alarms
        self.chance, self.sequence = random.Random(device), 0
        self.epoch, self.head = self.token(16), Head()
        self.made_by = {
            "version": "0.2.0",
            "config": "5d1c0be27a9f4e36",
            "profile": self.token(8),
            "calibrated": now() - timedelta(days=self.chance.uniform(5, 90)),
            "matcher": "c41a7e90b3d2f658",
            "camera_model": "Simulator",
            "camera_serial": self.token(6),
        }

    def token(self, length):
        return self.chance.randbytes(length).hex()

    def presence(self, **fields):
        """Its status and health, each as a topic and a payload."""
        told = health(self.device, source=self.source, made_by=self.made_by, required=CUES, **fields)
        told = told.model_copy(update={"version": self.made_by["version"], "bundle": type(told.bundle)(**BUNDLE)})
        return [(STATUS.of(self.device), b"online"), (HEALTH.of(self.device), encode(told))]

    def traveller(self, time_s, reason=None):
        """A decision and its alerts."""
        chance, draw = self.chance, self.chance.random()
        if not reason and draw < self.alarms:
            reason = chance.choice(list(ALARMS))
        elif not reason and draw < self.alarms + self.referred:
            (reason,) = chance.choices(list(REFERRALS), list(REFERRALS.values()))
        cues = {cue: chance.betavariate(2, 16) for cue in CUES}
        if cue := (ALARMS | LACKS).get(reason):
            cues[cue] = chance.uniform(0.55, 1)
        outcome = "attack" if reason in ALARMS else "undetermined" if reason else "bona_fide"
        seconds = 10.0 if outcome == "undetermined" else round(min(3 + chance.gammavariate(3, 0.5), 10), 3)
        self.sequence += 1
        origin = {"device": self.device, "time": datetime.fromtimestamp(time_s, UTC)}
        decision = Decision(
            outcome=outcome,
            reasons=[reason] if reason else [],
            pad={"score": max(cues[cue] for cue in CUES[:3]), "threshold": 0.5, "cues": cues, "required": CUES},
            morph={"live": chance.betavariate(2, 18), "threshold": 0.5},
            capture={"frames": round(30 * seconds), "seconds": seconds},
            bundle=BUNDLE,
            limits={"deadline_s": 10, "reflectance": 0.5, "live_morph": 0.5},
            id=self.token(16),
            epoch=self.epoch,
            sequence=self.sequence,
            source=self.source,
            transaction=self.token(16),
            made_by=self.made_by,
            **origin,
        )
        found = [("attack", reason)] if outcome == "attack" else []
        found += [("pass_withdrawn", "face_lost")] if not reason and chance.random() < WITHDRAWN_SHARE else []
        alerts = [Alert(kind=kind, detail=detail, decision=decision.id, **origin) for kind, detail in found]
        return [self._chained(DECISION, decision), *(self._chained(ALERT, alert) for alert in alerts)]

    def _chained(self, topic, message):
        payload, self.head = linked(parse(encode(message)), self.head)
        return topic.of(self.device), payload


def store_all(store, messages):
    with store.writing() as database:
        for topic, payload in messages:
            take_in(database, topic, payload)


def copy_the_hour_over_a_week(store):
    """Repeats the last whole hour in the other 167, under new keys. Taking each message in would need an hour."""
    first_day = int(time.time() // DAY_S) - 7
    shifts = "(SELECT 167 - value AS back FROM json_each(:shifts) WHERE value != 167)"
    values = {"shifts": str(list(range(1, 169)))}
    ms, number = f"time_ms - back * {1000 * HOUR_S}", "number + (167 - back) * 1000000"
    copies = {
        "decisions": f"{number}, random(), random(), device, source, outcome, {ms}, mark, packed",
        "decisions_by_reason": f"source, reason, {ms}, {number}, device, outcome, mark",
        "withdrawals": f"random(), time - back * {HOUR_S}, reason",
        "tallies": f"source, hour - back, device, {', '.join(Tally._fields)}",
        "fleet_tallies": f"source, hour - back, {', '.join(Tally._fields)}",
        "reason_tallies": "source, hour - back, device, reason, count",
        "scores": "device, source, hour - back, name, bin, count",
        "alerts": f"device, hex(randomblob(16)), time - back * {HOUR_S}, kind, state, detail, source, decision, urgent,"
        " NULL, NULL, NULL, payload",
        "marks": f"random(), source, time - back * {HOUR_S}, device, decision, transaction_id, outcome, reasons, mark,"
        " marked_by, marked_at, note, replaced",
    }
    database = store.database
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000")
    with store.writing():
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = 'decisions'"
        indexes = dict(database.execute(query))
        for name in indexes:
            database.execute(f"DROP INDEX {name}")
        for table, columns in copies.items():
            database.execute(f"CREATE TEMP TABLE one_hour AS SELECT * FROM {table}")
            database.execute(f"INSERT INTO {table} SELECT {columns} FROM {shifts} CROSS JOIN one_hour", values)
            database.execute("DROP TABLE one_hour")
        for sql in indexes.values():
            database.execute(sql)
        days = str(list(range(first_day, first_day + 8)))
        database.execute(
            "INSERT OR IGNORE INTO samples SELECT value, device, payload FROM samples, json_each(?)", [days]
        )
        for table in ("totals", "counters"):
            database.execute(f"UPDATE {table} SET count = count * 168")


def last_whole_hour_s():
    return (hour_of(time.time()) - 1) * HOUR_S
