"""The review page's server, and its keys."""

import os
from ipaddress import ip_address
from pathlib import Path
from socket import gethostname
from typing import Annotated

import typer
from platformdirs import user_state_path

from robotmem.cli.common import (
    PersonOption,
    SocketOption,
    errors,
    explaining,
    needs_extra,
    output,
    person_id,
    start_logging,
)
from robotmem.cli.listening import SHUTDOWN_SECONDS, address, listen
from robotmem.client import Client
from robotmem.errors import RobotmemError
from robotmem.web.keys import Keys, PersonalKeys

app = typer.Typer()
web = typer.Typer()
app.add_typer(web, name="web")

SHORTEST_NETWORK_KEY = 16
_MAKE_A_KEY = "`openssl rand -hex 16` makes one"

KeysDir = Annotated[Path | None, typer.Option(envvar="ROBOTMEM_KEYS_DIR", help="Where personal keys are listed.")]


@web.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    socket: SocketOption = None,
    host: Annotated[str, typer.Option(envvar="ROBOTMEM_WEB_HOST", help="0.0.0.0 lets phones in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="ROBOTMEM_WEB_PORT", min=1, max=65535, help="The TCP port.")] = 8740,
    allow_host: Annotated[
        list[str] | None, typer.Option(envvar="ROBOTMEM_WEB_ALLOW_HOST", help="A further name that it goes by.")
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(envvar="ROBOTMEM_WEB_CERTIFICATE", help="Serve HTTPS: a PEM file with its key.")
    ] = None,
    agent_id: Annotated[str, typer.Option(envvar="ROBOTMEM_AGENT_ID", help="The character's id in the API.")] = "robot",
    keys_dir: KeysDir = None,
) -> None:
    """Serve the review page and the REST API. The key is ROBOTMEM_API_KEY."""
    if context.invoked_subcommand:
        context.obj = keys_dir
        return
    with needs_extra("web"):
        import uvicorn

        from robotmem.web.app import create_app
    start_logging()
    with Client(socket) as client, listen(host, port) as listener:
        exposed = not ip_address(listener.getsockname()[0]).is_loopback
        keys = Keys(_main_key(exposed), _personal_keys(keys_dir))
        machine = gethostname()
        config = uvicorn.Config(
            create_app(client, keys, agent_id, [host, machine, f"{machine}.local", *(allow_host or [])]),
            ssl_certfile=certificate,
            lifespan="off",
            ws="none",
            # An access log would hold people's ids and what they searched for.
            access_log=False,
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        with explaining("cannot use the certificate"):
            config.load()
        errors.print(f"The review page is at {address(host, port, secure=bool(certificate))}")
        if exposed and not certificate:
            errors.print("Without --certificate, others on the network can read keys and memories as they travel.")
        uvicorn.Server(config).run([listener])


@web.command()
def key(context: typer.Context, person: PersonOption, keys_dir: KeysDir = None) -> None:
    """Print a new key that opens one person only. It cannot be shown again."""
    with explaining("cannot store the key"):
        typer.echo(_personal_keys(keys_dir or context.obj).issue(person_id(person)))


@web.command()
def revoke(context: typer.Context, person: PersonOption, keys_dir: KeysDir = None) -> None:
    """Revoke all of one person's keys, at once."""
    with explaining("cannot revoke the keys"):
        count = _personal_keys(keys_dir or context.obj).revoke(person_id(person))
    if not count:
        raise RobotmemError("this person has no keys here; check --person and --keys-dir")
    output.print(f"Revoked {count} {'key' if count == 1 else 'keys'}.")


def _personal_keys(folder: Path | None) -> PersonalKeys:
    return PersonalKeys(folder or user_state_path("robotmem") / "web-keys")


def _main_key(exposed: bool) -> str:
    key = os.environ.get("ROBOTMEM_API_KEY", "").strip()
    if not key:
        raise RobotmemError(f"set ROBOTMEM_API_KEY; {_MAKE_A_KEY}")
    if not (key.isascii() and key.isprintable()):
        raise RobotmemError(f"ROBOTMEM_API_KEY travels in an HTTP header, so it must be printable ASCII; {_MAKE_A_KEY}")
    if exposed and len(key) < SHORTEST_NETWORK_KEY:
        raise RobotmemError(
            f"beyond loopback, ROBOTMEM_API_KEY needs {SHORTEST_NETWORK_KEY} characters or more; {_MAKE_A_KEY}"
        )
    return key
