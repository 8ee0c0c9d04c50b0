"""The `robotmem` command. Each module holds the commands of one subject and imports heavy code only when run."""

import sys
from typing import Annotated

import typer

from robotmem.cli import archive, care, demo, hub, models, people, serve, sync, talk, web
from robotmem.cli.common import errors
from robotmem.errors import RobotmemError
from robotmem.version import __version__

app = typer.Typer(
    help="Long-term memory for a companion robot.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local variables would show what people said.
    pretty_exceptions_enable=False,
)
for subject in (serve, demo, talk, people, archive, sync, web, care):
    app.add_typer(subject.app)
app.add_typer(models.app, name="models")
app.add_typer(hub.app, name="hub")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"robotmem {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except RobotmemError as error:
        errors.print(f"robotmem: {error}")
        sys.exit(1)
