"""The hash chain: how a message gets its link, and how that link is checked. docs/record.md gives the formula."""

import hashlib
import json
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic_core import from_json, to_json

from facegate.record.alerts import ALERTS, DECISIONS, AlertKind

Fields = dict[str, Any]
"""A message as plain JSON. The hash covers every field, also those that only a newer gate knows."""

DIGESTS = ("portrait_sha256", "reference_sha256")  # each can link a decision to a person, as a transaction id can

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


class BrokenLink(ValueError):
    """Its text completes the sentence "The message ..."."""


@dataclass(frozen=True)
class Head:
    number: int = 0
    hash: str = "0" * 64

    def __str__(self) -> str:
        return f"{self.number}:{self.hash}"

    @classmethod
    def parse(cls, text: str) -> "Head":
        if not (found := re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", text.strip())):
            raise ValueError("expected NUMBER:HASH, as in `chain_head` of a health message")
        return cls(int(found[1]), found[2])


def parse(payload: bytes) -> Fields:
    """Raises BrokenLink for anything but a decision or an alert."""
    try:
        fields: Fields = from_json(payload)
        if isinstance(fields["id"], str) and isinstance(fields.get("outcome") or fields["kind"], str):
            time_s(fields)
            return fields
    except (ValueError, TypeError, KeyError, OverflowError):
        pass
    raise BrokenLink("is not a readable decision or alert")


def topic_of(fields: Fields) -> str:
    return DECISIONS if "outcome" in fields else ALERTS


def time_s(fields: Fields) -> float:
    return datetime.fromisoformat(fields["time"]).timestamp()


def private_field(fields: Fields) -> str | None:
    """The field that can hold a transaction id. The hash covers its seal instead, so that it can be erased."""
    if topic_of(fields) == DECISIONS:
        return "transaction"
    return "detail" if fields["kind"] == AlertKind.COMMAND_REFUSED else None


def _seal(salt: str, text: str) -> str:
    return hashlib.sha256((salt + text).encode()).hexdigest()


def _seals(fields: Fields) -> dict[str, str]:
    """By the name of the field that each stands for."""
    link = fields["chain"]
    return ({private_field(fields) or "": link["seal"]} if "seal" in link else {}) | dict(link.get("seals", {}).items())


def _hash(fields: Fields) -> str:
    covered = fields | {"chain": {key: value for key, value in fields["chain"].items() if key not in ("hash", "salt")}}
    for name in _seals(fields):
        del covered[name]
    return hashlib.sha256(_canonical(covered).encode()).hexdigest()


def linked(fields: Fields, head: Head, *, late: bool = False) -> tuple[bytes, Head]:
    """The message with its link to `head`, and the new head."""
    link: Fields = {"number": head.number + 1, "previous": head.hash}
    salt, fields = secrets.token_hex(16), fields | {"chain": link}
    if late:
        link["late"] = True
    if (name := private_field(fields)) and fields.get(name):
        link |= {"salt": salt, "seal": _seal(salt, fields[name])}
    if seals := {name: _seal(salt, fields[name]) for name in DIGESTS if fields.get(name)}:
        link |= {"salt": salt, "seals": seals}
    link["hash"] = _hash(fields)
    return to_json(fields), Head(link["number"], link["hash"])


def is_erased(fields: Fields) -> bool:
    return "salt" not in fields["chain"] and bool(_seals(fields))


def _blank(name: str) -> str | None:
    return "" if name == "detail" else None


def erased(fields: Fields) -> bytes:
    """Without the salt, no guess of the id, the portrait or the document can be tried against a seal."""
    blanks = {name: _blank(name) for name in (private_field(fields) or "", *DIGESTS) if name in fields}
    link = {key: value for key, value in fields["chain"].items() if key != "salt"}
    return to_json(fields | blanks | {"chain": link})


def checked(fields: Fields) -> Head:
    """The message's own place in the chain. Raises BrokenLink if it is not what was hashed."""
    if "chain" not in fields:
        raise BrokenLink("has no link in the chain")
    try:
        link, seals = fields["chain"], _seals(fields)
        if "salt" in link:
            sealed = bool(seals) and all(seal == _seal(link["salt"], fields[name]) for name, seal in seals.items())
        else:
            sealed = all(fields[name] == _blank(name) for name in seals)
        placed = isinstance(link["number"], int) and isinstance(link["previous"], str)
        if sealed and placed and link["hash"] == _hash(fields):
            return Head(link["number"], link["hash"])
    except (TypeError, KeyError, AttributeError):
        pass
    raise BrokenLink("was altered")
