"""Checks the chain of the local record, or of files that were exported or collected from the broker."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from facegate.record.alerts import AlertKind
from facegate.record.chain import BrokenLink, Fields, Head, checked, is_erased, parse, time_s, topic_of
from facegate.record.history import as_issued, ending, require_record
from facegate.record.marker import read_marker
from facegate.record.tables import Damage, explaining, is_chained, read_place, snapshot

MAX_LINE_BYTES = 1 << 20
TIME_TOLERANCE_S = 0.002  # a message gives milliseconds, and its row may have more


class Break(NamedTuple):
    number: int
    text: str


@dataclass
class Report:
    breaks: list[Break] = field(default_factory=list)
    """In the order of the chain."""
    summary: str = ""
    notes: list[str] = field(default_factory=list)
    """What is no break, but limits what the check proves."""


class ChainCheck:
    """Takes messages in any order, and any of them more than once."""

    def __init__(self) -> None:
        self.breaks: list[Break] = []
        self._links: dict[int, str] = {}  # the previous hash and its own, in one text to save memory
        self._broken: set[int] = set()
        self._unchained: list[tuple[Break, int]] = []
        self._late: set[int] = set()
        self._erased: dict[str, int] = {}
        self._shown_endings: list[tuple[int, str, Fields]] = []
        self._erasures: set[str] = set()
        self._withdrawals: dict[str, str] = {}
        self._commits: set[str] = set()
        self._copies: set[int] = set()
        self._oldest: tuple[int, str] | None = None
        self.latest = 0
        """The number of the last sound message that was taken."""
        self.has_alerts = False

    def take(self, payload: bytes, where: str = "", row: tuple[int, str, float] | None = None) -> None:
        """`row` is the number, topic and time under which the local record files it. `where` names a file's line."""
        number = row[0] if row else None
        try:
            shown = parse(payload)
            fields, claimed_ending = (shown, None) if row else as_issued(shown)
            if not row and "chain" not in fields:
                self._unchained.append((Break(self.latest, f"{where} has no link in the chain"), _content(fields)))
                return
            match fields:
                case {"chain": {"number": int(claimed)}} if not row:
                    number = claimed
            head = checked(fields)
            if row and not _filed_rightly(fields, *row):
                raise BrokenLink("was moved, or filed under another time or topic")
        except BrokenLink as error:
            name = where if number is None else f"message {number}{f' ({where})' if where else ''}"
            self.breaks.append(Break(number or self.latest, f"{name} {error}"))
            self._broken.add(number or 0)
            return
        self.latest, link = head.number, fields["chain"]["previous"] + head.hash
        if self._links.setdefault(head.number, link) != link:
            self.breaks.append(Break(head.number, f"message {head.number} ({where}) differs from an earlier copy"))
        self._note(fields, head.number)
        if not row and ("kind" in fields or head.number in self._late):
            self._copies.add(_content(fields))
        if claimed_ending:
            self._shown_endings.append((head.number, fields["id"], claimed_ending))

    def _note(self, fields: Fields, number: int) -> None:
        self.has_alerts |= "kind" in fields
        if fields["chain"].get("late"):
            self._late.add(number)
        if is_erased(fields):
            self._erased[fields["id"]] = number
        if fields.get("kind") == AlertKind.TRANSACTION_ERASED:
            self._erasures.add(str(fields.get("decision")))
        elif fields.get("kind") == AlertKind.PASS_WITHDRAWN:
            self._withdrawals[str(fields.get("decision"))] = str(fields.get("detail"))
        elif fields.get("kind") == AlertKind.PASS_COMMITTED:
            self._commits.add(str(fields.get("decision")))
        if not self._oldest or number < self._oldest[0]:
            self._oldest = number, fields["time"]

    def _check_links(self, after: int) -> None:
        before = after
        for number in sorted(number for number in self._links.keys() | self._broken if number > after):
            if number > before + 1:
                self.breaks.append(_missing(before + 1, number - 1))
            elif {before, number} <= self._links.keys() and self._links[before][-64:] != self._links[number][:-64]:
                text = f"message {before} is not the one that message {number} was chained to"
                self.breaks.append(Break(before, text))
            before = number

    def _check_head(self, head: Head, after: int) -> None:
        last = max(self._links.keys() | self._broken | {after})
        following = self._links.get(head.number + 1)
        found = self._links[head.number][-64:] if head.number in self._links else following and following[:-64]
        if head.number > last:
            self.breaks.append(Break(last + 1, f"{_missing(last + 1, head.number).text} at the end"))
        elif found and found != head.hash:
            text = f"message {head.number} does not have the head's hash: it or an earlier one was rewritten"
            self.breaks.append(Break(head.number, text))
        elif not found and 0 < head.number <= after:
            self.breaks.append(Break(head.number, f"the head, {head.number}, is older than the chain; use a later one"))

    def report(self, heads: Iterable[Head], *, pruned: int | None = None) -> Report:
        """The chain must reach each of `heads`. It starts above `pruned`, or else wherever the messages do."""
        after = min(self._links, default=1) - 1 if pruned is None else pruned
        self._check_links(after)
        for head in (heads := set(heads)):
            self._check_head(head, after)
        self.breaks += [bare for bare, content in self._unchained if content not in self._copies]
        for number, decision, shown in self._shown_endings:
            if shown != ending(self._withdrawals.get(decision), decision in self._commits):
                self.breaks.append(Break(number, f"message {number} shows how its pass ended, but no alert says so"))
        unaccounted = [number for erased, number in self._erased.items() if erased not in self._erasures]
        if heads:  # otherwise the alert may only lie beyond the file's end
            self.breaks += [Break(n, f"message {n} was erased without an alert") for n in unaccounted if n > after]
        held = sum(number <= after for number in self._links)
        notes = {
            "were written by release 0.1.0 and chained late: a change before that would not show": len(self._late),
            "have had their transaction id erased": len(self._erased),
            "of those have no alert here that records the erasure": len(unaccounted),
            f"are older than the pruning, which has reached {after}, and were each checked alone": held,
        }
        summary = "the record holds no messages"
        if self._oldest:
            last = max(self._links)
            summary = (
                f"{len(self._links)} messages verify, from number {self._oldest[0]} of {self._oldest[1]} "
                f"to the head {Head(last, self._links[last][-64:])}"
            )
        return Report(sorted(set(self.breaks)), summary, [f"{count} {text}" for text, count in notes.items() if count])


def _content(fields: Fields) -> int:
    """An alert sent during a storage fault, or a message sent by release 0.1.0, is later stored with a link."""
    return hash(to_json({key: value for key, value in fields.items() if key != "chain"}))


def _filed_rightly(fields: Fields, number: int, topic: str, filed_s: float) -> bool:
    timed = isinstance(filed_s, float) and abs(filed_s - time_s(fields)) < TIME_TOLERANCE_S
    return timed and (number, topic) == (fields["chain"]["number"], topic_of(fields))


def _missing(first: int, last: int) -> Break:
    return Break(first, f"messages {first} to {last} are missing" if last > first else f"message {first} is missing")


def verify_record(state_dir: Path, head: Head | None) -> Report:
    path, check, reached = require_record(state_dir), ChainCheck(), read_marker(state_dir).place
    with explaining(path):
        try:
            with snapshot(path) as database:
                place, waiting = read_place(database, is_chained(database)), 0
                for *row, payload in database.execute("SELECT number, topic, time, payload FROM messages ORDER BY 1"):
                    if row[0] > place.head.number:
                        waiting += 1
                    else:
                        check.take(payload, row=tuple(row))
        except Damage as damage:
            report = check.report([])
            report.breaks.append(Break(check.latest + 1, f"after message {check.latest}, the outbox {damage}"))
            return report
    if waiting:
        text = f"the last {waiting} messages have no link; if release 0.1.0 wrote them, start the service to chain them"
        check.breaks.append(Break(place.head.number + 1, text))
    heads = [place.head, *([reached.head] if reached and reached.head.number > place.pruned else [])]
    if place.pruned == place.head.number:  # nothing is left to compare with but the stored head
        heads = [each for each in heads if each != place.head]
        head = None if head == place.head else head
    return check.report([*heads, *([head] if head else [])], pruned=place.pruned)


def verify_files(paths: Iterable[Path], head: Head | None) -> Report:
    """One JSON object a line, each of which may follow its topic, as `mosquitto_sub -v` prints it."""
    check = ChainCheck()
    for path in paths:
        with path.open("rb") as file:
            for count, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
                if line.strip():
                    check.take(line[max(line.find(b"{"), 0) :], f"{path}, line {count}")
    report = check.report([head] if head else [])
    if not check.latest and not report.breaks:
        report.breaks.append(Break(0, "there is no message to check"))
    if not head:
        report.notes.append("without --head, messages that were cut from the end go unnoticed")
    if check.latest and not check.has_alerts and report.breaks:
        report.notes.append("there is no alert here, and alerts are links too: export with `history --all`")
    return report
