"""Commands that fetch and list the models."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from robotmem.cli.common import ConfigOption, JsonOption, errors, needs_extra, output
from robotmem.config import load_settings
from robotmem.inference import catalog

app = typer.Typer(help="Fetch and list the models.", no_args_is_help=True)

ModelsDirOption = Annotated[Path | None, typer.Option("--models-dir", help="Where the models are kept.")]


@app.command()
def pull(
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Only the embedder: no LLM and no judge.")] = False,
    origin: Annotated[
        Path | None,
        typer.Option("--from", exists=True, file_okay=False, help="Copy from another models folder, with no network."),
    ] = None,
    models_dir: ModelsDirOption = None,
    config: ConfigOption = None,
) -> None:
    """Download, verify and convert the configured models. Those that are ready are left alone."""
    from robotmem.inference import pull as pulling

    settings = load_settings(config, models_dir=models_dir, llm={"enabled": False} if no_llm else None)
    for role in catalog.roles_in_use(settings):
        if model := catalog.listed(settings, role):
            errors.print(f"{role}: {model.name} ({model.licence})")
            with needs_extra("llm"):
                fetched = pulling.pull(model, settings.models_dir, origin)
            errors.print(f"  {'now' if fetched else 'already'} in {settings.models_dir}")
        else:
            errors.print(f"{role}: your own, at {catalog.locate(settings, role)}")


@app.command("list")
def list_models(models_dir: ModelsDirOption = None, config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Show the manifest's models, and verify those that are on this machine."""
    from robotmem.inference.pull import condition

    folder = load_settings(config, models_dir=models_dir).models_dir
    rows = [model.model_dump() | {"state": condition(model, folder)} for model in catalog.manifest().values()]
    if as_json:
        typer.echo(json.dumps({"models_dir": str(folder), "models": rows}))
        return
    columns = ("name", "role", "licence", "state")
    table = Table(*columns, caption=str(folder))
    for row in rows:
        table.add_row(*(row[column] for column in columns))
    output.print(table)
