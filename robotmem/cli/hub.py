"""Commands of the hub's operator."""

import os
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from platformdirs import user_data_path
from rich.table import Table

from robotmem.cli.common import (
    PersonOption,
    errors,
    explaining,
    needs_extra,
    output,
    person_id,
    printable,
    start_logging,
)
from robotmem.cli.listening import SHUTDOWN_SECONDS, address, listen
from robotmem.errors import RobotmemError

if TYPE_CHECKING:
    from sqlalchemy import Engine

app = typer.Typer(help="The cloud hub that robots and the text and phone backend share.", no_args_is_help=True)

# Longer than the idle time of `robotmem sync`'s connections, so that the hub does not close one as it is reused.
KEEP_ALIVE_SECONDS = 75

DataDir = Annotated[Path | None, typer.Option(help="Where the hub keeps its SQLite file.")]
Database = Annotated[str | None, typer.Option(help="A postgresql:// URL, instead; or set ROBOTMEM_HUB_DATABASE.")]
Number = Annotated[str, typer.Argument(help="With + and the country code.")]


def _open(data_dir: Path | None, database: str | None, create: bool = False) -> "Engine":
    with needs_extra("hub"):
        from robotmem.hub.database import SQLITE_FILE, open_database
    if data_dir and database:
        raise RobotmemError("give --data-dir or --database, not both")
    url = None if data_dir else database or os.environ.get("ROBOTMEM_HUB_DATABASE")
    folder = data_dir or user_data_path("robotmem-hub")
    with explaining("cannot open the hub's database"):
        # In a new, empty hub, a link would seem to work and a token would seem to be gone.
        if not (create or url or (folder / SQLITE_FILE).exists()):
            raise RobotmemError(f"found no hub in {folder}; give the --data-dir or --database of `robotmem hub serve`")
    return open_database(folder, url)


def _secret(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise RobotmemError(f"set {variable}")
    return value


@app.command()
def serve(
    data_dir: DataDir = None,
    database: Database = None,
    host: Annotated[str, typer.Option(help="The address to listen on. Put a TLS proxy in front.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8750,
    rate: Annotated[float, typer.Option(min=0.01, help="Requests a second for each token.")] = 100,
    public_url: Annotated[
        str | None, typer.Option(help="The hub's address as Twilio calls it. Turns the webhooks on.")
    ] = None,
) -> None:
    """Run the hub."""
    with needs_extra("hub"):
        import uvicorn

        from robotmem.hub.app import create_app
    start_logging()
    engine = _open(data_dir, database, create=True)
    hub = create_app(engine, rate)
    if public_url:
        from robotmem.hub.twilio_hooks import twilio_routes
        from robotmem.sync.network import checked_url

        checked_url(public_url, "--public-url")
        hub.include_router(twilio_routes(engine, _secret("TWILIO_AUTH_TOKEN"), public_url))
    config = uvicorn.Config(
        hub,
        access_log=False,  # it would name people
        log_level="warning",
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    with listen(host, port) as listener:
        errors.print(f"The hub is at {address(host, port)}")
        uvicorn.Server(config).run([listener])


@app.command()
def token(
    person: Annotated[list[str], typer.Option("--person", "-p", help="Repeat it for each person.")],
    data_dir: DataDir = None,
    database: Database = None,
) -> None:
    """Print a new bearer token for these people. It cannot be shown again."""
    engine = _open(data_dir, database, create=True)
    from robotmem.hub.tokens import issue

    typer.echo(issue(engine, [person_id(id) for id in person]))


@app.command()
def tokens(data_dir: DataDir = None, database: Database = None) -> None:
    """List the tokens that are in force."""
    engine = _open(data_dir, database)
    from robotmem.hub.tokens import issued

    table = Table("Id", "Created (UTC)", "People", box=None)
    for grant in issued(engine):
        table.add_row(grant.id, f"{grant.created:%Y-%m-%d %H:%M}", printable(", ".join(grant.people)))
    output.print(table)


@app.command()
def revoke(
    token: Annotated[str, typer.Argument(help="A token, or its id from `hub tokens`.")],
    data_dir: DataDir = None,
    database: Database = None,
) -> None:
    """Revoke a token, at once and in every hub process."""
    engine = _open(data_dir, database)
    from robotmem.hub import tokens

    tokens.revoke(engine, token)


@app.command()
def link(number: Number, person: PersonOption, data_dir: DataDir = None, database: Database = None) -> None:
    """Say whose phone number this is, so that its texts and calls are kept."""
    engine = _open(data_dir, database)
    from robotmem.hub import phones

    phones.link(engine, number, person_id(person))


@app.command()
def unlink(number: Number, data_dir: DataDir = None, database: Database = None) -> None:
    """Forget whose phone number this is."""
    engine = _open(data_dir, database)
    from robotmem.hub import phones

    phones.unlink(engine, number)


@app.command()
def backfill(
    person: PersonOption,
    since: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The first day, in GMT.")] = None,
    twilio_url: Annotated[str, typer.Option(help="Twilio's API, for another region.")] = "https://api.twilio.com",
    data_dir: DataDir = None,
    database: Database = None,
) -> None:
    """Load a person's past texts from Twilio. Needs TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN."""
    with needs_extra("hub"):
        from robotmem.hub.twilio_backfill import MessageList, backfill
    twilio = MessageList(twilio_url, _secret("TWILIO_ACCOUNT_SID"), _secret("TWILIO_AUTH_TOKEN"))
    pages = backfill(_open(data_dir, database), twilio, person_id(person), since.date() if since else None)
    read = stored = 0
    with errors.status("Reading messages") as status:
        for page_read, page_stored in pages:
            read, stored = read + page_read, stored + page_stored
            status.update(f"Read {read:,} messages")
    output.print(f"Read {read:,} messages and stored {stored:,}.")


@app.command()
def openapi() -> None:
    """Print the OpenAPI description of the sync protocol."""
    with needs_extra("hub"):
        from robotmem.hub.app import openapi
    typer.echo(openapi(), nl=False)
