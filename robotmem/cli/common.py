"""Options and output that commands share."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel, TypeAdapter, ValidationError
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from robotmem.errors import RobotmemError
from robotmem.protocol.envelope import PersonId, refusal

# No markup or emoji codes: people's text is shown as it is.
output = Console(markup=False, emoji=False, highlight=False)
errors = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)

SocketOption = Annotated[str | None, typer.Option("--socket", help="The daemon's address, as ipc://PATH.")]
PersonOption = Annotated[str, typer.Option("--person", "-p", help="The person's id.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
ConfigOption = Annotated[Path | None, typer.Option("--config", help="A TOML file of settings.")]
DataDirOption = Annotated[Path | None, typer.Option("--data-dir", help="Where people's memories are kept.")]

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Keeps remembered text from sending commands to the terminal."""
    return _CONTROL.sub(" ", text)


def person_id(person: str) -> str:
    """For commands that do not go through the daemon, which checks ids itself."""
    try:
        return TypeAdapter[str](PersonId).validate_python(person)
    except ValidationError as error:
        raise RobotmemError(f"--person: {refusal(error)}") from None


def print_json(reply: BaseModel) -> None:
    typer.echo(reply.model_dump_json())


def progress_bar() -> Progress:
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(*columns, console=errors, disable=not errors.is_terminal)


def start_logging(level: str = "info") -> None:
    """Only robotmem's own events are shown below warnings: libraries log addresses and statements."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("robotmem").setLevel(level.upper())


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wraps the imports of an optional part."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise RobotmemError(f"{error.name} is not installed; install robotmem with its `{extra}` extra") from None


@contextmanager
def explaining(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RobotmemError(f"{failure}: {error}") from None
