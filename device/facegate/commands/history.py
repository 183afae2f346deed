"""Commands that read, check and tend the gate's record."""

import math
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from facegate.commands import PATH, config_option, state_dir_option

if TYPE_CHECKING:
    from facegate.config import Config
    from facegate.record.chain import Head
    from facegate.record.outbox import Outbox
    from facegate.record.verification import Report

TIME_HELP = "An ISO 8601 date or time, in UTC unless it has an offset."
OUTCOMES = ("bona_fide", "attack", "undetermined", "withdrawn", "committed")
MAX_NAMED_BREAKS = 10


def _seconds(text: str) -> float:
    time = datetime.fromisoformat(text.strip())
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _head(text: str) -> "Head":
    from facegate.record.chain import Head

    return Head.parse(text)


def _id(text: str) -> str:
    if not (text and text.isprintable()):
        raise ValueError(f"expected an id, and got {text!a}")
    return text


@contextmanager
def _stopped_gates_outbox(settings: "Config") -> Iterator["Outbox"]:
    from facegate.record.history import require_record
    from facegate.record.outbox import Outbox, StorageError
    from facegate.service.host import own_folder

    require_record(settings.state_dir)
    with own_folder(settings.state_dir), closing(Outbox(settings.state_dir, settings.storage.outbox_limit)) as box:
        try:
            yield box
        except StorageError as error:
            raise click.ClickException(str(error)) from error


def _show(report: "Report") -> None:
    lines = [f"broken: {each.text}" for each in report.breaks[:MAX_NAMED_BREAKS]] or [f"ok: {report.summary}"]
    if len(report.breaks) > MAX_NAMED_BREAKS:
        lines.append(f"and {len(report.breaks) - MAX_NAMED_BREAKS} more breaks")
    click.echo("\n".join([*lines, *(f"note: {note}" for note in report.notes)]))
    raise SystemExit(1 if report.breaks else 0)


def _erase(settings: "Config", transaction: str) -> None:
    from facegate.record.erasure import kept_files_with

    with _stopped_gates_outbox(settings) as box:
        count = box.erase(settings.device_id, transaction)
    if count:
        click.echo(f"erased the transaction id from {count} messages")
    if kept := kept_files_with(settings.state_dir, transaction):
        raise click.ClickException(f"the id is still in a damaged outbox; delete {', '.join(map(str, kept))}")
    if not count:
        raise click.ClickException("no message in the record has that transaction id")


@click.command()
@config_option
@state_dir_option
@click.argument("files", nargs=-1, type=PATH)
@click.option("--since", type=_seconds, metavar="TIME", help=f"The first moment to include. {TIME_HELP}")
@click.option("--until", type=_seconds, metavar="TIME", help="The first moment to leave out.")
@click.option("--transaction", type=_id, metavar="ID", help="Only this transaction's decision, or its alerts.")
@click.option("--id", "message_id", type=_id, metavar="ID", help="Only this message, or the alerts about it.")
@click.option("--outcome", type=click.Choice(OUTCOMES), help="As it was issued, or how a pass ended.")
@click.option("--alerts", is_flag=True, help="Export alerts instead of decisions.")
@click.option("--all", "both", is_flag=True, help="Export decisions and alerts, which is what --verify needs.")
@click.option("--csv", "as_csv", is_flag=True, help="Write CSV for a spreadsheet.")
@click.option("--verify", is_flag=True, help="Instead, check the hash chain of the record, or of FILES.")
@click.option("--head", type=_head, metavar="NUMBER:HASH", help="A `chain_head` from health that --verify must find.")
@click.option("--erase", type=_id, metavar="ID", help="Instead, erase this transaction. Stop the service first.")
def history(
    config: Path | None,
    state_dir: Path | None,
    files: tuple[Path, ...],
    since: float | None,
    until: float | None,
    transaction: str | None,
    message_id: str | None,
    outcome: str | None,
    alerts: bool,
    both: bool,
    as_csv: bool,
    verify: bool,
    head: "Head | None",
    erase: str | None,
) -> None:
    """Export the gate's local history, one JSON object a line, or check it.

    It holds all that is undelivered, and the rest for the retention period. The service can stay running.
    --verify exits with 1 if the chain is broken.
    """
    from facegate.config import load_config
    from facegate.record.history import Search, find, write_csv
    from facegate.record.verification import verify_files, verify_record

    filtered = any(value is not None for value in (since, until, transaction, message_id, outcome))
    if sum([verify, bool(erase), filtered or alerts or both or as_csv]) > 1:
        raise click.UsageError("--verify and --erase go with neither each other nor the options of an export")
    if (files or head) and not verify:
        raise click.UsageError("FILES and --head need --verify")
    if both and (alerts or as_csv):
        raise click.UsageError("--all goes with neither --alerts nor --csv")
    if files:
        return _show(verify_files(files, head))
    settings = load_config(config, state_dir=state_dir)
    if verify:
        return _show(verify_record(settings.state_dir, head))
    if erase:
        return _erase(settings, erase)
    topics = ("decision", "alert") if both else ("alert",) if alerts else ("decision",)
    period = -math.inf if since is None else since, math.inf if until is None else until
    payloads = find(settings.state_dir, Search(topics, *period, message_id, transaction, outcome))
    if as_csv:
        return write_csv(payloads, topics[0], sys.stdout)
    sys.stdout.buffer.writelines(payload + b"\n" for payload in payloads)
    return None


@click.command()
@config_option
@state_dir_option
@click.option("--retry", is_flag=True, help="Queue the messages that were set aside again. Stop the service first.")
@click.option("--repair", is_flag=True, help="Repair a damaged outbox, as the service would. Stop the service first.")
def outbox(config: Path | None, state_dir: Path | None, retry: bool, repair: bool) -> None:
    """Count the messages that the broker has not accepted."""
    from facegate.config import load_config
    from facegate.record.history import require_record
    from facegate.record.outbox import read_backlog

    settings = load_config(config, state_dir=state_dir)
    require_record(settings.state_dir)
    if repair:
        with _stopped_gates_outbox(settings) as box:
            click.echo(box.repair_now() or "the outbox is sound")
    if retry and read_backlog(settings.state_dir).set_aside:
        with _stopped_gates_outbox(settings) as box:
            box.requeue_set_aside()
    backlog = read_backlog(settings.state_dir)
    click.echo(f"{settings.state_dir}: {backlog.queued} queued, {backlog.set_aside} set aside")
