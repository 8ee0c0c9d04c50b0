"""Commands that keep an installation healthy."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from robotmem.cli.common import (
    ConfigOption,
    DataDirOption,
    JsonOption,
    SocketOption,
    errors,
    output,
    printable,
    progress_bar,
)
from robotmem.config import load_settings
from robotmem.errors import RobotmemError

app = typer.Typer()


@app.command()
def doctor(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check; rebuild nothing.")] = False,
    rebuild_all: Annotated[bool, typer.Option("--rebuild-all", help="Rebuild the sound stores too.")] = False,
    data_dir: DataDirOption = None,
    socket: SocketOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the settings, models, socket and stores, and rebuild the stores that are at fault.

    The daemon may be running. Exits with 1 if a fault remains.
    """
    from robotmem.cli.checkup import examine
    from robotmem.protocol.care import Check

    if dry_run and rebuild_all:
        raise typer.BadParameter("give --dry-run or --rebuild-all, not both")
    request = Check(rebuild="none" if dry_run else "all" if rebuild_all else "faulty")
    findings = list(examine(config, data_dir, socket, request))
    healthy = all(finding.state != "fault" for finding in findings)
    if as_json:
        typer.echo(json.dumps({"healthy": healthy, "findings": [finding._asdict() for finding in findings]}))
    else:
        table = Table("check", "state")
        table.add_column("detail", overflow="fold")
        for finding in findings:
            table.add_row(*map(printable, finding))
        output.print(table)
    raise typer.Exit(not healthy)


@app.command()
def backup(
    destination: Annotated[Path, typer.Argument(help="A new or empty folder.", file_okay=False)],
    person: Annotated[str | None, typer.Option("--person", "-p", help="Only this person.")] = None,
    data_dir: DataDirOption = None,
    config: ConfigOption = None,
) -> None:
    """Copy everyone's memory into a folder that can serve as a data folder. The daemon may be running."""
    from robotmem.store import files
    from robotmem.store.backup import copy
    from robotmem.store.schema import StorageError

    origin = load_settings(config, data_dir=data_dir).data_dir
    stores = [path for path in files.stores_in(origin) if person is None or path == files.store_path(origin, person)]
    if not stores:
        raise RobotmemError(f"found no store{'' if person is None else ' of this person'} in {origin}")
    folder, failed = _prepare(destination), 0
    with progress_bar() as progress:
        for path in progress.track(stores, description="copying"):
            try:
                copy(path, folder / path.name)
            except (StorageError, OSError) as error:
                errors.print(f"{path.name}: {error}")
                failed += 1
    if failed:
        raise RobotmemError(f"{failed} of {len(stores)} stores could not be copied; the others are in {destination}")
    errors.print(f"The copy is in {destination}. Forgetting does not reach it.")


def _prepare(destination: Path) -> Path:
    folder = destination / "people"
    try:
        destination.mkdir(mode=0o700, parents=True, exist_ok=True)
        # In a folder of older copies, someone who has been purged since would live on.
        if any(destination.iterdir()):
            raise RobotmemError(f"{destination} is not empty")
        folder.mkdir(mode=0o700)
    except OSError as error:
        raise RobotmemError(f"cannot use {destination}: {error.strerror}") from None
    return folder
