"""Bringing a history in, and taking a person's memory out."""

import os
import shlex
import sys
import tempfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import typer
from tzlocal import get_localzone

from robotmem.cli.common import JsonOption, PersonOption, SocketOption, errors, print_json, progress_bar
from robotmem.client import Client
from robotmem.errors import RobotmemError
from robotmem.importers.options import DateOrder, Options
from robotmem.protocol.shapes import Channel

if TYPE_CHECKING:
    from robotmem.importers.loading import Report

app = typer.Typer()


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise typer.BadParameter("not an IANA time zone, such as Europe/Paris") from None


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="The history. Its format is told from its contents.")],
    person: PersonOption,
    speaker: Annotated[
        str | None, typer.Option(help="What the person is called in a chat that has only names.")
    ] = None,
    user_id: Annotated[str | None, typer.Option(help="The person's id in a file that holds several users.")] = None,
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read a date such as 03/04/26.")] = None,
    timezone: Annotated[
        ZoneInfo | None,
        typer.Option(parser=_zone, metavar="ZONE", help="Of times without an offset; the person's by default."),
    ] = None,
    at: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"],
            metavar="DATE",
            help="When a chat without times took place, as 2026-03-25 or 2026-03-25T14:30; now by default.",
        ),
    ] = None,
    channel: Annotated[Channel | None, typer.Option(help="Where it was said, whatever the file says.")] = None,
    ignore_ids: Annotated[bool, typer.Option("--ignore-ids", help="Make ids from the messages themselves.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file and store nothing.")] = False,
    socket: SocketOption = None,
    json: JsonOption = False,
) -> None:
    """Load a history: JSON Lines, CSV, OpenAI messages, WhatsApp, Mem0, Estuary, or an export of robotmem's.

    Importing twice adds nothing, and a file with a fault stores nothing.
    """
    from robotmem.importers.files import read_history
    from robotmem.importers.loading import load
    from robotmem.importers.rows import BadFile

    if at and not 1900 < at.year < 2999:
        raise typer.BadParameter("the year must be from 1901 to 2998", param_hint="--at")
    with Client(socket) as client:
        status = client.status(person=person)
        if not status.consent:
            raise RobotmemError(
                "no_consent: this person's memory is off, and importing never switches it on. Once they or their "
                f"parent agree, run `robotmem consent --person {shlex.quote(person)} on`, then import again"
            )
        zone = timezone or (ZoneInfo(status.timezone) if status.timezone else get_localzone())
        options = Options(person, zone, status.name, speaker, user_id, date_order, at, channel, ignore_ids)
        try:
            history = read_history(file, options)
            with progress_bar() as bar:
                steps = ["Checking"] if dry_run else ["Checking", "Storing"]
                tasks = {step: bar.add_task(step, total=len(history.entries)) for step in steps}
                report = load(client, person, history, dry_run, lambda step, count: bar.advance(tasks[step], count))
        except BadFile as error:
            raise RobotmemError(f"{file}: {error}. Nothing was stored.") from None
    if json:
        print_json(report)
    else:
        typer.echo(_summary(report))


def _summary(report: "Report") -> str:
    lines = [
        f"Read {report.format}: {report.stored} {'to store' if report.dry_run else 'stored'}, "
        f"{report.duplicates} already there."
    ]
    if report.forgotten:
        lines.append(f"Left out {report.forgotten}: forgotten earlier.")
    lines += [f"Left out {count}: {reason}." for reason, count in report.skipped.items()]
    if report.undated and report.stored:
        advice = " Add --at to name another day." if report.dry_run else ""
        lines.append(f"The file gives no time for {report.undated}, so they count as said now.{advice}")
    return "\n".join(lines)


@app.command("export")
def export_file(
    person: PersonOption,
    file: Annotated[Path | None, typer.Argument(help="Where to write; standard output by default.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    socket: SocketOption = None,
) -> None:
    """Write all that is known about a person, as JSON Lines that `robotmem import` restores."""
    from robotmem.importers.archive import export_person

    if file and file.exists() and not (force and file.is_file()):
        raise RobotmemError(f"{file} exists; choose another name" + (", or add --force" if file.is_file() else ""))
    try:
        with Client(socket) as client:
            if file is None:
                sys.stdout.buffer.writelines(export_person(client, person))
                sys.stdout.buffer.flush()
                return
            with progress_bar() as bar:
                task = bar.add_task("Exporting", total=None)
                pages = export_person(client, person, lambda done, total: bar.update(task, completed=done, total=total))
                _write_whole(file, pages)
    except OSError as error:
        raise RobotmemError(f"cannot write {file or 'the export'}: {error.strerror}") from None
    errors.print(f"Wrote {file}. Forgetting something later does not erase it from this file.")


def _write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """The file is closed to other users from its first byte, and has its name only once it is complete."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".robotmem-export-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
