"""Running the daemon."""

from typing import Annotated

import typer

from robotmem.cli.common import ConfigOption, DataDirOption, SocketOption, start_logging
from robotmem.config import default_config, load_settings

app = typer.Typer()


@app.command()
def serve(
    data_dir: DataDirOption = None,
    socket: SocketOption = None,
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Run without the LLM and the judge.")] = False,
    config: ConfigOption = None,
) -> None:
    """Run the daemon. It never uses the network."""
    from robotmem.daemon.main import serve

    settings = load_settings(config, data_dir=data_dir, socket=socket, llm={"enabled": False} if no_llm else None)
    start_logging(settings.log_level)
    serve(settings)


@app.command("config")
def print_config() -> None:
    """Print every setting with its default and its meaning, as a file to start from."""
    typer.echo(default_config(), nl=False)
