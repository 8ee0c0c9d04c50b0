"""The `sync` command."""

import os
import signal
import threading
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from robotmem.cli.common import SocketOption, errors, output, printable, progress_bar, start_logging
from robotmem.client import Client
from robotmem.errors import RobotmemError

if TYPE_CHECKING:
    from robotmem.sync.hub_client import HubClient

app = typer.Typer()

PAGES_PER_LINE = 25


@app.command()
def sync(
    hub: Annotated[str, typer.Option(envvar="ROBOTMEM_HUB_URL", help="The hub's URL: https, or http to loopback.")],
    socket: SocketOption = None,
    follow: Annotated[bool, typer.Option("--follow", help="Keep syncing until stopped.")] = False,
    token_file: Annotated[Path | None, typer.Option(help="Holds the token, in place of ROBOTMEM_HUB_TOKEN.")] = None,
) -> None:
    """Sync the people whom ROBOTMEM_HUB_TOKEN covers. Exits 0 only when both sides agree."""
    from robotmem.sync.follower import Follower
    from robotmem.sync.hub_client import HubClient

    start_logging()
    hub_client = HubClient(hub, _token(token_file))
    with Client(socket) as daemon:
        if follow:
            # Nothing is held that a stop could lose, so it need not wait for the exchange under way.
            signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
            Follower(daemon, hub_client).run(threading.Event())
        else:
            with closing(hub_client):
                _sync_once(daemon, hub_client)


def _token(file: Path | None) -> str:
    try:
        token = file.read_text(encoding="utf-8-sig", errors="replace") if file else os.environ.get("ROBOTMEM_HUB_TOKEN")
    except OSError as error:
        raise RobotmemError(f"cannot read the token: {error}") from None
    if not token:
        raise RobotmemError("no token: set ROBOTMEM_HUB_TOKEN or give --token-file; `robotmem hub token` makes one")
    return token.strip()


def _sync_once(daemon: Client, hub: "HubClient") -> None:
    from robotmem.sync.rounds import Tally, sync_once

    def show(tallies: list[Tally]) -> None:
        done, left = sum(it.sent + it.received for it in tallies), sum(it.left for it in tallies)
        bar.update(task, completed=done, total=done + left, visible=bool(done))
        if done and left and not errors.is_terminal and next(pages) % PAGES_PER_LINE == 0:
            errors.print(f"Syncing: {done:,} of {done + left:,} changes")

    pages = count()
    with progress_bar() as bar:
        task = bar.add_task("Syncing", visible=False)
        tallies = sync_once(daemon, hub, show)
    for tally in tallies:
        output.print(f"{printable(tally.person)}: up to date; sent {tally.sent:,}, received {tally.received:,}")
